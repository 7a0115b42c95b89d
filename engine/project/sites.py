"""Where each recording was made."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..core.name_forms import composed
from ..core.recording import Recording
from ..formats.labels.site_table import SITE_HEADINGS
from ..formats.tables.table import heading_key
from . import settings
from .project_folder import ProjectFolder

NO_SITE = "No site"
EXAMPLES = "[search examples]"
"""What the paths of a search's examples start with, in a project whose own recordings lie elsewhere."""
Sites = Mapping[str, str]
"""Each recording's site, by path. A recording that is not here has no known site."""


class ComparedSites(NamedTuple):
    """The sites across which a concept should be found, or the groups that stand in for them."""

    names: Sites
    kind: str = "site"
    """What they are: ``site``, or the heading of a column such as ``recordist``."""


def sites_of(project: ProjectFolder, recordings: Sequence[Recording]) -> Sites:
    """Return each recording's site, from a table's column such as ``site`` or else from its folder.

    Folders that are named after labels are no sites.
    """
    columns = project.setting(settings.COLUMNS)
    site_columns = [heading for key in SITE_HEADINGS for heading in columns if heading_key(heading) == key]
    unscanned = [r for r in recordings if not r.details.scanned and not r.path.startswith(f"{EXAMPLES}/")]
    folders_are_labels = any(map(_is_in_labels_folder, unscanned))
    sites = {} if folders_are_labels or site_columns else folder_sites(r.path for r in unscanned)
    paths_by_scan: dict[str, list[str]] = {}
    for recording in recordings:
        if recording.details.scanned:
            first = recording.path.partition("/")[0]
            paths_by_scan.setdefault(first if first.startswith("[") else "", []).append(recording.path)
    for paths in paths_by_scan.values():
        sites |= folder_sites(paths)
    for heading in reversed(site_columns):
        sites |= columns[heading]
    return sites


def folder_sites(paths: Iterable[str]) -> dict[str, str]:
    """Return each path's site, which is the first folder in which the paths differ.

    Dates and a recorder's own ``Data`` folder are passed over.
    """
    folders = {path: composed(path.rpartition("/")[0]) for path in paths}
    places = {
        folder: [part for part in folder.split("/") if _is_place(part)] for folder in set(folders.values())
    }
    depth = _shared_depth([names for names in places.values() if names])
    sites = {}
    for folder, names in places.items():
        if names:
            # A scanned folder's own name is the site only for the files that lie loose in it.
            level = max(depth, 1) if names[0].startswith("[") else depth
            sites[folder] = names[min(level, len(names) - 1)].strip("[]")
    return {path: sites[folder] for path, folder in folders.items() if folder in sites}


def _shared_depth(folders: Sequence[Sequence[str]]) -> int:
    """Return how many leading names all the folders share, leaving each at least its last."""
    depth = 0
    while folders and all(len(names) > depth + 1 and names[depth] == folders[0][depth] for names in folders):
        depth += 1
    return depth


def _is_place(name: str) -> bool:
    """Tell whether a folder's name could be a site's, being neither a date nor a recorder's own."""
    digits = name.replace("-", "").replace("_", "")
    dated = digits.isdecimal() and len(digits) in (4, 6, 8) and digits.startswith("20")
    return not dated and name.casefold() not in ("", "data", "data1", "data2")


def compared_sites(project: ProjectFolder, recordings: Iterable[Recording]) -> ComparedSites:
    """Return the places across which a concept should be found: the sites, or else the folds' groups.

    With only one site there is nothing to compare.
    """
    studied = [recording for recording in recordings if recording.studied]
    sites = sites_of(project, studied)
    if len(set(sites.values())) < 2:
        group_by = project.setting(settings.GROUP_BY)
        return ComparedSites(project.setting(settings.COLUMNS).get(group_by, {}), group_by)
    return ComparedSites(sites)


def may_change_sites(before: Recording, after: Recording) -> bool:
    """Tell whether a change to one recording's labels could change what `compared_sites` gives."""
    if after.details.scanned:
        return before.studied != after.studied
    return _is_in_labels_folder(before) != _is_in_labels_folder(after)


def _is_in_labels_folder(recording: Recording) -> bool:
    first = recording.path.partition("/")[0]
    return not {first, composed(first)}.isdisjoint(recording.labels or ())
