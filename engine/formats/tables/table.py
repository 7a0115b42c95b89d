"""A table of text cells: finding its columns by their headings, and going through its rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...core.errors import PICK_COLUMNS, InputError
from ...runtime.phrases import counted, first_few
from .asides import ASIDE_INITIALS, TOTAL, Asides
from .cell_kinds import Kind, is_media_name, kind_of_column
from .decimal_marks import DecimalMarks, NumberReader
from .numbers import as_number
from .rows import Row, trimmed
from .sheets import Sheet

FILE_HEADINGS = (
    *("file", "filename", "filepath", "path", "audiofile", "soundfile", "wavfile", "infile", "files"),
    *("soundfiles", "audiofilename", "beginpath", "beginfile", "fname"),
    *("recording", "recordingname", "recordingid", "clip", "audio", "bag", "bagid"),
    *("image", "imagefile", "imagename", "imageid", "imagepath"),
)
"""The heading keys of a column of file names, best first."""
ROLES = ("file", "label", "start", "end", "duration", "low", "high", "confidence")
"""The roles that a user may pick a column for. A role is what a column holds."""
ColumnPicks = Mapping[str, str]
"""By role: the heading of the column that the user has picked, or its number from 1, or empty for none."""


class AmbiguousTable(InputError):
    """An error for a table that could be read if the user picked its columns."""

    cure = PICK_COLUMNS


def heading_key(heading: str) -> str:
    """Return the form in which headings are compared: only their letters and digits, in lower case.

    ``File name``, ``file_name`` and ``FILENAME`` have one key. A unit in brackets is dropped.
    """
    return re.sub(r"\([^()]*\)|\[(?:m?s|sec|k?hz)\]|[\W_]", "", folded(heading))


def folded(heading: str) -> str:
    """Return a heading in lower case, with East Asian full-width characters as plain ones."""
    return unicodedata.normalize("NFKC", heading).casefold()


@dataclass(frozen=True)
class Table:
    """One sheet of a file, with its header and the user's picks of columns.

    Columns are counted from 0. Rows have the numbers that an editor shows, for use in messages.
    """

    path: Path
    sheet: Sheet
    header: list[str]
    """Empty if the table starts straight away with its rows."""
    skipped: int
    """How many of the sheet's rows come before the first of the table's."""
    picks: ColumnPicks = field(default_factory=dict)
    passed_over: dict[int, str] = field(default_factory=dict, compare=False)
    """By number, the rows under the header that were found to be no data, and what each was taken for."""

    @classmethod
    def under_header(cls, path: Path, sheet: Sheet, index: int, picks: ColumnPicks | None = None) -> "Table":
        """Return the table whose header is ``sheet.head[index]``."""
        _, cells = sheet.head[index]
        return cls(path, sheet, header=trimmed(cells), skipped=index + 1, picks=picks or {})

    @classmethod
    def without_header(
        cls, path: Path, sheet: Sheet, index: int, picks: ColumnPicks | None = None
    ) -> "Table":
        """Return the table that has no header, and whose first row is ``sheet.head[index]``."""
        return cls(path, sheet, header=[], skipped=index, picks=picks or {})

    @property
    def rows(self) -> Iterator[Row]:
        """All the rows under the header, as they stand in the file."""
        return islice(self.sheet, self.skipped, None)

    @property
    def head(self) -> list[Row]:
        """The first rows under the header: enough to tell the layout by."""
        return self.sheet.head[self.skipped :]

    @cached_property
    def keys(self) -> list[str]:
        """The `heading_key` of each column."""
        return [heading_key(heading) for heading in self.header]

    @cached_property
    def file_column(self) -> int:
        """The column of file names: by the user's pick, by its heading or by its cells, and else the first.

        A heading such as ``recording id`` over numbers gives way to a column that plainly names recordings.
        """
        column = self.role("file", FILE_HEADINGS, repeats=True)
        is_id = column is not None and self.keys[column : column + 1] in (["recordingid"], ["imageid"])
        is_open = column is None or (is_id and column not in self.media_columns)
        if is_open and "file" not in self.picks and len(self.media_columns) == 1:
            return self.media_columns[0]
        return column or 0

    @property
    def files_are_headed(self) -> bool:
        """Whether the column of file names was picked or has a known heading, and so is no guess."""
        return "file" in self.picks or heading_key(self.heading(self.file_column)) in FILE_HEADINGS

    @cached_property
    def media_columns(self) -> list[int]:
        """The columns under the header in which most of the first rows name a recording or an image."""
        counts = Counter(
            column
            for _, cells in self.head
            for column, cell in enumerate(cells[: len(self.header)])
            if is_media_name(cell)
        )
        return sorted(column for column, count in counts.items() if 2 * count >= len(self.head))

    def column(self, keys: Sequence[str], *, repeats: bool = False) -> int | None:
        """Return the column under the first of ``keys`` that the header has, or None.

        A heading that appears twice is refused, unless ``repeats`` allows the first to be taken.
        """
        for key in keys:
            if self.keys.count(key) > 1 and not repeats:
                heading = self.header[self.keys.index(key)]
                raise AmbiguousTable(self.path, f"has more than one column called {heading!r}")
            if key in self.keys:
                return self.keys.index(key)
        return None

    def role(self, role: str, keys: Sequence[str], *, repeats: bool = False) -> int | None:
        """Return the column that was picked for a role, or else the one under the first of ``keys``.

        A column that was picked for another role is not taken by its heading.
        """
        if role in self.picks:
            return self.picked(role)
        found = self.column(keys, repeats=repeats)
        return None if found in map(self.picked, self.picks) else found

    def picked(self, role: str) -> int | None:
        """Return the column that the user picked for a role, or None. A pick that fits none is refused."""
        if not (pick := self.picks.get(role)):
            return None
        if pick in self.header:
            return self.header.index(pick)
        if pick.isdecimal() and 1 <= int(pick) <= max(len(cells) for _, cells in self.sheet.head):
            return int(pick) - 1
        if (column := self.column([heading_key(pick)])) is None:
            raise InputError(
                self.path, f"has no column {pick!r}; it has: {first_few(self.header, 30) or 'no header'}"
            )
        return column

    def heading(self, column: int) -> str:
        """Return what to call a column: its heading, or its number if it lies beyond the header."""
        return self.header[column] if column < len(self.header) else f"column {column + 1}"

    def other_headings(self, used: Collection[int | None]) -> list[str]:
        """Return what to call each column that is not among ``used``, and has a heading or any cells."""
        return [
            heading or f"column {column + 1}"
            for column, heading in enumerate(self.header)
            if column not in used and (heading or self.kind(column) != "empty")
        ]

    def require(self, keys: Sequence[str]) -> int:
        """Return the column under the first of ``keys`` that the header has, or refuse the table."""
        column = self.column(keys)
        if column is None:
            raise InputError(self.path, f"has no column called {keys[0]!r}")
        return column

    def kind(self, column: int) -> Kind:
        """Return what a column holds, going by the first rows."""
        return kind_of_column(cells[column] for _, cells in self.head if column < len(cells))

    def body(self, width: int = 0, *, padded: bool = True) -> Iterator[Row]:
        """Yield the rows of data, each ``padded`` to the header's width and to at least ``width`` cells.

        Totals, comments, ruled lines and repeats of the header are left out, and counted in `notices`.
        """
        header = self.header
        first_heading = header[0] if header else None
        width = max(width, len(header)) if padded else 0
        for row, cells in self.rows:
            if len(cells) < width:
                cells = cells + [""] * (width - len(cells))
            first = cells[0] or next(filter(None, cells))
            if cells[0] == first_heading and cells[: len(header)] == header:
                self.passed_over[row] = "repeated header"
            elif first[0] in ASIDE_INITIALS and (aside := self._asides.kind(cells, first)):
                self.passed_over[row] = aside
            else:
                yield row, cells

    def records(self) -> Iterator[tuple[int, str, list[str]]]:
        """Yield (row number, file name, cells) for each row of data. A row with no file name is refused."""
        file_column = self.file_column
        for row, cells in self.body(file_column + 1):
            file = cells[file_column]
            if not file and not any(map(TOTAL.fullmatch, cells)):
                raise InputError(self.path, "has no file name", row=row)
            if not file or (TOTAL.fullmatch(file) and self._asides.kind(cells, file)):
                self.passed_over[row] = "total"
                continue
            if "\n" in "".join(cells) and any(map(holds_another_row, cells)):
                raise InputError(self.path, "a stray quotation mark joins it to the next row", row=row)
            yield row, file, cells

    def notices(self) -> list[str]:
        """Say which rows and worksheets were passed over. It is complete once the rows have been read."""
        above = self.sheet.head[: self.skipped - bool(self.header)]
        titles = {row: "comment" if cells[0].startswith("#") else "title" for row, cells in above}
        passed_over = titles | self.passed_over
        notices = []
        if passed_over:
            kinds = Counter(passed_over.values())
            rows = [str(row) for row in sorted(passed_over)]
            notices.append(
                f"{counted(len(rows), 'row')} skipped, as "
                f"{', '.join(counted(count, kind) for kind, count in kinds.items())}: "
                f"{'row' if len(rows) == 1 else 'rows'} {first_few(rows)}"
            )
        if others := self.sheet.other_worksheets:
            notices.append(
                f"only the worksheet {self.sheet.name!r} was read; "
                f"{counted(len(others), 'other')} skipped: {first_few(others)}"
            )
        return notices

    @cached_property
    def _asides(self) -> Asides:
        # A cycle through self would hold the text in memory.
        sheet, skipped, header = self.sheet, self.skipped, self.header
        return Asides(lambda: (row for row in islice(sheet, skipped, None) if trimmed(row[1]) != header))

    def check_width(self, row: int, cells: list[str]) -> None:
        """Refuse a row that has a filled cell beyond the last heading."""
        if len(cells) > len(self.header) and any(cells[len(self.header) :]):
            raise InputError(self.path, "has more cells than the header", row=row)

    def number(self, row: int, text: str, what: str) -> float:
        """Return the number in a cell, or refuse its row, calling the cell ``what``."""
        if (value := as_number(text)) is None:
            raise InputError(self.path, f"{what} should be a number, not {text!r}", row=row)
        return value

    def number_reader(self, column: int, *, in_hertz: bool = False) -> NumberReader:
        """Return a reader of one column's numbers, which settles ``1,250`` as `DecimalMarks` does."""
        return self._decimal_marks.reader(column, in_hertz=in_hertz)

    @cached_property
    def _decimal_marks(self) -> DecimalMarks:
        return DecimalMarks(self.path, self.sheet, self.skipped)


def holds_another_row(cell: str) -> bool:
    """Return whether a cell runs over several lines and takes in a file name, as an open quote makes it."""
    return "\n" in cell and any(map(is_media_name, re.split(r"[\n,;\t]", cell)[1:]))
