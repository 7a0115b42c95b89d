"""Reading a number from a cell, however its country writes it."""

import math
import re
from collections.abc import Iterable

_GROUPED = re.compile(
    r"(?P<leading>-?\d{1,3})"
    r"(?P<groups>(?P<separator>[,. '’\u202f])\d{3}(?:(?P=separator)\d{3})*)"
    r"(?:(?!(?P=separator))[.,](?P<fraction>\d+))?"
)
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")


def as_number(text: str) -> float | None:
    """Return the finite number in a cell, or None if it holds anything else.

    It may have a decimal point or a decimal comma, and its thousands may be set off. ``1,500`` and ``1.500``
    could be meant either way, and are read as one and a half.
    """
    try:
        value = float(text)
    except ValueError:
        if grouped := _GROUPED.fullmatch(text):
            leading, groups, separator, fraction = grouped.groups()
            if fraction or separator not in ".," or groups.count(separator) > 1:
                return float(f"{leading}{groups.replace(separator, '')}.{fraction or 0}")
        try:
            value = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            return None
    return value if math.isfinite(value) and "_" not in text else None


def is_ambiguous(text: str) -> bool:
    """Return whether a cell is a number such as ``1,250``, whose mark could set off thousands or decimals."""
    return _THOUSANDS_OR_DECIMAL.fullmatch(text) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return which of the comma and the point some cells show to be a decimal mark.

    ``0,5``, ``1.250,5`` and ``1.250.000`` show that it is the comma. ``1,250`` shows nothing.
    """
    marks = set()
    for cell in cells:
        if ("," in cell or "." in cell) and not is_ambiguous(cell) and as_number(cell) is not None:
            last = max(",.", key=cell.rfind)
            marks.add(last if cell.count(last) == 1 else ",.".replace(last, ""))
    return marks
