"""From a CSV, TSV or XLSX file to rows of text, whatever its encoding, separator or line ends."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import InputError, os_cause

Row = tuple[int, list[str]]
"""A row's number as an editor shows it, and its trimmed cells."""

_SEPARATORS = ",\t;|"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\x1a"))


def readings(path: Path) -> Iterator[list[Row] | InputError]:
    """The non-empty rows under each possible separator, or of each worksheet. The caller knows its header."""
    content = _read(path)
    if content.startswith(b"PK\x03\x04"):
        yield from _worksheets(path, content)
        return
    text = _decode(path, content)
    if not text.strip():
        raise InputError(path, "is empty")
    declared = re.match(r'"?sep=(.)"?\s*?[\r\n]', text, re.IGNORECASE)
    for separator in declared[1] if declared else _SEPARATORS:
        yield _split(path, text, separator)


def read_text(path: Path) -> str:
    return _decode(path, _read(path))


def read_start(path: Path) -> bytes:
    """Enough to tell a binary format by."""
    return _read(path, 16)


def _read(path: Path, size: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


def _decode(path: Path, content: bytes) -> str:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(path, "is an old Excel workbook; save it as XLSX or CSV")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 4 * content[:200].count(0) > len(content[:200]):
        encodings = ["utf-16-le" if content[1:200:2].count(0) > content[:200:2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise InputError(path, "is not a table of text; save it as CSV (UTF-8) or XLSX")


def _split(path: Path, text: str, separator: str) -> list[Row] | InputError:
    # Only a strict reader notices a quote that is left open, but it also refuses spaces after a closing one.
    text = re.sub(rf'" +(?=[\r\n{re.escape(separator)}]|$)', '"', text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows: list[Row] = []
    number = 1
    try:
        for cells in reader:
            _keep(rows, number, cells)
            number = reader.line_num + 1
    except csv.Error:
        return InputError(path, "a quotation mark is misplaced or never closed", row=number)
    return rows


def _worksheets(path: Path, content: bytes) -> list[list[Row]]:
    import openpyxl  # Slow to import, and seldom needed.

    sheets: list[list[Row]] = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheets.append([])
                    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                        _keep(sheets[-1], number, ["" if value is None else str(value) for value in values])
    except Exception as error:  # A damaged workbook can fail in zipfile, the XML parser or openpyxl.
        raise InputError(path, "is damaged, or is not an XLSX workbook") from error
    return sheets


def _keep(rows: list[Row], number: int, cells: list[str]) -> None:
    cells = [
        unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).replace("\xa0", " ").strip()
        for cell in cells
    ]
    if any(cells):
        rows.append((number, cells))
