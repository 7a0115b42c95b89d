"""A species list: each label with its common and scientific names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.species import Species, tidy_name
from ...runtime.phrases import first_few
from ..tables.cell_kinds import is_audio_name
from ..tables.headers import DEEPEST_HEADER, widest_table
from ..tables.rows import count_filled
from ..tables.sheets import Sheet, first_error, read_sheets
from ..tables.table import FILE_HEADINGS, ColumnPicks, Table, heading_key

_LETTER_CODE = (
    *("spec", "code4", "4lettercode", "fourlettercode", "bandingcode", "aoucode", "spcode", "sppcode"),
    *("speciesebirdcode", "speciescodecornelllab", "spec6", "code6", "6lettercode"),
    *("alpha", "alpha4", "4letter", "fourletter"),
)
"""The heading keys that mean codes only over letters. ``SPEC`` also numbers Europe's species of concern."""
_CODE = (
    *("code", "speciescode", "label", "alphacode", "ebirdcode", "btocode", "primarylabel", "abbreviation"),
    *_LETTER_CODE,
)
_COMMON = (
    *("commonname", "englishname", "common", "english", "vernacularname", "primarycomname", "comname"),
    *("speciesenglish", "speciescommon", "englishnameavilist", "iocenglishname", "britishname"),
)
_SCIENTIFIC = (
    *("scientificname", "scientific", "latinname", "latin", "sciname", "binomial"),
    *("speciesscientific", "specieslatin", "ioc"),
)
_VAGUE = ("species", "speciesname", "name")  # The label if nothing else is, or else the common name.
_KNOWN = frozenset((*_CODE, *_COMMON, *_SCIENTIFIC, *_VAGUE))
_RANKS = frozenset(("category", "rank", "taxonrank", "subspecies"))
"""The heading keys of a checklist that also has rows for families, subspecies and the like."""
_BIRDNET_NAMES = re.compile(r"[A-Z][a-z]+ [a-z-]+_[^_\d]+")


def read_species(
    path: Path,
    sheets: Sequence[Sheet] | None = None,
    warnings: list[str] | None = None,
    picks: ColumnPicks | None = None,
) -> list[Species]:
    """Read a species list, adding to ``warnings`` what was left out of it or assumed.

    With no column of codes, the common name is the label, or failing that the scientific one. A label that is
    listed twice with different names is refused.
    """
    sheets = read_sheets(path) if sheets is None else sheets
    notices: list[str] = []
    if table := _birdnet_list(path, sheets):
        listed = _birdnet_species(table, notices)
    else:
        table = _headed_list(path, sheets, picks) or _bare_list(path, sheets, picks)
        listed = _species_by_column(table, notices)
    found: dict[str, tuple[int, Species]] = {}
    for row, species in listed:
        first_row, earlier = found.setdefault(species.label.casefold(), (row, species))
        if earlier.names.casefold() != species.names.casefold():
            raise InputError(path, f"gives {species.label} other names than row {first_row} does", row=row)
    if not found:
        raise InputError(path, "lists no species")
    if warnings is not None:
        warnings += [f"{path}: {notice}" for notice in (*notices, *table.notices())]
    return [species for _, species in found.values()]


def is_species_table(path: Path, sheets: Sequence[Sheet]) -> bool:
    """Return whether a file is plainly a species list: BirdNET's, one column of species, or two of names.

    One column of names beside others may be a label table with an odd heading, or a survey's counts.
    """
    try:
        if _birdnet_list(path, sheets):
            return True
        if (table := _headed_list(path, sheets, None)) is None:
            return False
    except InputError:
        return False
    keys = {_key(heading) for heading in table.header if heading}
    if len(keys) == 1:
        alone = sum(count_filled(cells) == 1 for _, cells in table.head)
        return (
            keys != {"name"} and table.kind(len(table.header) - 1) == "text" and 2 * alone > len(table.head)
        )
    kinds = sum(not keys.isdisjoint(names) for names in (_CODE, _COMMON, _SCIENTIFIC))
    return kinds > 1 or (kinds == 1 and keys <= _KNOWN - {"label", "name"})


def _key(heading: str) -> str:
    """Return a heading's key, in which the IOC's ``Species (English)`` and ``IOC_15.1`` are understood."""
    whole = heading_key(re.sub("[()]", "", heading))
    return whole if whole in _KNOWN else re.sub(r"^ioc\d+$", "ioc", heading_key(heading))


def _headed_list(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks | None) -> Table | None:
    """Return the table under the row with the most known headings, since a title may be just "Species"."""
    tables = []
    for sheet in sheets:
        counts = [
            sum(_key(cell) in _KNOWN and not cell.endswith(":") for cell in cells)
            for _, cells in sheet.head[:DEEPEST_HEADER]
        ]
        if any(counts):
            tables.append(Table.under_header(path, sheet, counts.index(max(counts)), picks))
    if len(tables) > 1 and not sheets[0].separator:
        raise InputError(
            path, "has several worksheets that list species; save the one that you want on its own"
        )
    if (table := max(tables, key=lambda table: len(table.header), default=None)) is None:
        return None
    first_cells = (cell for _, cells in table.head for cell in cells)
    if table.column(FILE_HEADINGS) is not None or any(map(is_audio_name, first_cells)):
        raise InputError(
            path, "has a column of files, so it holds the labels of recordings, not a species list"
        )
    return table


def _bare_list(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks | None) -> Table:
    """Return a list with no known heading: one whose labels the user has picked, or a lone column."""
    table = widest_table(path, sheets, picks)
    if picks and picks.get("label"):
        return table
    if len(table.header) == 1 and table.kind(0) == "text":
        return Table.without_header(path, table.sheet, 0)
    raise first_error(sheets) or InputError(
        path, "needs a header row with the columns 'code', 'common name' or 'scientific name'"
    )


def _species_by_column(table: Table, notices: list[str]) -> Iterator[tuple[int, Species]]:
    """Yield each row's species. In a checklist, a row that names none is some other rank, and is skipped."""
    keys = [
        "" if key in _LETTER_CODE and table.kind(column) != "text" else key
        for column, key in enumerate(map(_key, table.header))
    ]
    by_keys = Table(table.path, table.sheet, keys, table.skipped)
    code, common, scientific, vague, genus = map(
        by_keys.column, (_CODE, _COMMON, _SCIENTIFIC, _VAGUE, ["genus"])
    )
    choices = (table.picked("label"), code, vague, common, scientific, 0)
    label = next(column for column in choices if column is not None)
    if common is None and label != vague:
        common = vague
    used = (label, common, scientific)
    if not table.header:
        notices.append(
            f"it has no heading, so every row was taken for a species: {table.head[0][1][label]}, …"
        )
    elif unused := table.other_headings(used):
        notices.append(f"labels were taken from {table.heading(label)!r}; not used: {first_few(unused)}")
    latest_genus = ""
    for row, cells in table.body(label + 1):
        if table.header:
            table.check_width(row, cells)
        names = ["" if column is None else cells[column] for column in used]
        if any(len(name.splitlines()) > 1 and re.search("[,;\t]", name) for name in names):
            raise InputError(table.path, "a stray quotation mark joins it to the next row", row=row)
        latest_genus = latest_genus if genus is None else cells[genus] or latest_genus
        # The IOC gives each genus once, above its species.
        if latest_genus and re.fullmatch("[a-z-]+", names[2]):
            names[2] = f"{latest_genus} {names[2]}"
        if names[0]:
            yield row, Species(*map(tidy_name, names))
        elif _RANKS.isdisjoint(keys):
            raise InputError(table.path, f"has nothing under {table.heading(label)!r}", row=row)
        else:
            table.passed_over[row] = "unlabelled taxon"


def _birdnet_list(path: Path, sheets: Sequence[Sheet]) -> Table | None:
    """Return the table of a file whose lines are mostly BirdNET's ``Scientific name_Common name``."""
    for sheet in sorted(sheets, key=lambda sheet: sheet.separator != "\t"):  # A name may hold a comma.
        fitting = sum(
            count_filled(cells) == 1
            and bool(_BIRDNET_NAMES.fullmatch(cells[0]))
            and not is_audio_name(cells[0])
            for _, cells in sheet.head
        )
        if fitting and 2 * fitting >= len(sheet.head):
            first = next(index for index, (_, cells) in enumerate(sheet.head) if "_" in cells[0])
            return Table.without_header(path, sheet, first)
    return None


def _birdnet_species(table: Table, notices: list[str]) -> Iterator[tuple[int, Species]]:
    """Yield each line's species under its common name, as BirdNET's detections are, if no other has that."""
    names = {}
    for row, cells in table.body():
        scientific, _, common = map(tidy_name, cells[0].partition("_"))
        if not (scientific and common) or count_filled(cells) > 1:
            raise InputError(
                table.path, "should be a scientific name, an underscore and a common name", row=row
            )
        names[row] = (common, scientific)
    uses = Counter(common.casefold() for common, _ in set(names.values()))
    for row, (common, scientific) in names.items():
        yield row, Species(common if uses[common.casefold()] == 1 else scientific, common, scientific)
    if shared := sorted({common for common, _ in names.values() if uses[common.casefold()] > 1}):
        notices.append(
            f"species that share a common name are labelled by their scientific ones: {first_few(shared)}"
        )
