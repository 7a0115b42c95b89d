"""A table with one column of file names, found under any title rows."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES
from .sheets import Row, readings

FILE_HEADINGS = (
    *("file", "filename", "filepath", "path", "audiofile", "soundfile", "wavfile", "infile", "files"),
    *("recording", "recordingname", "recordingid", "clip", "audio", "bag", "bagid"),
    *("image", "imagefile", "imagename", "imageid", "imagepath"),
)
DEEPEST_HEADER = 30
TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\W*", re.IGNORECASE)


def heading_key(heading: str) -> str:
    """``File name``, ``file_name`` and ``FILENAME`` are one heading. A unit in brackets is dropped."""
    return re.sub(r"\(.*?\)|[\W_]", "", heading).casefold()


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    """Empty if the table starts straight away with file names."""
    rows: list[Row]
    file_column: int

    def column(self, keys: Sequence[str]) -> int | None:
        """The column under the first of ``keys`` that the header has."""
        found = [heading_key(heading) for heading in self.header]
        for key in keys:
            if found.count(key) > 1:
                raise InputError(
                    self.path, f"has more than one column called {self.header[found.index(key)]!r}"
                )
            if key in found:
                return found.index(key)
        return None

    def require(self, keys: Sequence[str]) -> int:
        column = self.column(keys)
        if column is None:
            raise InputError(self.path, f"has no column called {keys[0]!r}")
        return column

    def records(self) -> Iterator[tuple[int, str, list[str]]]:
        """(row number, file name, cells), padded to the header's width. Totals and comments are left out."""
        for number, cells in self.rows:
            cells = cells + [""] * (len(self.header) - len(cells))
            name, first = cells[self.file_column], next(filter(None, cells))
            remark = TOTAL.fullmatch(first) or first.startswith("#")
            if cells[: len(self.header)] == self.header != [] or (remark and not is_media_name(name)):
                continue
            if not name:
                raise InputError(self.path, "has no file name", row=number)
            if any(
                "\n" in cell and any(map(is_media_name, re.split(r"[\n,;\t]", cell)[1:])) for cell in cells
            ):
                raise InputError(self.path, "a stray quotation mark joins it to the next row", row=number)
            yield number, name, cells

    def check_width(self, row: int, cells: list[str]) -> None:
        if any(cells[len(self.header) :]):
            raise InputError(self.path, "has more cells than the header", row=row)

    def number(self, row: int, text: str, what: str) -> float:
        """Read a number that has a decimal point or a decimal comma."""
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(self.path, f"{what} should be a number, not {text!r}", row=row)
        return value


def read_table(path: Path) -> Table:
    """Take the separator, or the worksheet, under which a header with a file column appears."""
    attempts = list(readings(path))
    found = [rows for rows in attempts if not isinstance(rows, InputError)]
    tables = [table for rows in found if (table := _under_header(path, rows))]
    if len(tables) > 1 and path.suffix.lower().startswith(".xls"):
        raise InputError(
            path, "has several worksheets that list files; save the one that you want on its own"
        )
    if tables:
        return max(tables, key=lambda table: len(table.header))
    # With no header, the separator is whichever one follows the first file name.
    for rows in found:
        if rows and is_media_name(rows[0][1][0]) and any(len(cells) > 1 for _, cells in rows):
            return Table(path, [], rows, 0)
    for error in attempts:
        if isinstance(error, InputError):
            raise error
    raise InputError(path, "needs a header row with a column called 'file' and at least one more column")


def is_media_name(text: str) -> bool:
    return is_audio_name(text) or text.strip().lower().endswith(IMAGE_SUFFIXES)


def is_audio_name(text: str) -> bool:
    return text.strip().lower().endswith(AUDIO_SUFFIXES)


def _under_header(path: Path, rows: list[Row]) -> Table | None:
    for index, (_, cells) in enumerate(rows[:DEEPEST_HEADER]):
        keys = [heading_key(cell) for cell in cells]
        column = next((keys.index(key) for key in FILE_HEADINGS if key in keys), None)
        if column is None or sum(map(bool, cells)) < 2 or any(map(is_media_name, cells)):
            continue
        if not cells[column].endswith(":"):  # That would be a title, such as "File:,survey.xlsx".
            header = cells[: max(at for at, cell in enumerate(cells) if cell) + 1]
            return Table(path, header, rows[index + 1 :], column)
    return None
