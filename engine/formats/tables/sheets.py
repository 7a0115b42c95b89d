"""From a CSV, TSV or XLSX file to rows of text, whatever its separator or line ends."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from ...runtime import limits
from .text import ZIP_SIGNATURE, decode, read_bytes

Row = tuple[int, list[str]]
"""A row's number as an editor shows it, and its trimmed cells."""

_SEPARATORS = ",\t;|"
_HEAD_ROWS = 200
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ESCAPED_FORMULA = re.compile(r"'[=+\-@]")
_CSV_FIELD_LIMIT = 1 << 24  # A Raven contour can outgrow the default.


class Sheet:
    """One way to read a file: under one separator, or as one worksheet. Empty rows are left out."""

    def __init__(self, rows: Callable[[], Iterator[Row]], separator: str = "") -> None:
        self._rows = rows
        self.separator = separator
        """Empty for a worksheet."""
        self.error: InputError | None = None
        """The fault that cut `head` short, if any. It is known only once `head` has been read."""

    def __iter__(self) -> Iterator[Row]:
        return self._rows()

    @cached_property
    def head(self) -> list[Row]:
        """The first rows: enough to tell the layout by, so that a long file is read in full only one way."""
        rows = []
        try:
            for row in islice(self, _HEAD_ROWS):
                rows.append(row)
        except InputError as error:
            self.error = error
        return rows


def read_sheets(path: Path) -> list[Sheet]:
    """Return each way to read a file: a sheet for each possible separator, or for each visible worksheet.

    A first line such as ``sep=;``, which Excel understands, leaves only that separator.
    """
    content = read_bytes(path)
    if content.startswith(ZIP_SIGNATURE):
        return [Sheet(partial(iter, rows)) for rows in _worksheets(path, content)]
    text = _normalised(decode(path, content))
    if not text or text.isspace():
        raise InputError(path, "is empty")
    lines = max(text.count("\n"), text.count("\r"))
    _check_size(path, rows=lines, cells=max(map(text.count, _SEPARATORS)))
    declared = re.match(r'"?sep=([^"\r\n])"?\s*?[\r\n]', text, re.IGNORECASE)
    separators = declared[1] if declared else _SEPARATORS
    return [Sheet(partial(_split, path, text, separator), separator) for separator in separators]


def rows_of_each_sheet(path: Path) -> Iterator[list[Row] | InputError]:
    """Yield all the rows of each of a file's sheets, or the error that kept that sheet from being read."""
    for sheet in read_sheets(path):
        try:
            yield list(sheet)
        except InputError as error:
            yield error


def first_error(sheets: Sequence[Sheet]) -> InputError | None:
    """Return the first fault that was met in the head of any of the sheets."""
    return next((sheet.error for sheet in sheets if sheet.error), None)


def trimmed(cells: list[str]) -> list[str]:
    """Return a row without the empty cells at its end. It must have a filled one."""
    last_filled = max(column for column, cell in enumerate(cells) if cell)
    return cells[: last_filled + 1]


def count_filled(cells: list[str]) -> int:
    """Return how many of a row's cells are not empty."""
    return sum(map(bool, cells))


def _check_size(path: Path, rows: int, cells: int) -> None:
    for count, limit, what in ((rows, limits.TABLE_ROWS, "rows"), (cells, limits.TABLE_CELLS, "cells")):
        if count > limit:
            raise InputError(path, f"has more than the limit of {limit:,} {what}; split it")


def _normalised(text: str) -> str:
    """Return text with its accents composed, no invisible characters, and no non-breaking spaces."""
    if text.isascii():
        return text.replace("\x1a", "")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")


def _split(path: Path, text: str, separator: str) -> Iterator[Row]:
    """Yield the rows of text under one separator, leaving out those that are empty."""
    csv.field_size_limit(max(csv.field_size_limit(), _CSV_FIELD_LIMIT))
    lines: Iterable[str] = map(re.Match.group, _LINE.finditer(text))
    if '"' in text:
        lines = map(partial(_mend_quotes, separator), lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    has_escapes = _ESCAPED_FORMULA.search(text) is not None
    row = 1
    try:
        for untrimmed in reader:
            cells = list(map(str.strip, untrimmed))
            if any(cells):
                if (
                    has_escapes
                ):  # The apostrophe that keeps a spreadsheet from running a cell is no part of it.
                    cells = [cell[1:] if _ESCAPED_FORMULA.match(cell) else cell for cell in cells]
                yield row, cells
            row = reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, "a quotation mark is misplaced or never closed", row=row) from error


def _mend_quotes(separator: str, line: str) -> str:
    """Return a line with its harmless faults of quoting put right, so that a strict reader accepts it."""
    if '"' not in line:
        return line
    # Only a strict reader notices a quote that is left open, but it also refuses spaces after a closing one.
    line = re.sub(rf'" +(?=[\r\n{re.escape(separator)}]|$)', '"', line)
    if separator != "\t":
        return line
    # Raven and Audacity never quote, so there a note such as «"chip" call» is meant as it stands.
    return "\t".join(map(_keep_literal_quotes, line.split("\t")))


def _keep_literal_quotes(cell: str) -> str:
    """Quote a cell that goes on after a quoted word, so that its own quotation marks are kept."""
    text = cell.rstrip("\r\n")
    if not re.match(r'"[^"]+"[^"]', text):
        return cell
    escaped = text.replace('"', '""')
    line_end = cell[len(text) :]
    return f'"{escaped}"{line_end}'


def _worksheets(path: Path, content: bytes) -> list[list[Row]]:
    """Return the rows of each visible worksheet of an XLSX workbook, padded to the same width."""
    import openpyxl  # Slow to import. It parses with defusedxml, which expands no entities.

    sheets: list[list[Row]] = []
    cell_count = 0
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_size(path, unpacked, limits.TABLE_BYTES, "an unpacked workbook")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # type: ignore[attr-defined]  # Some programs misstate them.
                sheets.append([])
                for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    cell_count += len(values)
                    _check_size(path, rows=number, cells=cell_count)
                    row = ["" if value is None else _normalised(str(value)).strip() for value in values]
                    if any(row):
                        sheets[-1].append((number, row))
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail in zipfile, the XML parser or openpyxl.
        raise InputError(path, "is damaged, or is not an XLSX workbook") from error
    for rows in sheets:
        width = max((len(row) for _, row in rows), default=0)
        _check_size(path, rows=0, cells=width * len(rows))
        for _, row in rows:
            row += [""] * (width - len(row))
    return sheets
