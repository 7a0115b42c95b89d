"""What a plot shows, and what lies behind each part of it, whatever draws it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...catalogue import Method


@dataclass(frozen=True)
class Item:
    """A line of text, and the part of the project that it is about."""

    text: str
    recording: int | None = None
    label: str | None = None
    rule: str | None = None
    concept: str | None = None
    instance: int | None = None

    @property
    def leads_somewhere(self) -> bool:
        return self != Item(self.text)


@dataclass(frozen=True)
class Detail:
    title: str
    items: Sequence[Item] = ()
    method: Method | None = None
    """One that the user may adopt."""


Values = Sequence[float | None]


@dataclass(frozen=True, eq=False)
class Lines:
    title: str
    x_title: str
    x: Sequence[float]
    series: Mapping[str, Values]
    log_x: bool = False
    detail: Callable[[int], Detail] | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    names: Sequence[str]
    series: Mapping[str, Values]
    detail: Callable[[int], Detail] | None = None


@dataclass(frozen=True, eq=False)
class Columns:
    """Stacked, from the first series up."""

    title: str
    names: Sequence[str]
    series: Mapping[str, Sequence[float]]
    unknown: Sequence[bool] = ()
    """Which columns are gaps in the data, and not zeros."""


@dataclass(frozen=True, eq=False)
class Grid:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: np.ndarray
    """In 0..1, or NaN for a blank."""
    detail: Callable[[int, int], Detail] | None = None


@dataclass(frozen=True)
class Ring:
    name: str
    centre: tuple[float, float]
    half_widths: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Scatter:
    title: str
    axes: tuple[str, str]
    points: np.ndarray
    groups: Mapping[str, np.ndarray]
    """By name, the rows of ``points`` that share a colour."""
    rings: Sequence[Ring] = ()
    detail: Callable[[int], Detail] | None = None
    ring_detail: Callable[[int], Detail] | None = None


@dataclass(frozen=True, eq=False)
class Tiles:
    title: str
    pictures: Mapping[str, np.ndarray]
    """Grey squares of one size, from 0 to 255, by caption."""


Plot = Lines | Bars | Columns | Grid | Scatter | Tiles
