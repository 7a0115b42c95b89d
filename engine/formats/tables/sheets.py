"""From a CSV, TSV or XLSX file to rows of text, whatever its separator or line ends."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from ...runtime import limits
from .text import decode, read_bytes

Row = tuple[int, list[str]]
"""A row's number as an editor shows it, and its trimmed cells."""

_SEPARATORS = ",\t;|"
_HEAD_ROWS = 200
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DISARMED = re.compile(r"'[=+\-@]")
_CSV_FIELD_LIMIT = 1 << 24  # A Raven contour can outgrow the default.


class Sheet:
    """One way to read a file: under one separator, or as one worksheet. Empty rows are left out."""

    def __init__(self, rows: Callable[[], Iterator[Row]], separator: str = "") -> None:
        self._rows, self.separator = rows, separator
        self.error: InputError | None = None
        """What cut the head short, if anything did."""

    def __iter__(self) -> Iterator[Row]:
        return self._rows()

    @cached_property
    def head(self) -> list[Row]:
        """Enough rows to tell the layout by, so that a long file is only read one way."""
        rows = []
        try:
            for row in islice(self, _HEAD_ROWS):
                rows.append(row)
        except InputError as error:
            self.error = error
        return rows


def read_sheets(path: Path) -> list[Sheet]:
    content = read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        return [Sheet(partial(iter, rows)) for rows in _worksheets(path, content)]
    text = _plain(decode(path, content))
    if not text or text.isspace():
        raise InputError(path, "is empty")
    _check_rows(path, max(text.count("\n"), text.count("\r")), max(map(text.count, _SEPARATORS)))
    declared = re.match(r'"?sep=([^"\r\n])"?\s*?[\r\n]', text, re.IGNORECASE)
    separators = declared[1] if declared else _SEPARATORS
    return [Sheet(partial(_split, path, text, separator), separator) for separator in separators]


def readings(path: Path) -> Iterator[list[Row] | InputError]:
    """All the rows under each possible separator, or of each worksheet. The caller knows its header."""
    for sheet in read_sheets(path):
        try:
            yield list(sheet)
        except InputError as error:
            yield error


def _check_rows(path: Path, rows: int, cells: int) -> None:
    for count, limit, what in ((rows, limits.TABLE_ROWS, "rows"), (cells, limits.TABLE_CELLS, "cells")):
        if count > limit:
            raise InputError(path, f"has more than the limit of {limit:,} {what}; split it")


def _plain(text: str) -> str:
    if text.isascii():
        return text.replace("\x1a", "")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")


def _split(path: Path, text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _CSV_FIELD_LIMIT))
    lines: Iterable[str] = (line[0] for line in _LINE.finditer(text))
    if '"' in text:
        lines = map(partial(_mend_quotes, separator), lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number, disarmed = 1, _DISARMED.search(text) is not None
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                # The apostrophe with which a CSV file keeps a spreadsheet from running a cell.
                yield number, [c[1:] if _DISARMED.match(c) else c for c in cells] if disarmed else cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, "a quotation mark is misplaced or never closed", row=number) from error


def _mend_quotes(separator: str, line: str) -> str:
    if '"' not in line:
        return line
    # Only a strict reader notices a quote that is left open, but it also refuses spaces after a closing one.
    line = re.sub(rf'" +(?=[\r\n{re.escape(separator)}]|$)', '"', line)
    if separator != "\t":
        return line
    # Raven and Audacity never quote, so there a note such as «"chip" call» is meant as it stands.
    cells = line.split("\t")
    return "\t".join(
        '"{}"{}'.format(text.replace('"', '""'), cell[len(text) :])
        if re.match(r'"[^"]+"[^"]', text := cell.rstrip("\r\n"))
        else cell
        for cell in cells
    )


def _worksheets(path: Path, content: bytes) -> list[list[Row]]:
    import openpyxl  # Slow to import. It parses with defusedxml, which expands no entities.

    sheets: list[list[Row]] = []
    cells = 0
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
                    _check_rows(path, number, cells := cells + len(values))
                    row = ["" if value is None else _plain(str(value)).strip() for value in values]
                    if any(row):
                        sheets[-1].append((number, row))
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail in zipfile, the XML parser or openpyxl.
        raise InputError(path, "is damaged, or is not an XLSX workbook") from error
    for rows in sheets:
        width = max((len(row) for _, row in rows), default=0)
        _check_rows(path, 0, width * len(rows))
        for _, row in rows:
            row += [""] * (width - len(row))
    return sheets
