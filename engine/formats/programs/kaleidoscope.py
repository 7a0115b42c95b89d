"""Kaleidoscope's cluster.csv and id.csv. Its meta.csv is a label table, unless the user says otherwise."""

from collections.abc import Iterable, Iterator

from ...core.annotation import Verdict
from ...runtime.phrases import counted
from ..annotations.columns import role_columns
from ..annotations.headings import OFFSET_HEADINGS
from ..annotations.mark import MarkFile, split_verdict
from ..annotations.rows import MarkRow, mark_rows, read_marks
from ..labels.kaleidoscope import NOISE, UNNAMED, is_kaleidoscope
from ..labels.label_rows import split_list
from ..tables.cell_kinds import MISSING
from ..tables.table import Table
from .program import Program

_NAME = "Kaleidoscope"
_BLANKS = MISSING - {"?"}
"""What R and pandas write for an empty cell."""


def _read(table: Table) -> MarkFile:
    columns = role_columns(table, start=OFFSET_HEADINGS, label=("top1match", "autoid"))
    found = MarkFile("kaleidoscope", detector=_NAME, columns=columns)
    # Kaleidoscope heads its own dozens of columns in capitals, or with symbols such as Fmean.
    own = [key for key, text in zip(table.keys, table.header, strict=True) if text.isupper() or len(key) < 6]
    return read_marks(table, found, _identified(table, found, mark_rows(table, found)), own)


def _identified(table: Table, found: MarkFile, rows: Iterable[MarkRow]) -> Iterator[MarkRow]:
    """Yield each row as a detection, or as a person's annotation for each name in its MANUAL ID.

    A MANUAL ID of noise rejects the species that was matched. Noise that matched none is no detection.
    """
    manual_column = table.column(["manualid"])
    noise = 0
    for mark, cells in rows:
        automatic = mark.label.rstrip("* ")
        is_noise = automatic.casefold() in NOISE
        matched = "" if is_noise or automatic.casefold() in UNNAMED else automatic
        manual = "" if manual_column is None else cells[manual_column]
        manual_ids = [] if manual.casefold() in _BLANKS else split_list(manual, commas=True)
        if (is_noise or (manual_ids and not matched)) and all(
            name.casefold() in NOISE for name in manual_ids
        ):
            noise += 1
            found.empty_recordings += [(mark.row, mark.file)] if mark.file else []
            continue
        if not manual_ids:
            yield mark._replace(label=matched), cells
        for name in manual_ids:
            label, verdict = (matched, Verdict.NO) if name.casefold() in NOISE else split_verdict(name)
            yield mark._replace(label=label, verdict=verdict, detector="", confidence=None), cells
    if noise:
        found.warnings.append(f"{counted(noise, 'row')} marked as noise gave no detection")


KALEIDOSCOPE = Program(
    _NAME,
    tuple(f"infile offset duration {key}" for key in ("top1match", "fmin", "outfilefs", "confidence")),
    _read,
    is_kaleidoscope,
)
