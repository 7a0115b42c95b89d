"""Bringing a scan into a project: its files as recordings, and what it found as detections."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from ...core.detections import EFFORT, DetectionRun, Detections
from ...core.errors import InputError
from ...core.recording import ReadStatus
from ...formats.scans.reading import Scan, read_scan
from ...media.library import Library
from ...project import settings
from ...project.detection_store import add_run, remove_run
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...sources.problems import changed_warning
from .names import LabelNames


def import_scan(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """One edit. It takes the place of what the same rules had found in the same files."""
    if not project.source().audible:
        medium = project.source().medium
        raise InputError(folder, f"is a scan, and only a project of audio can take one, not one of {medium}")
    scan, library = read_scan(folder, progress), project.library()
    root, known, marks = scan.about.source, {r.path: r for r in project.recordings()}, project.fingerprints()
    paths, new_name = _paths_in(library, root, [file.path for file in scan.files])
    source = f"{scan.about.model} {scan.digest}"
    earlier = {r: project.run_results(r) for r in project.runs() if r.source.startswith(scan.about.model)}
    if not new_name and all(path in known for path in paths):
        efforts = (effort for run, (_, effort) in earlier.items() if run.source == source)
        wanted = {known[path].id for path in paths}
        if any(wanted <= set(effort["recording"].tolist()) for effort in efforts):
            return "There is nothing new in it."
    _warn(scan, library, paths, marks, progress)
    names, name = LabelNames(project.species()), f"Scan of {printable(root.name or str(root))}"
    labels = tuple(map(names.label, scan.found.labels))
    scanned = project.setting(settings.SCANNED_FOLDERS)
    with project.editing(f"Imported the {name[0].lower()}{name[1:]}") as edit:
        if new_name:
            edit.set_setting(
                settings.SCANNED_FOLDERS, scanned | {new_name: stored_place(root, project.folder)}
            )
        effort = np.zeros(len(paths), EFFORT)
        for at, (path, file) in enumerate(zip(paths, scan.files, strict=True)):
            old, failed = known.get(path), file.info.status is ReadStatus.FAILED
            kept = old and (failed or not old.details.scanned)
            effort[at] = old.id if old and kept else edit.put_scanned(path, *file[1:]), file.info.seconds
        rows = scan.found.rows
        rows["recording"] = effort["recording"][rows["recording"]]
        found, effort, replaced = _over(replace(scan.found, labels=labels), effort, earlier)
        for run in replaced:
            remove_run(edit, run.id)
        add_run(edit, name, found, effort, source)
    instead = ", in place of what the same rules had found there" * bool(replaced)
    return f"Added {counted(len(rows), 'detection')} in {counted(len(paths), 'recording')}{instead}."


def _paths_in(library: Library, root: Path, files: Sequence[str]) -> tuple[list[str], str]:
    """Each file's path in the project, and the name that the root must be given if any needs one."""

    def start(folder: Path) -> str:
        return f"{os.path.realpath(folder).replace(os.sep, '/').rstrip('/')}/"

    # The earliest folder that holds a file names it, so a file keeps its name whatever is scanned later.
    folders = [(start(library.folder), ""), *((start(its), f"{name}/") for name, its in library.scanned)]
    stem, top = printable(root.name or "drive"), start(root)
    names = (f"[{stem} {number}]" if number > 1 else f"[{stem}]" for number in count(1))
    name = next(n for n in names if n not in dict(library.scanned) and not (library.folder / n).exists())
    folders.append((top, f"{name}/"))
    paths = [
        next(prefix + whole[len(place) :] for place, prefix in folders if whole.startswith(place))
        for whole in (top + file for file in files)
    ]
    return paths, name * any(path.startswith(f"{name}/") for path in paths)


def _warn(
    scan: Scan, library: Library, paths: Sequence[str], marks: Mapping[str, str | None], progress: Progress
) -> None:
    about, pairs = scan.about, zip(paths, (file.fingerprint for file in scan.files), strict=True)
    if not about.source.exists():
        progress.warn(f"{about.source}: is missing; to hear the detections, connect its drive or relink")
    if about.channel != library.channel:
        progress.warn(f"the scan used channel {about.channel}, but the project plays {library.channel}")
    if changed := [path for path, mark in pairs if mark and marks.get(path) not in (None, mark)]:
        progress.warn(changed_warning(changed))


def _over(
    found: Detections, effort: np.ndarray, earlier: Mapping[DetectionRun, tuple[Detections, np.ndarray]]
) -> tuple[Detections, np.ndarray, list[DetectionRun]]:
    """Joined with the runs that it overlaps, which are listed. Their results in other files stay."""
    parts, replaced = [found], []
    for run, (old, old_effort) in earlier.items():
        again = np.isin(old_effort["recording"], effort["recording"])
        if again.any():
            parts.append(old.only(~np.isin(old.rows["recording"], effort["recording"])))
            effort = np.concatenate([effort, old_effort[~again]])
            replaced.append(run)
    return Detections.joined(parts), effort, replaced
