"""Feature bags as read from a file, and the reading of instances and classes that the layouts share."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import InputError

LARGEST_FEATURE = float(np.finfo(np.float32).max)
_BINARY_LABELS = {
    **dict.fromkeys(("1", "+1", "true", "yes"), ("1",)),
    **dict.fromkeys(("0", "-1", "false", "no"), ()),
}


@dataclass(frozen=True, eq=False)
class BagFile:
    """The bags in one file with their labels, and any doubts about how it was read."""

    bags: dict[str, np.ndarray]
    """By name: (instances, features) float32."""
    labels: dict[str, tuple[str, ...]]
    """By the bag's name. A bag that is not here is unchecked."""
    warnings: list[str]


def binary_class_labels(values: Iterable[str]) -> dict[str, tuple[str, ...]] | None:
    """Map each value of a yes/no class to its labels: ``1`` for a yes, and none for a no.

    Returns None if the values are not just ways to write yes and no. 0 beside −1 makes three classes.
    """
    word_of = {value: re.sub(r"[.,]0*$", "", value.casefold()) for value in values}
    words = set(word_of.values())
    if {"0", "-1"} <= words or not words.issubset(_BINARY_LABELS):
        return None
    return {value: _BINARY_LABELS[word] for value, word in word_of.items()}


def read_instance(path: Path, row: int, cells: Sequence[str], features: int) -> list[float]:
    """Return one instance's features, refusing the wrong number of them or one that float32 cannot hold."""
    if len(cells) != features:
        raise InputError(
            path, f"an instance has {len(cells)} features, but {features} were expected", row=row
        )
    values = []
    for number, cell in enumerate(cells, 1):
        try:
            value = math.nan if "_" in cell else float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) <= LARGEST_FEATURE:  # NaN fails this too.
            raise InputError(path, f"feature {number} should be a number, not {cell.strip()!r}", row=row)
        values.append(value)
    return values
