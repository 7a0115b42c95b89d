"""Following a folder of background audio that has moved. A model keeps the path that it was learnt with."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ..core.name_forms import composed
from ..core.stored_paths import stored_path
from . import settings
from .project_folder import ProjectFolder


def background_place(project: ProjectFolder, named: str) -> Path:
    """Return where the background folder that a method names is now: there, or where it was relinked to."""
    folder = stored_path(named)
    moved = project.setting(settings.MOVED_BACKGROUNDS).get(named)
    return stored_path(moved) if moved and not folder.is_dir() else folder


def remember_background(project: ProjectFolder, named: str, files: int, some: Mapping[str, str]) -> None:
    """Note how many files a background folder has, and some of their fingerprints by path."""
    known = project.setting(settings.BACKGROUND_FILES)
    entry = {"files": files, "some": dict(some)}
    if known.get(named) != entry:
        project.set_setting(settings.BACKGROUND_FILES, known | {named: entry})


def find_backgrounds(
    project: ProjectFolder, folder: Path, present: Mapping[str, str | None], *, whole: bool
) -> dict[str, str]:
    """Return the new path of each missing background folder that is ``folder`` or lies in it.

    ``present`` has the fingerprints of the files there. With ``whole``, it must have as many files as before,
    so that a season is not taken for the few recordings that were copied out of it.
    """
    found = {}
    for named, known in project.setting(settings.BACKGROUND_FILES).items():
        if background_place(project, named).is_dir():
            continue
        for prefix, count in _prefixes(known["some"], present).most_common(1):
            files = sum(path.startswith(prefix) for path in present)
            if count > len(known["some"]) / 2 and (files == known["files"] or not whole):
                found[named] = str(folder.resolve() / prefix)
    return found


def _prefixes(some: Mapping[str, str], present: Mapping[str, str | None]) -> Counter[str]:
    """Count the known files under each subfolder in which they have their old paths."""
    wanted = {(composed(path), fingerprint) for path, fingerprint in some.items()}
    prefixes = Counter[str]()
    for path, fingerprint in present.items():
        for start in (0, *(at + 1 for at, sign in enumerate(path) if sign == "/")):
            if (composed(path[start:]), fingerprint) in wanted:
                prefixes[path[:start]] += 1
    return prefixes
