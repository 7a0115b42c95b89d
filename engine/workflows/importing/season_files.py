"""Giving a season's files their recordings in a project, wherever they have been moved or copied."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from ...core.name_forms import composed, spelt_as_known, spelt_as_on_disk
from ...core.recording import FileHeader, ReadStatus, Recording
from ...media.decoding.dead_files import holds_sound
from ...media.library import Library
from ...project import settings
from ...project.copies import SeasonFile, is_there, same_files
from ...project.edit import Edit
from ...project.project_folder import ProjectFolder, stored_place
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress

_LISTENED_S = 120


@dataclass
class Registration:
    """How the files of one folder join a project."""

    project: ProjectFolder
    headers: Sequence[FileHeader]
    known: dict[str, Recording]
    """The project's recordings, by the paths that they will have."""
    paths: list[str | None]
    """The path of each header's recording, or None for a copy of another header's file."""
    folders: dict[str, Path]
    """The folders that are new or have moved, by name. The project's own has the empty name."""
    moves: dict[str, str] = field(default_factory=dict)
    """The new path of each recording that gets one, by its old path."""
    recognised: int = 0
    """How many of the files the project knew in another place."""

    @property
    def changes_nothing(self) -> bool:
        """Whether the project has every one of the files already, and in the right place."""
        return not (self.folders or self.moves) and all(
            path in self.known for path in filter(None, self.paths)
        )

    def apply(self, edit: Edit, *, scanned: bool) -> list[int | None]:
        """Add, move and update the recordings, and return each header's id, or None for a copy.

        The project's own recordings are left as they are, and so is a known one that cannot be read now.
        Unless the headers come from a scan, which has decoded the files, so is one that has not changed.
        """
        self._save_places(edit)
        fingerprints = dict(edit.database.execute("SELECT path, fingerprint FROM sources").fetchall())
        moved = set(self.moves.values())
        ids: list[int | None] = []
        for path, header in zip(self.paths, self.headers, strict=True):
            if path is None:
                ids.append(None)
                continue
            if old := self.known.get(path):
                same = fingerprints[path] == header.fingerprint and old.info.status is not ReadStatus.FAILED
                unread = header.info.status is ReadStatus.FAILED
                as_before = same and path not in moved and old.details.origin == header.origin
                if unread or not old.details.scanned or (as_before and not scanned):
                    ids.append(old.id)
                    continue
                if same and not scanned:
                    header = header._replace(info=old.info)
            ids.append(edit.put_scanned(path, header.fingerprint, header.info, header.origin))
        return ids

    def words(self) -> str:
        """Say in sentences, each after a space, which files were known already or were left out."""
        text = ""
        if self.recognised:
            text += f" Recognised {counted(self.recognised, 'file')} that the project knew in another place."
        if copies := [h.path for h, path in zip(self.headers, self.paths, strict=True) if path is None]:
            count_ = (
                "1 copy of another file" if len(copies) == 1 else f"{len(copies):,} copies of other files"
            )
            text += f" Left out {count_}: {printable(first_few(copies, 3))}."
        return text

    def _save_places(self, edit: Edit) -> None:
        project = self.project
        places = {name: stored_place(folder, project.folder) for name, folder in self.folders.items()}
        scanned, columns = project.setting(settings.SCANNED_FOLDERS), project.setting(settings.COLUMNS)
        if "" in places:
            edit.set_setting(settings.SOURCE_FOLDER, places.pop(""))
        if places:
            edit.set_setting(settings.SCANNED_FOLDERS, scanned | places)
        edit.move_recordings({self.known[new].id: new for new in self.moves.values()})
        if self.moves and columns:
            for heading, values in columns.items():
                columns[heading] = {self.moves.get(path, path): value for path, value in values.items()}
            edit.set_setting(settings.COLUMNS, columns)


def register_season(
    project: ProjectFolder, root: Path, headers: Sequence[FileHeader], progress: Progress
) -> list[int | None]:
    """Add a folder's files to a project as scanned recordings, as one edit or none if nothing is new.

    Returns each header's recording id, or None for a copy of another of the files. A file that the project
    knew in another place keeps its recording, and so its verdicts.
    """
    registration = plan_registration(project, root, headers, progress)
    with project.editing(f"Added the recordings of {printable(root.name or str(root))}") as edit:
        ids = registration.apply(edit, scanned=False)
    if words := registration.words():
        progress.warn(words.strip())
    return ids


def plan_registration(
    project: ProjectFolder, root: Path, headers: Sequence[FileHeader], progress: Progress
) -> Registration:
    """Work out which of a folder's files are new, which the project knows, and which are copies."""
    known = {recording.path: recording for recording in project.recordings()}
    fingerprints = project.fingerprints()
    season = _Season(project.library(), root, headers, known, fingerprints, progress)
    unknown = len(season.files) - len(known)
    if folders := _moved_folders(project, season, progress):
        scanned = tuple((name, folders.get(name, folder)) for name, folder in season.library.scanned[:-1])
        library = replace(season.library, folder=folders.get("", season.library.folder), scanned=scanned)
        season = _Season(library, root, headers, known, fingerprints, progress)
    plan = Registration(project, headers, dict(known), list(season.paths), folders)
    plan.recognised = unknown - (len(season.files) - len(known))
    for family in season.families:
        progress.check()
        _settle(family, season, plan)
    if any(path and path.startswith(f"{season.new_name}/") for path in (*plan.paths, *plan.moves.values())):
        plan.folders[season.new_name] = root
    return plan


class _Season:
    """A folder's files beside a project's recordings, and the sets of them that are one recording."""

    def __init__(
        self,
        library: Library,
        root: Path,
        headers: Sequence[FileHeader],
        known: Mapping[str, Recording],
        fingerprints: Mapping[str, str | None],
        progress: Progress,
    ) -> None:
        self.root, self.known = root, known
        paths, self.new_name = _project_paths(library, root, [header.path for header in headers])
        self.paths = spelt_as_known(paths, known)
        self.library = replace(library, scanned=(*library.scanned, (self.new_name, root)))
        self.header_at = {path: at for at, path in enumerate(self.paths)}
        # The same bytes and name have one origin, though an earlier release may have read less of it.
        origins = {(header.fingerprint, _name(header.path)): header.origin for header in headers}
        files = {}
        for path, recording in known.items():
            origin = origins.get((fingerprints[path], _name(path)), recording.details.origin)
            files[path] = SeasonFile(path, fingerprints[path], recording.info, origin)
        for path, header in zip(self.paths, headers, strict=True):
            if header.fingerprint or path not in files:
                files[path] = SeasonFile(path, *header[1:])
        self.files = list(files.values())
        folders = {path.rpartition("/")[0] for path in files}
        families = same_files(self.files, self.library, folders, progress.check)
        self.families = [[self.files[at].path for at in family] for family in families]
        self.families += self._renamed(progress)

    def on_disk(self, path: str) -> bool:
        """Tell whether there is a file at a project path."""
        return is_there(self.library, path)

    def _renamed(self, progress: Progress) -> list[list[str]]:
        """Return the old and new paths of renamed files, where one of the names has no start time."""
        by_fingerprint: dict[str | None, list[SeasonFile]] = defaultdict(list)
        for file in self.files:
            by_fingerprint[file.fingerprint].append(file)
        placed = {path for family in self.families for path in family}
        renamed = []
        for fingerprint, files in by_fingerprint.items():
            if fingerprint is None or len(files) != 2:
                continue
            progress.check()
            old, new = files
            if (
                (old.path in self.known and old.path not in self.header_at and new.path not in self.known)
                and not (old.origin.start_time and new.origin.start_time)
                and not (old.path in placed or self.on_disk(old.path))
                and holds_sound(self.library.track(new.path), _LISTENED_S)
            ):
                renamed.append([old.path, new.path])
        return renamed


def _settle(family: Sequence[str], season: _Season, plan: Registration) -> None:
    """Give one recording to the paths of one file, which come with the likeliest original first."""
    known, header_at = season.known, season.header_at
    # An example that was copied from a season stays the project's own, and the season's file keeps its site.
    family = [
        path for path in family if path in header_at or path not in known or known[path].details.scanned
    ]
    met = [path for path in family if path in header_at]
    if not met or len(family) < 2:
        return
    best = next((path for path in family if season.on_disk(path)), None)
    holder = best if best in known else next((path for path in family if path in known), None)
    if holder is None:
        holder = best or family[0]
    elif best is not None and best != holder and known[holder].details.scanned:
        plan.moves[holder], plan.known[best] = best, plan.known.pop(holder)
        plan.recognised += holder not in header_at
        holder = best
    else:
        plan.recognised += holder not in header_at
    for path in met:
        plan.paths[header_at[path]] = None
    fullest = max(met, key=lambda path: plan.headers[header_at[path]].info.seconds)
    plan.paths[header_at[fullest]] = holder


def _moved_folders(project: ProjectFolder, season: _Season, progress: Progress) -> dict[str, Path]:
    """Return the new place of each of the project's folders that has moved, as a whole, into the season's."""
    scanned_names = dict(season.library.scanned)

    def split(path: str) -> tuple[str, str]:
        first, _, rest = path.partition("/")
        return (first, rest) if first in scanned_names else ("", path)

    root = _real_prefix(season.root)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for family in season.families:
        progress.check()
        new = [season.library.file(path).as_posix() for path in family if path not in season.known]
        for name, rest in (split(path) for path in family if path in season.known):
            above = (place.rsplit("/", rest.count("/") + 1)[0] for place in new if _ends_with(place, rest))
            votes[name].update(f"{folder}/" for folder in above)
    moved = {}
    for name, places in votes.items():
        inside = [place for place, _ in places.most_common() if _real_prefix(Path(place)).startswith(root)]
        held = [path for path in season.known if split(path)[0] == name]
        if not (inside and Path(inside[0]).is_dir()) or any(map(season.on_disk, held)):
            continue
        # The project's own folder follows only if it is itself the season, and not a few examples from it.
        own = (season.known[path].id for path in held)
        if name or (places[inside[0]] > len(held) / 2 and _were_searched(project, own)):
            moved[name] = Path(inside[0])
    return moved


def _name(path: str) -> str:
    return composed(path.rpartition("/")[2])


def _ends_with(place: str, path: str) -> bool:
    return composed(place).endswith(f"/{composed(path)}")


def _were_searched(project: ProjectFolder, ids: Iterable[int]) -> bool:
    wanted = set(ids)
    efforts = (project.run_results(run).effort for run in project.runs())
    return any(not wanted.isdisjoint(effort["recording"].tolist()) for effort in efforts)


def _project_paths(library: Library, root: Path, files: Sequence[str]) -> tuple[list[str], str]:
    """Return each file's path in the project, and a name for the root if no known folder holds them."""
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

    return [project_path(real_root + file) for file in files], new_name


def _real_prefix(folder: Path) -> str:
    """Return what the real path of each file in a folder starts with, in forward slashes."""
    return f"{os.path.realpath(spelt_as_on_disk(folder)).replace(os.sep, '/').rstrip('/')}/"
