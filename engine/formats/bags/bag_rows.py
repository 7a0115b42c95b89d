"""Feature bags as read from a file."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import InputError

LARGEST = float(np.finfo(np.float32).max)
_FLAGS = {
    **dict.fromkeys(("1", "+1", "true", "yes"), ("1",)),
    **dict.fromkeys(("0", "-1", "false", "no"), ()),
}


@dataclass(frozen=True, eq=False)
class BagFile:
    bags: dict[str, np.ndarray]
    """By name: (instances, features) float32."""
    labels: dict[str, tuple[str, ...]]
    """A bag that is not here is unchecked."""
    warnings: list[str]


def class_labels(values: Iterable[str]) -> dict[str, tuple[str, ...]] | None:
    """If the values are only a yes and a no, the labels that each gives: ``1``, or none."""
    plain = {value: re.sub(r"[.,]0*$", "", value.casefold()) for value in values}
    if {"0", "-1"} <= set(plain.values()) or not _FLAGS.keys() >= set(plain.values()):
        return None
    return {value: _FLAGS[word] for value, word in plain.items()}


def read_instance(path: Path, row: int, cells: Sequence[str], features: int) -> list[float]:
    if len(cells) != features:
        raise InputError(
            path, f"an instance has {len(cells)} features, but {features} were expected", row=row
        )
    values = []
    for number, cell in enumerate(cells, 1):
        try:
            values.append(math.nan if "_" in cell else float(cell.replace(",", ".").replace("−", "-")))
        except ValueError:
            values.append(math.nan)
        if not abs(values[-1]) <= LARGEST:
            raise InputError(path, f"feature {number} should be a number, not {cell.strip()!r}", row=row)
    return values
