"""From a CSV, TSV or XLSX file to rows of text, whatever its separator or line ends."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from ...runtime import limits
from .rows import Row, normalised
from .text import UTF_8, ZIP_SIGNATURE, decoded, read_bytes
from .workbook import read_worksheets

_SEPARATORS = ",\t;|"
_HEAD_ROWS = 200
_DECLARED_SEPARATOR = re.compile(rb'"?sep=([^"\r\n\x80-\xff])"?[ \t,;]*?(?=[\r\n])', re.IGNORECASE)
_ESCAPED_FORMULA = re.compile(r"'[=+\-@]")
_QUOTED_WORD = re.compile(r'"[^"]+"[^"]')


class EmptyTable(InputError):
    """An error for a file with nothing in it, which is what some programs write for a quiet recording."""


@dataclass(eq=False)
class Sheet:
    """One way to read a file: under one separator, or as one worksheet. Empty rows are left out.

    The rows of a text file are split afresh each time that they are gone through, and never kept.
    """

    _rows: Callable[[], Iterator[Row]]
    separator: str = ""
    """Empty for a worksheet."""
    encoding: str = ""
    """Its name for people, such as ``UTF-8``. Empty for a worksheet."""
    literal: "Sheet | None" = None
    """The same with quotation marks as plain characters. Only a tab-separated sheet that has any has it."""
    name: str = ""
    """A worksheet's name."""
    other_worksheets: Sequence[str] = ()
    """The names of the workbook's other worksheets that have anything on them, hidden or not."""
    error: InputError | None = None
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


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """Return each way to read a file: a sheet for each possible separator, or for each visible worksheet.

    A first line such as ``sep=;``, which Excel understands, leaves only that separator.
    """
    content = read_bytes(path)
    sheets = (
        _worksheets(path, content) if content.startswith(ZIP_SIGNATURE) else _splits(path, content, encoding)
    )
    if not sheets:
        raise EmptyTable(path, "is empty")
    return sheets


def first_error(sheets: Sequence[Sheet]) -> InputError | None:
    """Return the first fault that was met in the head of any of the sheets."""
    return next((sheet.error for sheet in sheets if sheet.error), None)


def _worksheets(path: Path, content: bytes) -> list[Sheet]:
    worksheets = read_worksheets(path, content)
    names = [each.name if each.is_visible else f"{each.name} (hidden)" for each in worksheets]
    return [
        Sheet(partial(iter, rows), name=name, other_worksheets=[other for other in names if other != name])
        for name, rows, is_visible in worksheets
        if is_visible
    ]


def _splits(path: Path, content: bytes, encoding: str | None) -> list[Sheet]:
    """Return a sheet for each separator that a text file may have, or none if it is blank."""
    text, used = decoded(path, content, encoding)
    tidy = normalised(text)
    if not tidy or tidy.isspace():
        return []
    has_escapes = _ESCAPED_FORMULA.search(tidy) is not None
    # The sheets share the text as UTF-8, which is smaller than a string, and is quicker to part into lines.
    if used != UTF_8 or tidy != text:
        content = tidy.encode()
    del text, tidy
    content = content.removeprefix("\ufeff".encode())
    separators = _SEPARATORS
    if declared := _DECLARED_SEPARATOR.match(content):
        separators, content = declared[1].decode(), content[declared.end() :]
    limits.check_table(
        path,
        rows=max(content.count(b"\n"), content.count(b"\r")),
        cells=max(map(content.count, separators.encode())),
    )
    quoted = b'"' in content
    rows = partial(_split, path, content, has_escapes=has_escapes)
    literal = Sheet(partial(rows, "\t", quoted=False), "\t", used) if quoted else None
    return [
        Sheet(partial(rows, each, quoted=quoted), each, used, literal if each == "\t" else None)
        for each in separators
    ]


def _split(path: Path, content: bytes, separator: str, *, quoted: bool, has_escapes: bool) -> Iterator[Row]:
    """Yield the rows of UTF-8 text under one separator, leaving out those that are empty."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    if quoted:
        lines = map(partial(_mend_quotes, separator), lines)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    row = 1
    try:
        for untrimmed in reader:
            cells = list(map(str.strip, untrimmed))
            if any(cells):
                # The apostrophe that keeps a spreadsheet from running a cell is no part of it.
                if has_escapes:
                    cells = [cell[1:] if _ESCAPED_FORMULA.match(cell) else cell for cell in cells]
                yield row, cells
            row = reader.line_num + 1
    except csv.Error as error:
        cause = "a quotation mark is misplaced or never closed"
        if "field limit" in str(error):
            too_long = f"a cell is longer than the limit of {csv.field_size_limit():,} characters"
            cause = too_long if reader.line_num == row else f"{too_long}, or {cause}"
        raise InputError(path, cause, row=row) from error


def _mend_quotes(separator: str, line: str) -> str:
    """Return a line with its harmless faults of quoting put right, so that a strict reader accepts it."""
    # Only a strict reader notices a quote that is left open, but it also refuses spaces after a closing one.
    if '" ' in line:
        line = re.sub(rf'" +(?=[\r\n{re.escape(separator)}]|$)', '"', line)
    if separator != "\t" or '"' not in line:
        return line
    # Raven and Audacity never quote, so there a note such as «"chip" call» is meant as it stands.
    return "\t".join(map(_keep_literal_quotes, line.split("\t")))


def _keep_literal_quotes(cell: str) -> str:
    """Quote a cell that goes on after a quoted word, so that its own quotation marks are kept."""
    text = cell.rstrip("\r\n")
    if not _QUOTED_WORD.match(text):
        return cell
    escaped = text.replace('"', '""')
    line_end = cell[len(text) :]
    return f'"{escaped}"{line_end}'
