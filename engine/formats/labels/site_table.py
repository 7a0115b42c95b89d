"""Tables that say at which site each file was recorded, or each recorder stood."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ..tables.sheets import Sheet
from ..tables.table import FILE_HEADINGS, Table, find_table

SITE_HEADINGS = ("site", "siteid", "sitename", "location", "locality", "place", "station", "plot", "point")
_KEYS = {
    "file": FILE_HEADINGS,
    "recorder": ("recorder", "recorderid", "device", "deviceid", "serial", "serialno", "serialnumber", "aru"),
    "folder": ("folder", "directory", "card"),
}


@dataclass(frozen=True)
class SiteTable:
    by: str
    """``file``, ``recorder`` or ``folder``."""
    rows: list[tuple[int, str, str]]
    """(row, that name, site)."""


def find_site_table(path: Path, sheets: Sequence[Sheet]) -> Table | None:
    named = {key for keys in _KEYS.values() for key in keys}
    return find_table(path, sheets, lambda keys: set(keys) & set(SITE_HEADINGS) and set(keys) & named)


def read_sites(path: Path, sheets: Sequence[Sheet]) -> SiteTable:
    if (table := find_site_table(path, sheets)) is None:
        raise InputError(path, "needs a column called 'site', and one called 'file', 'recorder' or 'folder'")
    by = next(by for by, keys in _KEYS.items() if table.column(keys) is not None)
    name, site, first = table.require(_KEYS[by]), table.require(SITE_HEADINGS), {}
    for row, cells in table.body():
        table.check_width(row, cells)
        if not cells[name]:
            raise InputError(path, f"names no {by}", row=row)
        if cells[site]:
            earlier, _, place = first.setdefault(cells[name].casefold(), (row, cells[name], cells[site]))
            if place.casefold() != cells[site].casefold():
                raise InputError(path, f"puts {cells[name]} at another site than row {earlier} does", row=row)
    if not first:
        raise InputError(path, "gives no sites")
    return SiteTable(by, list(first.values()))
