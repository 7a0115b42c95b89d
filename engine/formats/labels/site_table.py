"""Tables that say at which site each file was recorded, or each recorder stood."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ..tables.headers import find_table, has_any
from ..tables.sheets import Sheet
from ..tables.table import FILE_HEADINGS, Table

SITE_HEADINGS = ("site", "siteid", "sitename", "location", "locality", "place", "station", "plot", "point")
"""The heading keys of a column of sites, best first."""
RECORDER_HEADINGS = (
    "recorder",
    "recorderid",
    "device",
    "deviceid",
    "serial",
    "serialno",
    "serialnumber",
    "aru",
)
_NAME_HEADINGS = {
    "file": FILE_HEADINGS,
    "recorder": RECORDER_HEADINGS,
    "folder": ("folder", "directory", "card"),
}


@dataclass(frozen=True)
class SiteTable:
    """The site of each file, recorder or folder that a table lists."""

    by: str
    """What the rows name: ``file``, ``recorder`` or ``folder``."""
    rows: list[tuple[int, str, str]]
    """(row, name of the file, recorder or folder, site)."""
    warnings: list[str] = field(default_factory=list)


def find_site_table(path: Path, sheets: Sequence[Sheet]) -> Table | None:
    """Return the table that has a column of sites and one of files, recorders or folders, if there is one."""
    name_keys = {key for keys in _NAME_HEADINGS.values() for key in keys}
    return find_table(path, sheets, lambda keys: has_any(keys, SITE_HEADINGS) and has_any(keys, name_keys))


def read_sites(path: Path, sheets: Sequence[Sheet]) -> SiteTable:
    """Read a table of sites. Rows with no site are left out, and a name with two sites is refused."""
    if (table := find_site_table(path, sheets)) is None:
        raise InputError(path, "needs a column called 'site', and one called 'file', 'recorder' or 'folder'")
    by = next(by for by, keys in _NAME_HEADINGS.items() if table.column(keys) is not None)
    name_column = table.file_column if by == "file" else table.require(_NAME_HEADINGS[by])
    site_column = table.require(SITE_HEADINGS)
    first_mentions: dict[str, tuple[int, str, str]] = {}
    for row, cells in table.body():
        table.check_width(row, cells)
        name, site = cells[name_column], cells[site_column]
        if not name:
            raise InputError(path, f"names no {by}", row=row)
        if not site:
            table.passed_over[row] = "empty site"
            continue
        first_row, _, first_site = first_mentions.setdefault(name.casefold(), (row, name, site))
        if first_site.casefold() != site.casefold():
            raise InputError(path, f"puts {name} at another site than row {first_row} does", row=row)
    if not first_mentions:
        raise InputError(path, "gives no sites")
    notices = table.notices()
    if unused := table.other_headings((name_column, site_column)):
        notices.append(f"sites were taken from {table.heading(site_column)!r}; not used: {first_few(unused)}")
    return SiteTable(by, list(first_mentions.values()), [f"{path}: {notice}" for notice in notices])
