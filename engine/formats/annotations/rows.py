"""Reading the rows of any timed table, once its columns are known."""

from collections.abc import Iterator
from itertools import islice

from ...core.annotation import Verdict
from ...core.errors import InputError
from ...core.species import tidy_name
from ..labels.kaleidoscope import file_namer
from ..labels.label_rows import NOT_CHECKED
from ..tables.table import Table, as_number
from .cells import checked_band, checked_span, frequency_reader, time_reader, unit_of
from .mark import Mark, MarkFile, unqualified

_VERDICTS = {
    **dict.fromkeys(("yes", "y", "1", "true", "verified", "confirmed"), Verdict.YES),
    **dict.fromkeys(("no", "n", "0", "false", "rejected"), Verdict.NO),
    **dict.fromkeys(("unsure", "u", "?", "maybe"), Verdict.UNSURE),
    **dict.fromkeys(("", "unverified", "na"), None),
}
_LOWEST_IN_HZ = 250
_SAMPLED_ROWS = 2000


def table_marks(table: Table, found: MarkFile) -> Iterator[tuple[Mark, list[str]]]:
    """Each row's mark with its cells. ``found`` gives the columns, and takes the warnings."""
    path, at = table.path, found.columns
    _drop_false_confidence(table, found)
    start, end, duration = (
        time_reader(table, at.get(role), f"the {role}") for role in ("start", "end", "duration")
    )
    low, high = (frequency_reader(table, at.get(role), f"the {role} frequency") for role in ("low", "high"))
    name = file_namer(table, at["file"]) if "file" in at else None
    label, confidence, verdict, detector, note, rule, concept = (
        at.get(role, -1) for role in ("label", "confidence", "verdict", "detector", "note", "rule", "concept")
    )
    hz, width = _hertz_per_unit(table, found), max(at.values()) + 1
    percent = confidence >= 0 and "%" in table.heading(confidence)
    for row, cells in table.body(width):
        if table.header:
            table.check_width(row, cells)
        cells = [*cells, ""]  # What a role with no column reads.
        start_s = start(row, cells) if "start" in at else 0.0
        end_s, length_s = end(row, cells), duration(row, cells)
        file = name(cells) if name else None
        if file == "":
            raise InputError(path, "has no file name", row=row)
        if file and start_s is None and end_s is None and length_s is None and not cells[label]:
            found.quiet.append((row, file))
            continue
        if length_s is not None and start_s is not None:
            end_s = round(start_s + length_s, 9)
        if (word := cells[verdict].casefold()) not in _VERDICTS:
            raise InputError(
                path, f"the verdict should be yes, no or unsure, not {cells[verdict]!r}", row=row
            )
        if "\n" in cells[label]:
            raise InputError(path, "a stray quotation mark joins it to the next row", row=row)
        low_hz, high_hz = low(row, cells), high(row, cells)
        text, said = unqualified(cells[label], _VERDICTS[word])
        score = _confidence(table, row, cells[confidence], percent)
        mark = Mark(
            row,
            file,
            *checked_span(path, row, start_s, end_s),
            *checked_band(path, row, low_hz and hz * low_hz, high_hz and hz * high_hz),
            text,
            score,
            cells[detector] or found.detector or ("" if score is None else "detector"),
            said,
            cells[note] and tidy_name(cells[note]),
            cells[rule],
            cells[concept],
        )
        yield mark, cells


def _confidence(table: Table, row: int, text: str, percent: bool) -> float | None:
    if not text or text.casefold() in NOT_CHECKED:
        return None
    value = table.number(row, text.removesuffix("%").strip(), "the confidence")
    value = round(value / 100, 12) if percent or text.endswith("%") else value
    if not 0 <= value <= 1:
        raise InputError(table.path, f"the confidence should be from 0 to 1, not {text}", row=row)
    return value


def _sample(table: Table, column: int) -> list[str]:
    return [cells[column] for _, cells in islice(table.body(column + 1), _SAMPLED_ROWS) if cells[column]]


def _drop_false_confidence(table: Table, found: MarkFile) -> None:
    """People grade their own marks in words, or from 1 to 5. That does not make them a detector's."""
    if (column := found.columns.get("confidence")) is None or found.detector or "confidence" in table.picks:
        return
    given = (text for text in _sample(table, column) if text.casefold() not in NOT_CHECKED)
    values = [as_number(text) for text in given if not text.endswith("%")]
    if "%" not in table.heading(column) and any(value is None or not 0 <= value <= 1 for value in values):
        del found.columns["confidence"]
        found.warnings.append(
            f"{table.heading(column)!r} is not from 0 to 1, so it was not used, and the rows count as a "
            "person's; if they are not, import them as detections"
        )


def _hertz_per_unit(table: Table, found: MarkFile) -> float:
    if (column := found.columns.get("high")) is None or unit_of(table.heading(column)):
        return 1.0
    read = frequency_reader(table, column, "the high frequency")
    rows = islice(table.body(column + 1), _SAMPLED_ROWS)
    sample = (read(row, cells) for row, cells in rows if as_number(cells[column]))
    if 0 < max(filter(None, sample), default=0) < _LOWEST_IN_HZ:
        found.warnings.append(
            "its frequencies have no unit and are all under 250, so they were taken for kHz"
        )
        return 1000.0
    return 1.0
