"""Bringing a scan into a project: its files as recordings, and what it found as detections."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...core.detections import EFFORT, DetectionRun, Detections, unheard_under
from ...core.errors import InputError
from ...core.name_forms import spelt_as_on_disk
from ...formats.scans.reading import Scan, read_scan
from ...project.detection_store import RunResults, add_run, remove_run
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...sources.problems import changed_warning
from .names import LabelNames
from .season_files import Registration, plan_registration

_ResultsOf = Callable[[DetectionRun], RunResults]


def import_scan(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """Import a scan's folder as one edit, and return what was done in words.

    It takes the place of what the same rules had found in the same files, wherever those were then.
    """
    if not (source := project.source()).audible:
        raise InputError(
            folder, f"is a scan, and only a project of audio can take one, not one of {source.medium}"
        )
    scan = read_scan(folder, progress)
    root = spelt_as_on_disk(scan.about.source)
    registration = plan_registration(project, root, scan.files, progress)
    run_source = f"{scan.about.model} {scan.digest}"
    scans, results_of = [run for run in project.runs() if run.source], cache(project.run_results)
    if registration.changes_nothing:
        known_ids = [registration.known[path].id for path in registration.paths if path]
        if _stands_already(run_source, known_ids, scans, results_of):
            return f"There is nothing new in it.{registration.words()}"
    _warn_of_differences(project, scan, registration, progress)
    labels = tuple(map(LabelNames(project.species()).label, scan.found.labels))
    root_name = printable(root.name or str(root))
    with project.editing(f"Imported the scan of {root_name}") as edit:
        new = _by_recording(scan, labels, registration.apply(edit, scanned=True))
        results, replaced = _merged_with_earlier(new, scan.about.model, scans, results_of)
        for run in replaced:
            remove_run(edit, run.id)
        add_run(edit, f"Scan of {root_name}", results.found, results.effort, run_source, results.unheard)
    instead = ", in place of what the same rules had found there" if replaced else ""
    added = (
        f"Added {counted(len(new.found), 'detection')} in {counted(len(new.effort), 'recording')}{instead}."
    )
    if unheard := len(np.unique(new.unheard["recording"])):
        added += f" {counted(unheard, 'recording')} could not hold every label's sound: see Activity."
    return added + registration.words()


def _by_recording(scan: Scan, labels: tuple[str, ...], ids: Sequence[int | None]) -> RunResults:
    """Return a scan's results under the project's labels and ids, without the files that have no id."""
    effort = np.array(
        [(id_ or 0, file.info.seconds) for id_, file in zip(ids, scan.files, strict=True)], EFFORT
    )
    rows, unheard = scan.found.rows, scan.unheard
    for table in (rows, unheard):
        table["recording"] = effort["recording"][table["recording"]]
    found = replace(scan.found, labels=labels).only(rows["recording"] > 0)
    return RunResults(found, effort[effort["recording"] > 0], unheard[unheard["recording"] > 0])


def _stands_already(
    run_source: str, ids: Sequence[int], scans: Sequence[DetectionRun], results_of: _ResultsOf
) -> bool:
    """Tell whether this very scan is in the project, with no later one in its place anywhere."""
    return any(
        np.isin(ids, results_of(run).effort["recording"]).all()
        and not _scanned_since(run, np.array(ids), scans, results_of)
        for run in scans
        if run.source == run_source
    )


def _scanned_since(
    run: DetectionRun, ids: np.ndarray, scans: Sequence[DetectionRun], results_of: _ResultsOf
) -> bool:
    """Tell whether a later scan has searched any of some recordings for any of a run's labels."""
    return any(
        np.isin(_read_ids(results_of(later).effort), ids).any()
        for later in scans
        if later.id > run.id and not set(later.labels).isdisjoint(run.labels)
    )


def _read_ids(effort: np.ndarray) -> np.ndarray:
    return effort["recording"][effort["seconds"] > 0]


def _warn_of_differences(
    project: ProjectFolder, scan: Scan, registration: Registration, progress: Progress
) -> None:
    """Warn if the audio that the project would play is missing, or is not what was scanned."""
    about, channel, fingerprints = scan.about, project.library().channel, project.fingerprints()
    if not spelt_as_on_disk(about.source).exists() and not registration.recognised:
        progress.warn(f"{about.source}: is missing; to hear the detections, connect its drive or relink")
    if about.channel != channel:
        progress.warn(f"the scan used channel {about.channel}, but the project plays {channel}")
    changed = [
        path
        for path, file in zip(registration.paths, scan.files, strict=True)
        if path and file.fingerprint and fingerprints.get(path) not in (None, file.fingerprint)
    ]
    if changed:
        progress.warn(changed_warning(changed))


def _merged_with_earlier(
    new: RunResults, model: str, scans: Sequence[DetectionRun], results_of: _ResultsOf
) -> tuple[RunResults, list[DetectionRun]]:
    """Return a scan's results joined with those of the same rules' runs that it overlaps, and those runs.

    Their results stay in the files that were not read again. A run is left apart if another scan has since
    searched any of those files, because joining would put its old results before that scan's.
    """
    parts, effort, replaced = [new], new.effort, []
    for run in reversed(scans):
        if not run.source.startswith(model):
            continue
        old = results_of(run)
        ids = old.effort["recording"]
        rest = old.effort[~np.isin(ids, _read_ids(effort))]
        kept = _read_ids(rest)
        others = [each for each in scans if each not in replaced]
        if not np.isin(ids, new.effort["recording"]).any() or _scanned_since(run, kept, others, results_of):
            continue
        if len(kept) and set(run.labels) != set(new.found.labels):
            continue
        found = old.found.only(np.isin(old.found.rows["recording"], kept))
        parts.append(RunResults(found, rest, old.unheard[np.isin(old.unheard["recording"], kept)]))
        effort = np.concatenate([effort[~np.isin(effort["recording"], rest["recording"])], rest])
        replaced.append(run)
    parts = [new, *(part for part in parts[1:] if len(_read_ids(part.effort)))]
    found = Detections.joined([part.found for part in parts])
    unheard = [unheard_under(part.unheard, part.found.labels, found.labels) for part in parts]
    return RunResults(found, effort, np.concatenate(unheard)), replaced
