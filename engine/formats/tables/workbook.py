"""The worksheets of an XLSX workbook, as rows of text."""

import datetime
import io
import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...runtime import limits
from .rows import Row, TimeOfDay, normalised


class Worksheet(NamedTuple):
    """One worksheet's rows that are not empty, padded to the same width."""

    name: str
    rows: list[Row]
    is_visible: bool


def read_worksheets(path: Path, content: bytes) -> list[Worksheet]:
    """Return the worksheets that have anything on them. Of a hidden one, only the first row is read."""
    import openpyxl  # Slow to import. It parses with defusedxml, which expands no entities.

    worksheets = []
    cell_count = 0
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_size(path, unpacked, limits.TABLE_BYTES, "an unpacked workbook")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # type: ignore[attr-defined]  # Some programs misstate them.
                worksheet = Worksheet(sheet.title, [], sheet.sheet_state == "visible")
                for number, cells in enumerate(sheet.iter_rows(), 1):
                    cell_count += len(cells)
                    limits.check_table(path, rows=number, cells=cell_count)
                    row = [_text_of(cell) for cell in cells]
                    if any(row):
                        worksheet.rows.append((number, row))
                        if not worksheet.is_visible:
                            break
                if worksheet.rows:
                    worksheets.append(worksheet)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail in zipfile, the XML parser or openpyxl.
        raise InputError(path, "is damaged, or is not an XLSX workbook") from error
    for _, rows, _ in worksheets:
        width = max(len(row) for _, row in rows)
        limits.check_table(path, rows=0, cells=width * len(rows))
        for _, row in rows:
            row += [""] * (width - len(row))
    return worksheets


def _text_of(cell: Any) -> str:
    if isinstance(cell.value, datetime.time | datetime.timedelta):
        return TimeOfDay.of(cell.value, cell.number_format)
    return "" if cell.value is None else normalised(str(cell.value)).strip()
