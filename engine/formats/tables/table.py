"""A table under a header, which may itself be under title rows."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from ...media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES
from ...runtime.phrases import some
from .sheets import Row, Sheet, read_sheets

FILE_HEADINGS = (
    *("file", "filename", "filepath", "path", "audiofile", "soundfile", "wavfile", "infile", "files"),
    *("soundfiles", "audiofilename", "beginpath", "beginfile", "fname"),
    *("recording", "recordingname", "recordingid", "clip", "audio", "bag", "bagid"),
    *("image", "imagefile", "imagename", "imageid", "imagepath"),
)
ROLES = ("file", "label", "start", "end", "duration", "low", "high", "confidence")
DEEPEST_HEADER = 30
TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)
Picks = Mapping[str, str]
"""By role: the heading of the column that the user has picked, or its number from 1, or empty for none."""


class AmbiguousTable(InputError):
    """Picking the columns would settle it."""

    def __str__(self) -> str:
        return f"{super().__str__()}. Pick the columns in the app, or with --column"


def heading_key(heading: str) -> str:
    """``File name``, ``file_name`` and ``FILENAME`` are one heading. A unit in brackets is dropped."""
    return re.sub(r"\([^()]*\)|\[(?:m?s|sec|k?hz)\]|[\W_]", "", folded(heading))


def folded(heading: str) -> str:
    """In lower case, with the full-width letters and brackets of East Asian keyboards as plain ones."""
    return unicodedata.normalize("NFKC", heading).casefold()


@dataclass(frozen=True)
class Table:
    path: Path
    sheet: Sheet
    header: list[str]
    """Empty if the table starts straight away with its rows."""
    skipped: int
    """How many of the sheet's rows come before the first of the table's."""
    picks: Picks = field(default_factory=dict)

    @property
    def rows(self) -> Iterator[Row]:
        return islice(self.sheet, self.skipped, None)

    @property
    def head(self) -> list[Row]:
        return self.sheet.head[self.skipped :]

    @cached_property
    def keys(self) -> list[str]:
        return [heading_key(heading) for heading in self.header]

    @cached_property
    def file_column(self) -> int:
        return self.role("file", FILE_HEADINGS, repeats=True) or 0

    def column(self, keys: Sequence[str], *, repeats: bool = False) -> int | None:
        """The column under the first of ``keys`` that the header has."""
        for key in keys:
            if self.keys.count(key) > 1 and not repeats:
                heading = self.header[self.keys.index(key)]
                raise AmbiguousTable(self.path, f"has more than one column called {heading!r}")
            if key in self.keys:
                return self.keys.index(key)
        return None

    def role(self, role: str, keys: Sequence[str], *, repeats: bool = False) -> int | None:
        """The column that was picked for a role, or else the one that is headed like it."""
        if role in self.picks:
            return self.picked(role)
        found = self.column(keys, repeats=repeats)
        return None if found in map(self.picked, self.picks) else found

    def picked(self, role: str) -> int | None:
        if not (pick := self.picks.get(role)):
            return None
        if pick in self.header:
            return self.header.index(pick)
        if pick.isdecimal() and 1 <= int(pick) <= max(len(cells) for _, cells in self.sheet.head):
            return int(pick) - 1
        if (column := self.column([heading_key(pick)])) is None:
            raise InputError(
                self.path, f"has no column {pick!r}; it has: {some(self.header, 30) or 'no header'}"
            )
        return column

    def heading(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else f"column {column + 1}"

    def require(self, keys: Sequence[str]) -> int:
        column = self.column(keys)
        if column is None:
            raise InputError(self.path, f"has no column called {keys[0]!r}")
        return column

    def body(self, width: int = 0) -> Iterator[Row]:
        """The rows, padded to the header's width. Totals, comments and repeats of the header are left out."""
        header, width = self.header, max(width, len(self.header))
        for number, cells in self.rows:
            if len(cells) < width:
                cells = cells + [""] * (width - len(cells))
            first = cells[0] or next(filter(None, cells))
            if first[0] in "#tTsSgG" and (first[0] == "#" or TOTAL.fullmatch(first)):
                if not any(map(is_media_name, cells)):
                    continue
            elif first[0] in "-=_`" and not any(character.isalnum() for character in "".join(cells)):
                continue
            if not (header and cells[0] == header[0] and cells[: len(header)] == header):
                yield number, cells

    def records(self) -> Iterator[tuple[int, str, list[str]]]:
        """(row number, file name, cells)."""
        file_column = self.file_column
        for number, cells in self.body(file_column + 1):
            if not cells[file_column] or TOTAL.fullmatch(cells[file_column]):
                if any(map(TOTAL.fullmatch, cells)):
                    continue
                raise InputError(self.path, "has no file name", row=number)
            if "\n" in "".join(cells) and any(
                "\n" in cell and any(map(is_media_name, re.split(r"[\n,;\t]", cell)[1:])) for cell in cells
            ):
                raise InputError(self.path, "a stray quotation mark joins it to the next row", row=number)
            yield number, cells[file_column], cells

    def check_width(self, row: int, cells: list[str]) -> None:
        if len(cells) > len(self.header) and any(cells[len(self.header) :]):
            raise InputError(self.path, "has more cells than the header", row=row)

    def number(self, row: int, text: str, what: str) -> float:
        if (value := as_number(text)) is None:
            raise InputError(self.path, f"{what} should be a number, not {text!r}", row=row)
        return value


def as_number(text: str) -> float | None:
    """With a decimal point or a decimal comma, and perhaps with its thousands set off."""
    try:
        value = float(text)
    except ValueError:
        if grouped := re.fullmatch(
            r"(-?\d{1,3})((?:([,. '’\u202f])\d{3})(?:\3\d{3})*)(?:(?!\3)[.,](\d+))?", text
        ):
            whole, thousands, mark, fraction = grouped.groups()
            if fraction or mark not in ".," or len(thousands) > 4:
                return float(f"{whole}{thousands.replace(mark, '')}.{fraction or 0}")
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            return None
    return value if math.isfinite(value) and "_" not in text else None


def is_media_name(text: str) -> bool:
    return text.strip().lower().endswith(AUDIO_SUFFIXES + IMAGE_SUFFIXES)


def is_audio_name(text: str) -> bool:
    return text.strip().lower().endswith(AUDIO_SUFFIXES)


def find_table(
    path: Path, sheets: Sequence[Sheet], is_header: Callable[[list[str]], object], picks: Picks | None = None
) -> Table | None:
    """Take the separator, or the worksheet, under which a header appears. ``is_header`` is given its keys."""
    tables = []
    for sheet in sheets:
        for index, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            # A heading that ends in a colon would be a title, such as "File:,survey.xlsx".
            keys = ["" if cell.endswith(":") else heading_key(cell) for cell in cells]
            if sum(map(bool, cells)) > 1 and is_header(keys) and not any(map(is_media_name, cells)):
                tables.append(Table(path, sheet, trimmed(cells), index + 1, picks or {}))
                break
    if len(tables) > 1 and not tables[0].sheet.separator:
        raise InputError(
            path, "has several worksheets that could be meant; save the one that you want on its own"
        )
    return max(tables, key=lambda table: len(table.header), default=None)


def any_table(path: Path, sheets: Sequence[Sheet], picks: Picks | None = None) -> Table:
    """For the user to pick columns from: the reading with the most, from its first full row on."""

    def width(sheet: Sheet) -> int:
        widths = sorted(len(trimmed(cells)) for _, cells in sheet.head)
        return widths[len(widths) // 2] if widths else 0

    # Any of the others is more likely to be a separator than a comma is, which may be a decimal one.
    sheet = max(sheets, key=lambda its: (width(its) > 1, its.separator == "\t", width(its)), default=None)
    if sheet is None or not sheet.head:
        raise (sheet and sheet.error) or InputError(path, "is empty")
    at = next(at for at, (_, cells) in enumerate(sheet.head) if len(trimmed(cells)) >= width(sheet))
    cells = sheet.head[at][1]
    if any(is_media_name(cell) or as_number(cell) is not None for cell in cells):
        return Table(path, sheet, [], at, picks or {})
    return Table(path, sheet, trimmed(cells), at + 1, picks or {})


def read_table(path: Path, picks: Picks | None = None, sheets: Sequence[Sheet] | None = None) -> Table:
    """A table with one column of file names."""
    sheets = read_sheets(path) if sheets is None else sheets
    if table := find_table(path, sheets, lambda keys: set(keys) & set(FILE_HEADINGS), picks):
        return table
    if picks and picks.get("file"):
        return any_table(path, sheets, picks)
    # With no header, the separator is whichever one follows the first file name.
    for sheet in sheets:
        if (
            sheet.head
            and is_media_name(sheet.head[0][1][0])
            and any(len(cells) > 1 for _, cells in sheet.head)
        ):
            return Table(path, sheet, [], 0, picks or {})
    raise next((sheet.error for sheet in sheets if sheet.error), None) or AmbiguousTable(
        path, "needs a header row with a column called 'file' and at least one more column"
    )


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max(at for at, cell in enumerate(cells) if cell) + 1]
