"""Small pieces of English for messages."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun: ``1 rule``, ``2,500 rules``."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def first_few(names: Sequence[str], most: int = 8) -> str:
    """List the first ``most`` names, and say how many more there are: ``a, b and 3 more``."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def utc_minute(iso: str) -> str:
    """Format a stored ISO time, which is in UTC, to the minute: ``2024-05-01 06:00 UTC``."""
    return f"{iso[:10]} {iso[11:16]} UTC"


def duration(seconds: float) -> str:
    """Format a length of time in the unit that suits it: ``42 s``, ``12 min``, ``1,250.5 h``."""
    if seconds < 100:
        decimals = 1 if seconds < 10 and seconds % 1 else 0
        return f"{seconds:.{decimals}f} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:,.1f} h"
