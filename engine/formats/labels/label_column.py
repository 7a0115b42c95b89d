"""Which column of a label table names the species."""

import re

from ..tables.cell_kinds import as_flag
from ..tables.table import AmbiguousTable, Table
from .label_lists import numbered_label_columns
from .label_rows import LABEL_HEADINGS
from .site_table import RECORDER_HEADINGS, SITE_HEADINGS

# Each of these is looked for within the key of a heading that is not known as a whole.
_OF_SPECIES = re.compile(
    r"species|label|taxon|(sci|scientific|com|common|latin|english|bird|class)name|(alpha|bird)code"
    r"|^(spp?|spec|code4?)$"
)
_OF_MACHINES = re.compile(r"^pred(?!at)|predict|^auto|birdnet|^model.|^top\d")
_OF_OTHER_THINGS = re.compile(
    "|".join((*SITE_HEADINGS, *RECORDER_HEADINGS))
    + "|model|note|comment|remark|descr|status|error|message|reason|date|time|fold|split|set$|format"
    + "|observer|recordist|author|annotator|by$|habitat|weather|quality|country|region|licen|url|md5|hash"
)


def speaks_of_species(key: str) -> bool:
    """Return whether a heading key could be that of species' names."""
    return key in LABEL_HEADINGS or _OF_SPECIES.search(key) is not None


def speaks_of_a_machine(key: str) -> bool:
    """Return whether a heading key is such as ``predicted_species`` or ``auto_id`` has."""
    return _OF_MACHINES.search(key) is not None


def find_label_column(table: Table) -> int | None:
    """Return the first column that names species in its cells, or None if the table must be a matrix.

    A column whose heading is not known is taken only if it holds text, and either its heading speaks of
    species, as ``true_scientific_name`` does, or it is alone beside the files and speaks of nothing else.
    """
    if "label" in table.picks:
        return table.picked("label")
    if not table.header:
        return 1 if table.file_column == 0 else 0
    kinds = {
        column: table.kind(column)
        for column, heading in enumerate(table.header)
        if heading and column != table.file_column
    }
    texts = {
        column: table.keys[column]
        for column, kind in kinds.items()
        if kind == "text" and not speaks_of_a_machine(table.keys[column])
    }
    of_species = [column for column, key in texts.items() if _OF_SPECIES.search(key) and "other" not in key]
    if (column := table.role("label", LABEL_HEADINGS)) is not None:
        has_words = any(cells[column].isalpha() for _, cells in table.head if column < len(cells))
        if kinds.get(column) == "file names" or (kinds.get(column) == "flags" and has_words and of_species):
            held = "yes and no" if kinds[column] == "flags" else "file names"
            raise AmbiguousTable(table.path, f"its column {table.heading(column)!r} holds {held}, not labels")
        return column
    if {"gen", "sp", "en"} <= set(table.keys):  # xeno-canto's genus, epithet and English name.
        return table.keys.index("en")
    if numbered := numbered_label_columns(table):
        # Headings such as "class 1" and "class 2" may also be the species of a matrix.
        values = (cells[column] for _, _, cells in table.records() for column in numbered)
        return numbered[0] if any(as_flag(value) is None for value in values) else None
    if len(of_species) == 1 and list(kinds.values()).count("flags") < 2:
        return of_species[0]
    alone = [column for column, key in texts.items() if len(kinds) == 1 and not _OF_OTHER_THINGS.search(key)]
    # A written 0 or 1 makes it a matrix of one species, whose other cells are faults.
    if alone and not any(cells[alone[0]] in ("0", "1") for _, _, cells in table.records()):
        return alone[0]
    return None
