"""From a file to text, whatever its encoding."""

import codecs
import math
import re
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError, SettingError, os_cause
from ...runtime import limits

_UNSUPPORTED_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "is an old Excel workbook; save it as XLSX or CSV",
    b"PAR1": "is a Parquet table; save it as CSV",
    b"BZh91AY": "is compressed, as a Sonic Visualiser session is; export its annotation layer instead",
}
ZIP_SIGNATURE = b"PK\x03\x04"
"""How a zip file starts, and so an XLSX workbook too."""
UTF_8 = "UTF-8"
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SIGN_OF_A_TABLE = re.compile(r"(?s)[\t-~].*?[\t-~]|^.?$")
"""Two ASCII characters, since one stray NUL makes one of them in UTF-16."""


class Decoded(NamedTuple):
    """A file's text, and the encoding that gave it."""

    text: str
    encoding: str
    """Its name for people, such as ``UTF-8`` or ``Windows-1252``."""


def text_start(path: Path, encoding: str | None = None, size: int = 4096) -> str:
    """Return the text of a file's first ``size`` bytes, to tell its format by, or ``""`` if they are none."""
    start = read_start(path, size)
    if len(start) == size and (whole := re.match(rb"(?s)(?:..)*.[\x00-\x7f]", start)):
        start = whole[0]  # It now ends between two characters.
    try:
        return decode(path, start, encoding)
    except InputError:
        return ""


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


def decode(path: Path, content: bytes, encoding: str | None = None) -> str:
    """Return a file's bytes as text, for a caller that has no use for the name of their encoding."""
    return decoded(path, content, encoding).text


def decoded(path: Path, content: bytes, encoding: str | None = None) -> Decoded:
    """Return a file's bytes as text: in ``encoding``, or else in UTF-8, UTF-16 or Windows-1252.

    A binary file is refused, and so is one that the named encoding does not fit.
    """
    from charset_normalizer import from_bytes  # Slow to import, and a scan's workers never need it.

    for signature, cause in _UNSUPPORTED_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(path, cause)
    # The library judges text as prose. A table's digits and commas are noise to it, so it is not let refuse
    # a reading as too noisy, and its ranking gives way to UTF-8 and to a reading that has rows or cells.
    matches = from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        cp_isolation=_codecs_called(encoding) if encoding else _USUAL_ENCODINGS,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    readings = [reading for match in matches for reading in (match, *match.submatch)]
    for reading in sorted(readings, key=lambda reading: reading.encoding != "utf_8"):
        text = str(reading).removeprefix("\ufeff")
        if "\0" not in text and (reading.encoding == "utf_8" or _SIGN_OF_A_TABLE.search(text)):
            return Decoded(text, _name_for_people(reading.encoding))
    if encoding:
        raise InputError(path, f"is not text in the encoding {encoding}; name another, or none (--encoding)")
    raise InputError(
        path,
        "is not a table of text in UTF-8, UTF-16 or Windows-1252; "
        "name its encoding (--encoding), or save it as CSV (UTF-8) or XLSX",
    )


def encoding_notices(used: str) -> list[str]:
    """Return the sentence that names the encoding of a file's text, unless that is UTF-8 or it has none."""
    if used in ("", UTF_8):
        return []
    return [f"Its text was read as {used}. If names look wrong, name another encoding (--encoding)."]


def check_encoding(encoding: str) -> None:
    """Raise `SettingError` unless a name is that of an encoding that can be read."""
    _codecs_called(encoding)


def _codecs_called(encoding: str) -> list[str]:
    """Return the library's names for an encoding. UTF-16 has three, since its byte order may be unstated."""
    from charset_normalizer.constant import IANA_SUPPORTED

    try:
        wanted = codecs.lookup(re.sub(r"(?i)^windows[ _-]?", "cp", encoding.strip())).name.replace("-", "_")
    except (LookupError, ValueError):
        wanted = ""
    wanted = {"iso8859_1": "latin_1", "utf_8_sig": "utf_8"}.get(wanted, wanted)
    if wanted not in IANA_SUPPORTED:
        raise SettingError(
            f"there is no encoding called {encoding!r}; "
            "try one such as UTF-8, Windows-1250, Mac-Roman or Shift-JIS"
        )
    return [wanted, f"{wanted}_le", f"{wanted}_be"] if wanted in ("utf_16", "utf_32") else [wanted]


def _name_for_people(codec: str) -> str:
    if codec.startswith("cp125"):
        return f"Windows-{codec[2:]}"
    name = re.sub(r"_[lb]e$", "", codec).replace("iso", "iso_").replace("_", "-")
    return name.title().replace("Jis", "JIS") if name.startswith(("latin", "mac", "shift")) else name.upper()
