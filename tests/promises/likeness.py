"""Whether today's output says all that a release's did, allowing for another processor's arithmetic."""

import math
import re

TOLERANCE = 0.002
_DECIMAL = re.compile(r"(\d+\.\d+)")


def differences(released, today, where):
    """Today's objects may have more keys, and its tables more columns at the end."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key in today:
                yield from differences(value, today[key], f"{where} > {key}")
            else:
                yield f"{where} > {key} is gone"
    elif isinstance(released, list) and isinstance(today, list):
        if len(released) != len(today):
            yield f"{where} had {len(released)} items, and has {len(today)}"
        for number, (old, new) in enumerate(zip(released, today, strict=False), 1):
            is_row = isinstance(old, list) and isinstance(new, list)
            yield from differences(old, new[: len(old)] if is_row else new, f"{where} > {number}")
    elif not _alike(released, today):
        yield f"{where} was {released!r}, and is {today!r}"


def _alike(old, new):
    if old == new:
        return True
    if isinstance(old, str) != isinstance(new, str):
        return False
    try:
        return math.isclose(float(old), float(new), rel_tol=1e-5, abs_tol=TOLERANCE) or _rounded_hz(old, new)
    except (TypeError, ValueError):
        return isinstance(old, str) and _alike_in_words(old, new)


def _rounded_hz(old, new):
    """Frequencies are written to a tenth, so the least difference can show as a whole tenth."""
    return float(old) > 100 and abs(float(old) - float(new)) < 0.11


def _alike_in_words(old, new):
    """A rounded number in a sentence may be one out in its last digit."""
    before, now = _DECIMAL.split(old), _DECIMAL.split(new)
    return before[::2] == now[::2] and all(
        abs(float(a) - float(b)) < 1.5 * 10 ** -len(a.partition(".")[2])
        for a, b in zip(before[1::2], now[1::2], strict=True)
    )
