"""Ids such as C12 and R3."""

from collections.abc import Iterable, Iterator
from itertools import count


def id_number(id_: str) -> int:
    """Return the number in an id, such as 12 for ``C12``, or 0 if it has none."""
    return int(id_[1:]) if id_[1:].isdecimal() else 0


def fresh_ids(prefix: str, taken: Iterable[str]) -> Iterator[str]:
    """Return an endless run of ids with a prefix, numbered on from the highest that is taken."""
    highest = max((id_number(id_) for id_ in taken if id_.startswith(prefix)), default=0)
    return (f"{prefix}{number}" for number in count(highest + 1))
