"""Small pieces of English for messages."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """``1 rule``, ``2,500 rules``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def moment(iso: str) -> str:
    """A stored time, which is in UTC, to the minute."""
    return f"{iso[:10]} {iso[11:16]} UTC"


def duration(seconds: float) -> str:
    """``42 s``, ``12 min``, ``1,250.5 h``."""
    if seconds < 100:
        return f"{seconds:.{1 if seconds < 10 and seconds % 1 else 0}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
