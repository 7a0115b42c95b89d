"""Finding a project's files again after they have moved."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ...core.errors import InputError
from ...core.medium import Medium
from ...media.library import Library
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, some
from ...runtime.progress import Progress
from .given_bags import bags_are_in
from .headers import changed_warning
from .recording_summary import current_fingerprints
from .sources import list_source


def relink(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """Files are known by their fingerprints, so they may have been renamed or sorted into other folders.

    The folder takes the place of the project's own, or of a scanned one, whichever has more of its files.
    """
    if not folder.exists():
        raise InputError(folder, "no such folder")
    if name := project.setting("bag_file"):
        return _relink_bags(project, folder if folder.is_file() else folder / name, progress)
    medium, scanned = project.medium(), project.setting("scanned_folders", {})
    paths = [path for path in list_source(folder, medium, progress) if printable(path) == path]
    there = current_fingerprints(Library(folder), paths, medium, progress)
    groups: dict[str, dict[str, str | None]] = defaultdict(dict)
    for path, mark in project.fingerprints().items():
        first, _, rest = path.partition("/")
        name = first if first in scanned else ""
        groups[name][rest if name else path] = mark
    name, found = max(
        ((name, _located(own, there)) for name, own in groups.items()), key=lambda pair: len(pair[1])
    )
    own, prefix = groups[name], f"{name}/" * bool(name)
    if not found:
        namesakes = len(own.keys() & there.keys())
        differ = f"; {counted(namesakes, 'file')} there only share their names" * bool(namesakes)
        raise InputError(folder, f"holds none of the project's {medium.unit}s{differ}")
    moved = {prefix + old: prefix + new for old, new in found.items() if old != new}
    lost = [path for path in own if path not in found]
    if changed := [path for path in lost if path in there and own[path]]:
        progress.warn(changed_warning(changed))
    if missing := [path for path in lost if path not in there]:
        progress.warn(f"{folder}: {counted(len(missing), medium.unit)} not found: {some(missing)}")
    ids, columns = {r.path: r.id for r in project.recordings()}, project.setting("columns", {})
    with project.editing(f"Relinked to {printable(str(folder))}") as edit:
        place = stored_place(folder, project.folder)
        edit.set_setting(*(("scanned_folders", scanned | {name: place}) if name else ("audio_folder", place)))
        edit.move_recordings({ids[old]: new for old, new in moved.items()})
        if moved and columns:
            renamed = {h: {moved.get(p, p): value for p, value in its.items()} for h, its in columns.items()}
            edit.set_setting("columns", renamed)
    renames = f", {len(moved):,} of them under another name or folder" * bool(moved)
    return f"Found {len(found):,} of {counted(len(own), medium.unit)}{renames}."


def _located(own: Mapping[str, str | None], there: Mapping[str, str | None]) -> dict[str, str]:
    """The new path of each old one. Among copies, one of the same name comes first."""
    found = {path: path for path, mark in own.items() if mark and there.get(path) == mark}
    spare: dict[str | None, list[str]] = defaultdict(list)
    for path, mark in there.items():
        if mark and path not in found:
            spare[mark].append(path)
    for path, mark in own.items():
        if path not in found and spare[mark]:
            name = PurePosixPath(path).name
            found[path] = next(
                (new for new in spare[mark] if PurePosixPath(new).name == name), spare[mark][0]
            )
            spare[mark].remove(found[path])
    # A recording that was not found keeps its path, which no other can then take.
    while taken := [old for old, new in found.items() if new in own and new not in found]:
        del found[taken[0]]
    return found


def _relink_bags(project: ProjectFolder, file: Path, progress: Progress) -> str:
    if not (count := bags_are_in(project, file, progress)):
        raise InputError(file, "holds none of the project's bags")
    with project.editing(f"Relinked to {printable(str(file))}") as edit:
        edit.set_setting("audio_folder", stored_place(file.parent, project.folder))
        edit.set_setting("bag_file", file.name)
    return f"Found {counted(count, Medium.FEATURES.unit)}."
