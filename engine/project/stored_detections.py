"""A project's detections: those that were imported or scanned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.detections import DetectionRun, Detections
from .project_folder import ProjectFolder


@dataclass(frozen=True, eq=False)
class StoredDetections:
    """The detections of several runs in one table, with the runs that they came from."""

    runs: tuple[DetectionRun, ...]
    found: Detections
    effort: Mapping[int, np.ndarray]
    """How many seconds of which recordings each run searched, by the run's id."""


def stored_detections(project: ProjectFolder, runs: Sequence[DetectionRun] | None = None) -> StoredDetections:
    """Read the detections of some runs, or of all the project's."""
    runs = project.runs() if runs is None else runs
    results = {run.id: project.run_results(run) for run in runs}
    found = Detections.joined([found for found, _ in results.values()])
    return StoredDetections(tuple(runs), found, {id_: effort for id_, (_, effort) in results.items()})
