"""From a file to text, whatever its encoding."""

import codecs
from pathlib import Path

from ...core.errors import InputError, os_cause
from ...runtime import limits

_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "is an old Excel workbook; save it as XLSX or CSV",
    b"PAR1": "is a Parquet table; save it as CSV",
    b"BZh91AY": "is compressed, as a Sonic Visualiser session is; export its annotation layer instead",
}


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def read_start(path: Path, size: int = 16) -> bytes:
    """Enough to tell a format by."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


def read_bytes(path: Path, limit: int | None = None, what: str = "a table") -> bytes:
    read_start(path)
    limits.check_size(path, size := path.stat().st_size, limit or limits.TABLE_BYTES, what)
    return read_start(path, size)


def decode(path: Path, content: bytes) -> str:
    for start, cause in _FOREIGN.items():
        if content.startswith(start):
            raise InputError(path, cause)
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


def first_character(path: Path) -> str:
    """The first that prints, in any of those encodings."""
    return read_start(path, 256).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1].decode("latin-1")
