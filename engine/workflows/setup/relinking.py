"""Finding a project's files again after they have moved."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from pathlib import Path, PurePosixPath

from ...core.errors import InputError
from ...core.name_forms import composed, spelt_as_known
from ...project import settings
from ...project.moved_backgrounds import find_backgrounds
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from ...sources import Source
from ...sources.problems import changed_warning


def relink(project: ProjectFolder, folder: Path, progress: Progress) -> str:
    """Point the project at the folder that its files have moved to, and say how many were found.

    Files are known by their fingerprints, so they may have been renamed or sorted into other folders. The
    folder takes the place of the project's own, or of a scanned one, whichever has more of its files.
    Background audio that has gone missing is looked for there too.
    """
    if not folder.exists():
        raise InputError(folder, "no such folder")
    source = project.source()
    if source.in_one_file:
        return _relink_file(project, source, folder, progress)
    unit = source.medium.unit
    candidate = source.at(folder)
    paths = [path for path in candidate.list_paths(progress) if printable(path) == path]
    present = candidate.fingerprints(paths, progress)

    scanned = project.setting(settings.SCANNED_FOLDERS)
    by_folder = _fingerprints_by_folder(project, scanned)
    found_by_folder = {
        name: _new_paths(stored, _as_stored(present, stored)) for name, stored in by_folder.items()
    }
    scan_name = max(found_by_folder, key=lambda name: len(found_by_folder[name]))
    stored, found = by_folder[scan_name], found_by_folder[scan_name]
    backgrounds = find_backgrounds(project, folder, present, whole=bool(found))
    moved_backgrounds = project.setting(settings.MOVED_BACKGROUNDS) | backgrounds
    present = _as_stored(present, stored)
    if backgrounds and not found:
        with project.editing(f"Relinked to {printable(str(folder))}") as edit:
            edit.set_setting(settings.MOVED_BACKGROUNDS, moved_backgrounds)
        return "Found the background audio."
    if not found:
        problem = f"holds none of the project's {unit}s"
        if namesakes := len(stored.keys() & present.keys()):
            problem += f"; {counted(namesakes, 'file')} there only share their names"
        raise InputError(folder, problem)
    lost = [path for path in stored if path not in found]
    if changed := [path for path in lost if path in present and stored[path]]:
        progress.warn(changed_warning(changed))
    if missing := [path for path in lost if path not in present]:
        progress.warn(f"{folder}: {counted(len(missing), unit)} not found: {first_few(missing)}")

    prefix = f"{scan_name}/" if scan_name else ""
    moved = {prefix + old: prefix + new for old, new in found.items() if old != new}
    ids = {recording.path: recording.id for recording in project.recordings()}
    columns = project.setting(settings.COLUMNS)
    with project.editing(f"Relinked to {printable(str(folder))}") as edit:
        place = stored_place(folder, project.folder)
        if scan_name:
            edit.set_setting(settings.SCANNED_FOLDERS, scanned | {scan_name: place})
        else:
            edit.set_setting(settings.SOURCE_FOLDER, place)
        if backgrounds:
            edit.set_setting(settings.MOVED_BACKGROUNDS, moved_backgrounds)
        edit.move_recordings({ids[old]: new for old, new in moved.items()})
        if moved and columns:
            for heading, values in columns.items():
                columns[heading] = {moved.get(path, path): value for path, value in values.items()}
            edit.set_setting(settings.COLUMNS, columns)
    renames = f", {len(moved):,} of them under another name or folder" if moved else ""
    besides = ", and the background audio" if backgrounds else ""
    return f"Found {len(found):,} of {counted(len(stored), unit)}{renames}{besides}."


def _fingerprints_by_folder(
    project: ProjectFolder, scanned: Container[str]
) -> dict[str, dict[str, str | None]]:
    """Return the stored fingerprints by scanned folder, and then by path within it.

    The project's own folder has the empty name.
    """
    by_folder: dict[str, dict[str, str | None]] = defaultdict(dict)
    for path, fingerprint in project.fingerprints().items():
        first, _, rest = path.partition("/")
        if first in scanned:
            by_folder[first][rest] = fingerprint
        else:
            by_folder[""][path] = fingerprint
    return by_folder


def _as_stored(present: Mapping[str, str | None], stored: Collection[str]) -> dict[str, str | None]:
    """Return fingerprints by path, with one that has only changed its Unicode form spelt as stored."""
    return dict(zip(spelt_as_known(present, stored), present.values(), strict=True))


def _new_paths(stored: Mapping[str, str | None], present: Mapping[str, str | None]) -> dict[str, str]:
    """Return the new path of each old one that is found. Among copies, one of the same name comes first."""
    found = {
        path: path for path, fingerprint in stored.items() if fingerprint and present.get(path) == fingerprint
    }
    unclaimed: dict[str | None, list[str]] = defaultdict(list)
    for path, fingerprint in present.items():
        if fingerprint and path not in found:
            unclaimed[fingerprint].append(path)
    for path, fingerprint in stored.items():
        if path not in found and unclaimed[fingerprint]:
            name = composed(PurePosixPath(path).name)
            found[path] = next(
                (new for new in unclaimed[fingerprint] if composed(PurePosixPath(new).name) == name),
                unclaimed[fingerprint][0],
            )
            unclaimed[fingerprint].remove(found[path])
    # A recording that was not found keeps its path, which no other can then take.
    while taken := [old for old, new in found.items() if new in stored and new not in found]:
        del found[taken[0]]
    return found


def _relink_file(project: ProjectFolder, source: Source, place: Path, progress: Progress) -> str:
    """Point the project at its file of bags, which is ``place`` or lies in it under its old name."""
    file = place if place.is_file() else place / source.place.name
    stored = project.fingerprints()
    present = source.at(file).fingerprints(list(stored), progress)
    count = sum(present[name] == fingerprint for name, fingerprint in stored.items())
    if not count:
        raise InputError(file, f"holds none of the project's {source.medium.unit}s")
    with project.editing(f"Relinked to {printable(str(file))}") as edit:
        edit.set_setting(settings.SOURCE_FOLDER, stored_place(file.parent, project.folder))
        edit.set_setting(settings.BAG_FILE, file.name)
    return f"Found {counted(count, source.medium.unit)}."
