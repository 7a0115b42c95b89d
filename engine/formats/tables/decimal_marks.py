"""Settling whether the comma in ``1,250`` marks thousands or decimals, by a table's other numbers."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from .numbers import as_number, decimal_marks, is_ambiguous
from .rows import Row
from .sheets import Sheet

NumberReader = Callable[[int, str], float | None]
"""A function from a row's number and one of its cells to the number in that, or None."""


class DecimalMarks:
    """The decimal marks in a sheet's rows, after the first ``skipped``."""

    def __init__(self, path: Path, sheet: Sheet, skipped: int) -> None:
        self._path, self._sheet, self._skipped = path, sheet, skipped

    def reader(self, column: int, *, in_hertz: bool) -> NumberReader:
        """Return a reader of one column's numbers.

        Whether ``1,250`` is one and a quarter is settled by the column's other numbers, then by the table's,
        and then by a separator of semicolons, which goes with decimal commas. Otherwise its row is refused,
        unless the column is ``in_hertz``, where no band is that low. ``1.250`` is one and a quarter unless
        the first rows have decimal commas.
        """

        def shown_by(rows: Iterable[Row], others: Callable[[], set[str]]) -> str:
            cells = (row[column] for _, row in islice(rows, self._skipped, None) if column < len(row))
            marks = decimal_marks(cells) or others()
            return min(marks) if len(marks) == 1 else ""

        first_mark = shown_by(self._sheet.head, lambda: self._first_marks)

        @cache
        def decimal_mark() -> str:
            mark = first_mark or shown_by(self._sheet, lambda: self._all_marks)
            return mark or ("." if in_hertz else "," if self._sheet.separator == ";" else "")

        def read(row: int, text: str) -> float | None:
            if "," in text and is_ambiguous(text):
                if not decimal_mark():
                    raise InputError(
                        self._path,
                        f"the comma in {text!r} could mark thousands or decimals, and no other number shows "
                        f"which; write it as {text.replace(',', '')} or {text.replace(',', '.')}",
                        row=row,
                    )
                return as_number(text if decimal_mark() == "," else text.replace(",", ""))
            if first_mark == "," and is_ambiguous(text):
                return as_number(text.replace(".", ""))
            return as_number(text)

        return read

    @cached_property
    def _first_marks(self) -> set[str]:
        return self._marks_in(self._sheet.head)

    @cached_property
    def _all_marks(self) -> set[str]:
        return self._marks_in(self._sheet)

    def _marks_in(self, rows: Iterable[Row]) -> set[str]:
        return decimal_marks(cell for _, cells in islice(rows, self._skipped, None) for cell in cells)
