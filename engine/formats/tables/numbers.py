"""Reading a number from a cell, however its country writes it."""

import math
import re

_GROUPED = re.compile(
    r"(?P<leading>-?\d{1,3})"
    r"(?P<groups>(?P<separator>[,. '’\u202f])\d{3}(?:(?P=separator)\d{3})*)"
    r"(?:(?!(?P=separator))[.,](?P<fraction>\d+))?"
)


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
