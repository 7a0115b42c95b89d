"""Bringing a scan into a project: its files as recordings, and what it found as detections."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from ...core.detections import EFFORT, DetectionRun, Detections
from ...core.errors import InputError
from ...core.recording import ReadStatus, Recording
from ...formats.scans.reading import Scan, read_scan
from ...media.library import Library
from ...project import settings
from ...project.detection_store import add_run, remove_run
from ...project.edit import Edit
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...sources.problems import changed_warning
from .names import LabelNames


def import_scan(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """Import a scan's folder as one edit, and return what was done in words.

    It takes the place of what the same rules had found in the same files.
    """
    if not (source := project.source()).audible:
        raise InputError(
            folder, f"is a scan, and only a project of audio can take one, not one of {source.medium}"
        )
    scan = read_scan(folder, progress)
    root = scan.about.source
    library = project.library()
    known = {recording.path: recording for recording in project.recordings()}
    paths, new_name = _project_paths(library, root, [file.path for file in scan.files])
    run_source = f"{scan.about.model} {scan.digest}"
    earlier = {
        run: project.run_results(run) for run in project.runs() if run.source.startswith(scan.about.model)
    }
    if not new_name and all(path in known for path in paths):
        efforts = (effort for run, (_, effort) in earlier.items() if run.source == run_source)
        ids = {known[path].id for path in paths}
        if any(ids <= set(effort["recording"].tolist()) for effort in efforts):
            return "There is nothing new in it."
    _warn_of_differences(scan, library, paths, project.fingerprints(), progress)
    labels = tuple(map(LabelNames(project.species()).label, scan.found.labels))
    root_name = printable(root.name or str(root))
    scanned = project.setting(settings.SCANNED_FOLDERS)
    with project.editing(f"Imported the scan of {root_name}") as edit:
        if new_name:
            edit.set_setting(
                settings.SCANNED_FOLDERS, scanned | {new_name: stored_place(root, project.folder)}
            )
        effort = _register_files(edit, scan, paths, known)
        rows = scan.found.rows
        rows["recording"] = effort["recording"][rows["recording"]]  # From the scan's numbers to the ids.
        found, effort, replaced = _merged_with_earlier(replace(scan.found, labels=labels), effort, earlier)
        for run in replaced:
            remove_run(edit, run.id)
        add_run(edit, f"Scan of {root_name}", found, effort, source=run_source)
    instead = ", in place of what the same rules had found there" if replaced else ""
    return f"Added {counted(len(rows), 'detection')} in {counted(len(paths), 'recording')}{instead}."


def _register_files(
    edit: Edit, scan: Scan, paths: Sequence[str], known: Mapping[str, Recording]
) -> np.ndarray:
    """Add or update the scan's files as recordings, and return its effort, with a row for each file.

    The project's own recordings are left as they are, and so is a known one that this scan could not read.
    """
    effort = np.zeros(len(paths), EFFORT)
    for row, (path, file) in enumerate(zip(paths, scan.files, strict=True)):
        old = known.get(path)
        if old and (file.info.status is ReadStatus.FAILED or not old.details.scanned):
            recording_id = old.id
        else:
            recording_id = edit.put_scanned(path, file.fingerprint, file.info, file.origin)
        effort[row] = recording_id, file.info.seconds
    return effort


def _project_paths(library: Library, root: Path, files: Sequence[str]) -> tuple[list[str], str]:
    """Return each file's path in the project, and the name that the scan's root must be given.

    The name is empty if every file lies in a folder that the project knows.
    """
    stem = printable(root.name or "drive")
    names = (f"[{stem} {number}]" if number > 1 else f"[{stem}]" for number in count(1))
    new_name = next(
        name for name in names if name not in dict(library.scanned) and not (library.folder / name).exists()
    )
    real_root = _real_prefix(root)
    # The earliest folder that holds a file names it, so a file keeps its name whatever is scanned later.
    folders = [
        (_real_prefix(library.folder), ""),
        *((_real_prefix(folder), f"{name}/") for name, folder in library.scanned),
        (real_root, f"{new_name}/"),
    ]

    def project_path(real_path: str) -> str:
        return next(
            prefix + real_path[len(place) :] for place, prefix in folders if real_path.startswith(place)
        )

    paths = [project_path(real_root + file) for file in files]
    needs_name = any(path.startswith(f"{new_name}/") for path in paths)
    return paths, new_name if needs_name else ""


def _real_prefix(folder: Path) -> str:
    """Return what the real path of each file in a folder starts with, in forward slashes."""
    return f"{os.path.realpath(folder).replace(os.sep, '/').rstrip('/')}/"


def _warn_of_differences(
    scan: Scan,
    library: Library,
    paths: Sequence[str],
    fingerprints: Mapping[str, str | None],
    progress: Progress,
) -> None:
    """Warn if the audio that the project would play is missing, or is not what was scanned."""
    about = scan.about
    if not about.source.exists():
        progress.warn(f"{about.source}: is missing; to hear the detections, connect its drive or relink")
    if about.channel != library.channel:
        progress.warn(f"the scan used channel {about.channel}, but the project plays {library.channel}")
    changed = [
        path
        for path, file in zip(paths, scan.files, strict=True)
        if file.fingerprint and fingerprints.get(path) not in (None, file.fingerprint)
    ]
    if changed:
        progress.warn(changed_warning(changed))


def _merged_with_earlier(
    found: Detections, effort: np.ndarray, earlier: Mapping[DetectionRun, tuple[Detections, np.ndarray]]
) -> tuple[Detections, np.ndarray, list[DetectionRun]]:
    """Return a scan's detections and effort joined with the earlier runs that it overlaps, and those runs.

    Their results in the files that were not scanned again stay.
    """
    parts, replaced = [found], []
    for run, (old, old_effort) in earlier.items():
        rescanned = np.isin(old_effort["recording"], effort["recording"])
        if rescanned.any():
            parts.append(old.only(~np.isin(old.rows["recording"], effort["recording"])))
            effort = np.concatenate([effort, old_effort[~rescanned]])
            replaced.append(run)
    return Detections.joined(parts), effort, replaced
