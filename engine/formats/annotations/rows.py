"""Reading the rows of any timed table, once its columns are known."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter

from ...core.annotation import Verdict
from ...core.errors import InputError
from ...core.species import tidy_name
from ...runtime.garbage import collector_paused
from ...runtime.phrases import first_few
from ..labels.kaleidoscope import file_name_reader
from ..labels.label_rows import NOT_CHECKED
from ..tables.numbers import as_number
from ..tables.rows import Row
from ..tables.table import Table
from .cells import checked_band, checked_span, edge_readers, unit_of
from .columns import first_cells
from .mark import SOME_DETECTOR, Mark, MarkFile, split_verdict

VERDICT_WORDS = {
    **dict.fromkeys(("yes", "y", "1", "1.0", "true", "present", "verified", "confirmed"), Verdict.YES),
    **dict.fromkeys(("no", "n", "0", "0.0", "false", "absent", "rejected"), Verdict.NO),
    **dict.fromkeys(("unsure", "u", "?", "maybe"), Verdict.UNSURE),
    **dict.fromkeys(("", "unverified", "na"), None),
}
_TEXT_ROLES = ("label", "confidence", "verdict", "detector", "note", "rule", "concept")
_LOWEST_IN_HZ = 250
"""If a table gives no unit and its high edges are all under this, they are in kHz."""
_SAMPLED_ROWS = 2000
MarkRow = tuple[Mark, list[str]]
"""A mark, and the cells of the row that it was read from."""


@collector_paused()
def read_marks(
    table: Table, found: MarkFile, rows: Iterable[MarkRow] | None = None, own_headings: Collection[str] = ()
) -> MarkFile:
    """Fill ``found`` with the marks of ``rows``, or of all rows, and say what was passed over.

    ``own_headings`` are the keys of the columns that a program always writes, which need no mention.
    """
    found.marks = [mark for mark, _ in (mark_rows(table, found) if rows is None else rows)]
    found.table = table
    columns = range(len(table.header))
    unused = [each for each in columns if table.header[each] and each not in found.columns.values()]
    found.unused = [table.header[column] for column in unused]
    said = " ".join(found.warnings)
    names = [repr(table.header[column]) for column in unused if table.keys[column] not in own_headings]
    if names := [name for name in names if name not in said]:
        found.warnings.append(f"columns not used: {first_few(names, 30)}")
    found.warnings += table.notices()
    return found


def mark_rows(
    table: Table, found: MarkFile, rows: Iterable[Row] | None = None, *, lasting_s: float | None = None
) -> Iterator[MarkRow]:
    """Yield the mark in each of ``rows``, or in each of the table's, with its cells.

    ``found`` gives the columns and the detector. It takes the warnings, and the rows that name only a file.
    ``lasting_s`` is the duration of a mark that has no end.
    """
    path, columns = table.path, found.columns
    read_start, read_end, read_duration, read_low, read_high = edge_readers(
        table, columns, _guess_hertz_per_unit(table, found)
    )
    _mention_minutes(table, found)
    file_of = file_name_reader(table, columns["file"]) if "file" in columns else None
    texts_of = itemgetter(*(columns.get(role, -1) for role in _TEXT_ROLES))
    is_percent = "confidence" in columns and "%" in table.heading(columns["confidence"])
    shared: Callable[[str], str] = lru_cache(4096)(str)  # So that the rows share one string for each name.
    has_start, width = "start" in columns, len(table.header)

    for row, cells in table.body(max(columns.values()) + 1) if rows is None else rows:
        if 0 < width < len(cells):
            table.check_width(row, cells)
        cells = [*cells, ""]  # For the roles that the table lacks.
        label, score, said, detector, note, rule, concept = texts_of(cells)
        start_s = read_start(row, cells) if has_start else 0.0
        end_s, duration_s = read_end(row, cells), read_duration(row, cells)
        file = file_of(cells) if file_of else None
        if file == "":
            raise InputError(path, "has no file name", row=row)
        if end_s is None:
            if file and start_s is None and duration_s is None and not label:
                found.empty_recordings.append((row, file))
                continue
            duration_s = lasting_s if duration_s is None else duration_s
            end_s = None if start_s is None or duration_s is None else round(start_s + duration_s, 9)
        if "\n" in label:
            raise InputError(path, "a stray quotation mark joins it to the next row", row=row)
        label, verdict = split_verdict(label, read_verdict(table, row, said) if said else None)
        confidence = _read_confidence(table, row, score, is_percent) if score else None
        start_s, end_s = checked_span(path, row, start_s, end_s)
        low_hz, high_hz = checked_band(path, row, read_low(row, cells), read_high(row, cells))
        detector = shared(detector) or found.detector or ("" if confidence is None else SOME_DETECTOR)
        about = (note and tidy_name(note), rule and shared(rule), concept and shared(concept))
        yield (
            Mark(row, file, start_s, end_s, low_hz, high_hz, label, confidence, detector, verdict, *about),
            cells,
        )


def read_verdict(table: Table, row: int, text: str) -> Verdict | None:
    """Return the verdict in a cell, or None if it gives none. A word that is no verdict is refused."""
    word = text.casefold()
    if word not in VERDICT_WORDS:
        raise InputError(table.path, f"the verdict should be yes, no or unsure, not {text!r}", row=row)
    return VERDICT_WORDS[word]


def sample_of(table: Table, column: int) -> list[str]:
    """Return the filled cells of one column, from the table's first rows."""
    texts = (cells[column] for _, cells in islice(table.body(column + 1), _SAMPLED_ROWS))
    return [text for text in texts if text and text.casefold() not in NOT_CHECKED]


def _read_confidence(table: Table, row: int, text: str, is_percent: bool) -> float | None:
    if text.casefold() in NOT_CHECKED:
        return None
    value = table.number(row, text.removesuffix("%").strip(), "the confidence")
    if is_percent or text.endswith("%"):
        value = round(value / 100, 12)
    if not 0 <= value <= 1:
        raise InputError(table.path, f"the confidence should be from 0 to 1, not {text}", row=row)
    return value


def _guess_hertz_per_unit(table: Table, found: MarkFile) -> float:
    """Return 1000 if the frequencies have no unit in their heading and are too low for Hz, or else 1."""
    if (column := found.columns.get("high")) is None or unit_of(table.heading(column)):
        return 1
    number = table.number_reader(column, in_hertz=True)
    if 0 < max((number(0, text) or 0 for text in sample_of(table, column)), default=0) < _LOWEST_IN_HZ:
        found.warnings.append(
            "its frequencies have no unit and are all under 250, so they were taken for kHz"
        )
        return 1000
    return 1


def _mention_minutes(table: Table, found: MarkFile) -> None:
    """Say how a start such as ``5:30`` is taken, unless its heading does."""
    if (column := found.columns.get("start")) is not None and not unit_of(table.heading(column)):
        starts = (text for text in first_cells(table, column) if text.count(":") == 1)
        if example := next((text for text in starts if as_number(text.replace(":", ""))), None):
            found.warnings.append(f"times such as {example!r} were read as minutes and seconds")
