"""Finding a project's files again after they have moved."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ...core.errors import InputError
from ...project import settings
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from ...sources import Source
from ...sources.problems import changed_warning


def relink(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """Files are known by their fingerprints, so they may have been renamed or sorted into other folders.

    The folder takes the place of the project's own, or of a scanned one, whichever has more of its files.
    """
    if not folder.exists():
        raise InputError(folder, "no such folder")
    source = project.source()
    if source.in_one_file:
        return _relink_file(project, source, folder, progress)
    candidate, medium = source.at(folder), source.medium
    scanned = project.setting(settings.SCANNED_FOLDERS)
    paths = [path for path in candidate.list_paths(progress) if printable(path) == path]
    there = candidate.fingerprints(paths, progress)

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
        progress.warn(f"{folder}: {counted(len(missing), medium.unit)} not found: {first_few(missing)}")
    ids, columns = {r.path: r.id for r in project.recordings()}, project.setting(settings.COLUMNS)
    with project.editing(f"Relinked to {printable(str(folder))}") as edit:
        place = stored_place(folder, project.folder)
        if name:
            edit.set_setting(settings.SCANNED_FOLDERS, scanned | {name: place})
        else:
            edit.set_setting(settings.SOURCE_FOLDER, place)
        edit.move_recordings({ids[old]: new for old, new in moved.items()})
        if moved and columns:
            renamed = {h: {moved.get(p, p): value for p, value in its.items()} for h, its in columns.items()}
            edit.set_setting(settings.COLUMNS, renamed)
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


def _relink_file(project: ProjectFolder, source: Source, place: Path, progress: Progress) -> str:
    """Point the project at its file of bags, which is ``place`` or lies in it under its old name."""
    file = place if place.is_file() else place / source.place.name
    known = project.fingerprints()
    there = source.at(file).fingerprints(list(known), progress)
    count = sum(there[name] == fingerprint for name, fingerprint in known.items())
    if not count:
        raise InputError(file, f"holds none of the project's {source.medium.unit}s")
    with project.editing(f"Relinked to {printable(str(file))}") as edit:
        edit.set_setting(settings.SOURCE_FOLDER, stored_place(file.parent, project.folder))
        edit.set_setting(settings.BAG_FILE, file.name)
    return f"Found {counted(count, source.medium.unit)}."
