"""What a cell or a column holds, going by its text alone: file names, numbers, yes/no flags or other text."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from ...media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES
from .numbers import as_number

Kind = Literal["file names", "numbers", "flags", "text", "empty"]
MISSING = frozenset({"na", "n/a", "#n/a", "nan", "null", "?"})
"""What tables write for a missing value."""
_OTHER_FILES = re.compile(
    r"\.(txt|[ct]sv|xlsx?|json|xml|data|zc|textgrid|selections|(wav|flac|mp3)[-_ ]\d+)$"
    r"|^([a-z]:|\\)\\|^([a-z]:)?/\w+/"
)
"""Tables, the names that warbleR gives its selections, and folders."""
_FLAG_WORDS = {
    **dict.fromkeys(("true", "yes", "y", "x", "present"), True),
    **dict.fromkeys(("false", "no", "n", "", "absent"), False),
}
_OTHER_FLAGS = frozenset({"t", "f", "✓", "✔", "wahr", "falsch", "vrai", "faux", "ja", "nein", "oui", "non"})
"""R's logical values, ticks, and the words in German and French."""
_AUSTRALIAN_ADDRESS = re.compile(r"\.(com|org|net|edu|gov|asn|id)\.au$")
"""The end of a web or e-mail address, which is not a Sun audio file."""
_FLAG_NUMBERS = {0.0: False, 1.0: True}


def is_media_name(text: str) -> bool:
    """Return whether text is the name of a recording or an image, going by its suffix."""
    return is_audio_name(text) or text.strip().lower().endswith(IMAGE_SUFFIXES)


def is_audio_name(text: str) -> bool:
    """Return whether text is the name of a recording, going by its suffix."""
    name = text.strip().lower()
    return name.endswith(AUDIO_SUFFIXES) and not _AUSTRALIAN_ADDRESS.search(name)


@lru_cache(1024)
def as_flag(text: str) -> bool | None:
    """Return whether a cell says yes (1, true, x) or no (0, false, blank), or None if it says neither."""
    number = as_number(text)
    return _FLAG_WORDS.get(text.casefold()) if number is None else _FLAG_NUMBERS.get(number)


def kind_of_cell(text: str) -> Kind:
    """Return what one cell holds. ``NA`` is empty, 0 and 1 are numbers, and so are ``91%`` and ``1:23``."""
    lower = text.casefold()
    if not text or lower in MISSING:
        return "empty"
    if is_media_name(text) or _OTHER_FILES.search(lower):
        return "file names"
    if as_number(text.removesuffix("%").replace(":", "")) is not None:
        return "numbers"
    return "flags" if lower in _FLAG_WORDS or lower in _OTHER_FLAGS else "text"


def kind_of_column(cells: Iterable[str]) -> Kind:
    """Return what most of a column's filled cells hold. Numbers that are all 0 or 1 are flags."""
    counts = Counter(cells)
    kinds: Counter[Kind] = Counter()
    for cell, count in counts.items():
        kinds[kind_of_cell(cell)] += count
    del kinds["empty"]
    if not kinds:
        return "empty"
    kind = max(kinds, key=lambda kind: (kinds[kind], kind != "text"))
    if kind == "numbers" and all(as_flag(cell) is not None for cell in counts if kind_of_cell(cell) == kind):
        return "flags"
    return kind
