"""The rows among a table's data that are no data: comments, totals and ruled lines."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice

from .cell_kinds import Kind, is_media_name, kind_of_cell
from .numbers import as_number
from .rows import Row, count_filled

TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)
"""The title of a row of totals."""
ASIDE_INITIALS = frozenset("#tTsSgG-=_`")
"""The characters that an aside can start with. Few rows do, so the rest are spared the full test."""
_PROSE = re.compile(r"##|#(?!\d)\S* ")
_COUNT = re.compile(r"\d+ [a-z]+s")
"""A cell such as ``25 species``."""
_SAMPLED_ROWS = 200


class Asides:
    """Tells an aside from a row of data that merely starts like one, by comparing it with the other rows."""

    def __init__(self, rows: Callable[[], Iterable[Row]]) -> None:
        self._rows = rows

    def kind(self, cells: list[str], title: str) -> str | None:
        """Return ``comment``, ``total`` or ``ruled line``, or None for data. ``title`` is among ``cells``."""
        if title[0] == "#":
            return "comment" if self._is_comment(cells, cells.index(title)) else None
        if TOTAL.fullmatch(title):
            return "total" if self._is_total(cells, cells.index(title)) else None
        return "ruled line" if title[0] in "-=_`" and not any(map(str.isalnum, "".join(cells))) else None

    def _is_comment(self, cells: list[str], at: int) -> bool:
        is_prose = _PROSE.match(cells[at]) is not None
        if any(map(is_media_name, cells)):
            return cells[at].startswith("# ") and count_filled(cells) == 1
        if "numbers" in self._usual.get(at, ()) and kind_of_cell(cells[at].lstrip("# ")) == "numbers":
            return True  # A row that has been commented out.
        like, unlike = self._compare(cells, at)
        if is_prose:  # Its words may have commas between them.
            return unlike > 0 or set(like) <= {"text"}
        return not like or unlike > len(like)

    def _is_total(self, cells: list[str], at: int) -> bool:
        if any(map(is_media_name, cells)):
            return False
        like, unlike = self._compare(cells, at)
        if unlike or not like or any(map(_COUNT.fullmatch, cells)):
            return True
        if set(like) != {"numbers"}:
            return False
        numbers = {column: value for column, value in enumerate(map(as_number, cells)) if value is not None}
        return "text" not in self._usual.get(at, {"text"}) or (
            bool(numbers)
            and all(
                math.isclose(value, self._sums[column], rel_tol=5e-3) for column, value in numbers.items()
            )
        )

    def _compare(self, cells: list[str], at: int) -> tuple[list[Kind], int]:
        """Return the kinds of a row's other filled cells that suit their columns, and how many do not."""
        like, unlike = [], 0
        for column, kind in enumerate(map(kind_of_cell, cells)):
            usual = self._usual.get(column, {"empty"}) if self._usual else {kind}
            if column == at or usual == {"empty"}:
                continue
            if kind not in usual:
                unlike += 1
            elif kind != "empty":
                like.append(kind)
        return like, unlike

    def _plain_rows(self) -> Iterable[list[str]]:
        """Yield the rows that nothing marks as an aside."""
        for _, cells in self._rows():
            first = next(filter(None, cells))
            is_ruled = not any(map(str.isalnum, "".join(cells)))
            if not (first[0] == "#" or is_ruled or any(map(TOTAL.fullmatch, cells))):
                yield cells

    @cached_property
    def _usual(self) -> dict[int, set[Kind]]:
        """The kinds of cell that each column has in the first plain rows."""
        rows = list(islice(self._plain_rows(), _SAMPLED_ROWS))
        return {
            column: {kind_of_cell(cells[column]) if column < len(cells) else "empty" for cells in rows}
            for column in range(max(map(len, rows), default=0))
        }

    @cached_property
    def _sums(self) -> dict[int, float]:
        """The sum of each column's numbers in the plain rows."""
        sums: dict[int, float] = defaultdict(float)
        for cells in self._plain_rows():
            for column, cell in enumerate(cells):
                sums[column] += as_number(cell) or 0
        return sums
