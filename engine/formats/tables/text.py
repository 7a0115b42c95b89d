"""From a file to text, whatever its encoding."""

import codecs
from pathlib import Path

from ...core.errors import InputError, os_cause
from ...runtime import limits

_UNSUPPORTED_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "is an old Excel workbook; save it as XLSX or CSV",
    b"PAR1": "is a Parquet table; save it as CSV",
    b"BZh91AY": "is compressed, as a Sonic Visualiser session is; export its annotation layer instead",
}
ZIP_SIGNATURE = b"PK\x03\x04"
"""How a zip file starts, and so an XLSX workbook too."""


def read_text(path: Path) -> str:
    """Return the text of a table file, in whichever encoding it was saved."""
    return decode(path, read_bytes(path))


def read_start(path: Path, size: int = 16) -> bytes:
    """Return the first ``size`` bytes of a file, by default enough to tell its format by."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


def read_bytes(path: Path, limit: int | None = None, what: str = "a table") -> bytes:
    """Return the whole of a file, or refuse it as too large for ``what`` if it is over ``limit`` bytes."""
    read_start(path)  # A file that cannot be opened is reported here, and not by stat.
    size = path.stat().st_size
    limits.check_size(path, size, limit or limits.TABLE_BYTES, what)
    return read_start(path, size)


def decode(path: Path, content: bytes) -> str:
    """Return a file's bytes as text: UTF-8, UTF-16 or Windows-1252. A binary file is refused."""
    for signature, cause in _UNSUPPORTED_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(path, cause)
    for encoding in _likely_encodings(content[:200]):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise InputError(path, "is not a table of text; save it as CSV (UTF-8) or XLSX")


def _likely_encodings(start: bytes) -> list[str]:
    """Return the encodings to try, in order, for a file that starts with these bytes."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    # With no byte-order mark, UTF-16 shows in the zero byte of each ASCII character.
    if 4 * start.count(0) > len(start):
        zeros_come_second = start[1::2].count(0) > start[::2].count(0)
        return ["utf-16-le" if zeros_come_second else "utf-16-be"]
    return ["utf-8-sig", "cp1252"]


def first_character(path: Path) -> str:
    """Return a file's first printing character, if it is ASCII, in any encoding that `decode` reads."""
    return read_start(path, 256).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1].decode("latin-1")
