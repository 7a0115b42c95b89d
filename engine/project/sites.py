"""Where each recording was made."""

from collections.abc import Iterable, Mapping, Sequence

from ..core.recording import Recording
from ..formats.labels.site_table import SITE_HEADINGS
from ..formats.tables.table import heading_key
from . import settings
from .project_folder import ProjectFolder

NO_SITE = "No site"
Sites = Mapping[str, str]
"""By recording path. A recording that is not here has no known site."""


def sites_of(project: ProjectFolder, recordings: Sequence[Recording]) -> Sites:
    """From a table's column such as ``site``, and otherwise from the folders.

    Folders that are named after labels are no sites.
    """
    columns = project.setting(settings.COLUMNS)
    named = [heading for key in SITE_HEADINGS for heading in columns if heading_key(heading) == key]
    own = [r for r in recordings if not r.details.scanned]
    by_label = any(map(_is_in_labels_folder, own))
    sites = {} if by_label or named else folder_sites(r.path for r in own)
    scanned: dict[str, list[str]] = {}
    for recording in recordings:
        if recording.details.scanned:
            first = recording.path.partition("/")[0]
            scanned.setdefault(first if first.startswith("[") else "", []).append(recording.path)
    for paths in scanned.values():
        sites |= folder_sites(paths)
    for heading in reversed(named):
        sites |= columns[heading]
    return sites


def folder_sites(paths: Iterable[str]) -> dict[str, str]:
    """The first folder in which the paths differ, passing over dates and a recorder's own ``Data``."""
    folders = {path: path.rpartition("/")[0] for path in paths}
    places = {
        folder: [part for part in folder.split("/") if _is_place(part)] for folder in set(folders.values())
    }
    trails = [trail for trail in places.values() if trail]
    depth = 0
    while trails and all(len(trail) > depth + 1 and trail[depth] == trails[0][depth] for trail in trails):
        depth += 1
    # A scanned folder's own name is the site only for the files that lie loose in it.
    sites = {
        folder: trail[min(len(trail) - 1, max(depth, trail[0].startswith("[")))].strip("[]")
        for folder, trail in places.items()
        if trail
    }
    return {path: sites[folder] for path, folder in folders.items() if folder in sites}


def _is_place(name: str) -> bool:
    digits = name.replace("-", "").replace("_", "")
    dated = digits.isdecimal() and len(digits) in (4, 6, 8) and digits.startswith("20")
    return not dated and name.casefold() not in ("", "data", "data1", "data2")


def compared_sites(project: ProjectFolder, recordings: Iterable[Recording]) -> Sites:
    """Return the places across which a concept should be found: the sites, or else the folds' groups.

    With only one site there is nothing to compare.
    """
    studied = [r for r in recordings if r.labels is not None or not r.details.scanned]
    sites = sites_of(project, studied)
    if len(set(sites.values())) < 2:
        return project.setting(settings.COLUMNS).get(project.setting(settings.GROUP_BY), {})
    return sites


def bears_on_sites(before: Recording, after: Recording) -> bool:
    """Tell whether a change to one recording's labels could change what `compared_sites` gives."""
    if after.details.scanned:
        return (before.labels is None) != (after.labels is None)
    return _is_in_labels_folder(before) != _is_in_labels_folder(after)


def _is_in_labels_folder(recording: Recording) -> bool:
    return recording.path.partition("/")[0] in (recording.labels or ())
