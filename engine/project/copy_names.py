"""What the names of files and folders say about which is a copy."""

import re
from functools import lru_cache

from ..core.name_forms import composed

_WORDS = r"back[ _-]?ups?|bak|bkp|cop(?:y|ies|ie|ia)|duplicates?|kopien?|sicherung|sauvegarde|respaldo"
_COPY_MARK = re.compile(rf"(?<![^\W\d_])(?:{_WORDS})(?: of| \d+)?(?![^\W\d_])|\(\d+\)", re.IGNORECASE)
_SPARE_NAMES = ("old", "archive", "spare")
_FILLING = " _-.[]"


@lru_cache(4096)
def names_a_copy(name: str) -> bool:
    """Tell whether a name is one that people give to copies, such as ``backup`` or ``Marsh (2)``."""
    return bool(_COPY_MARK.search(name)) or name.strip(_FILLING).casefold() in _SPARE_NAMES


@lru_cache(4096)
def names_a_place(name: str) -> bool:
    """Tell whether a folder's name says more than a date, a number or a recorder's own ``Data``."""
    return name.strip(f"{_FILLING}0123456789").casefold() not in ("", "data")


def plain_name(name: str) -> str:
    """Return a name without what marks it as a copy: ``Copy of a.wav`` and ``a (2).wav`` give ``a.wav``."""
    name = composed(name)
    if not _COPY_MARK.search(name):
        return name
    return ".".join(part.strip(_FILLING) for part in _COPY_MARK.sub("", name).split("."))
