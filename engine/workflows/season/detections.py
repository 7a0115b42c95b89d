"""A project's detections: those that were imported or scanned, and those of its current rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...core.bags import Bags
from ...core.detections import EARMARK, ROW, DetectionRun, Detections, Provenance
from ...core.grading import fires
from ...project.detection_store import remove_run
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress

if TYPE_CHECKING:  # It brings in SciPy, which importing and exporting can do without.
    from ...model import Model


@dataclass(frozen=True, eq=False)
class StoredDetections:
    runs: tuple[DetectionRun, ...]
    found: Detections
    effort: Mapping[int, np.ndarray]
    """By the id of the run."""


def stored_detections(project: ProjectFolder, runs: Sequence[DetectionRun] | None = None) -> StoredDetections:
    runs = project.runs() if runs is None else runs
    results = {run.id: project.run_results(run) for run in runs}
    found = Detections.joined([found for found, _ in results.values()])
    return StoredDetections(tuple(runs), found, {id_: effort for id_, (_, effort) in results.items()})


def discard_run(project: ProjectFolder, run: DetectionRun) -> None:
    """The verdicts that were given on its detections stay."""
    with project.editing(f"Removed the detections of {run.name}") as edit:
        remove_run(edit, run.id)


def _hits(model: "Model", bags: Bags, scores: np.ndarray) -> Iterator[tuple[int, str, str, str, float]]:
    """(instance, label, rule, concept, match) for all that fired rules require, from the label scores."""
    present = fires(scores)
    for clip in np.flatnonzero(present.any(axis=1)).tolist():
        labels = [model.labels[column] for column in np.flatnonzero(present[clip])]
        for evidence in model.classifier.explain(bags.bag(clip), labels):
            for rule, concept, instance, match in evidence.supporting():
                yield int(bags.offsets[clip]) + instance, str(evidence.label), rule.id, concept, match


def rule_detections(model: "Model", recordings: Mapping[int, Bags], progress: Progress) -> Detections:
    """What the rules find in recordings, which are given by id."""
    reasons: dict[Provenance, int] = defaultdict(lambda: len(reasons))
    rows = [
        (
            id_,
            model.labels.index(label),
            reasons[Provenance(EARMARK, rule, concept)],
            *bags.boxes[at],
            round(match, 4),
        )
        for id_, bags in recordings.items()
        for at, label, rule, concept, match in _hits(
            model, bags, model.classifier.scores(bags.as_list(), progress)
        )
    ]
    return Detections.joined([Detections(np.array(rows, ROW), model.labels, tuple(reasons))])
