"""How many false alarms an hour to expect of a label, from its alarms in held-out audio.

An alarm is a clip in which a scan would report the label, however many of its sounds it would box.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.concept import THRESHOLDS
from ..runtime.phrases import duration
from .intervals import Interval, count_interval

LEAST_S = 300.0
"""With less audio than this, even no alarm at all would allow dozens an hour."""
CANNOT_BE_TOLD = "cannot be told"


@dataclass(frozen=True)
class AlarmRate:
    """One label's alarms at one threshold, in some held-out audio."""

    alarms: int
    squares: int
    """The sum over the files of the square of each one's alarms, which shows how bunched they are."""
    seconds: float

    @property
    def per_hour(self) -> float:
        """The alarms an hour."""
        return self.alarms * 3600 / self.seconds

    @property
    def interval(self) -> Interval:
        """The 95% interval of `per_hour`."""
        low, high = count_interval(self.alarms, self.squares)
        return low * 3600 / self.seconds, high * 3600 / self.seconds

    @property
    def text(self) -> str:
        """The rate with its interval, such as ``4.6 (0.94–13)``. With no alarm, it is only ``under 5.7``."""
        low, high = self.interval
        if not self.alarms:
            return f"under {rate_text(high)}"
        return f"{rate_text(self.per_hour)} ({rate_text(low)}–{rate_text(high)})"


@dataclass(frozen=True, eq=False)
class AlarmCounts:
    """Every label's alarms in some held-out audio, at each of the `THRESHOLDS`."""

    seconds: np.ndarray
    """(labels,): how much audio was searched."""
    alarms: np.ndarray
    """(labels, thresholds)."""
    squares: np.ndarray
    """(labels, thresholds): see `AlarmRate.squares`."""

    @classmethod
    def empty(cls, labels: int) -> "AlarmCounts":
        """Return the counts before any audio has been searched."""
        shape = (labels, len(THRESHOLDS))
        return cls(np.zeros(labels), np.zeros(shape, np.int64), np.zeros(shape, np.int64))

    def add(self, reach: np.ndarray, seconds: float, searched: np.ndarray) -> None:
        """Count one file for the labels that ``searched`` marks, given its (clips, labels) reach."""
        alarms = (reach[:, searched, None] > np.array(THRESHOLDS, np.float32)).sum(axis=0)
        self.seconds[searched] += seconds
        self.alarms[searched] += alarms
        self.squares[searched] += np.square(alarms)

    def rate(self, column: int, threshold: float) -> AlarmRate | None:
        """Return a label's rate at a threshold, or None if too little audio was searched."""
        if self.seconds[column] < LEAST_S:
            return None
        at = column, int(np.abs(np.array(THRESHOLDS) - threshold).argmin())
        return AlarmRate(int(self.alarms[at]), int(self.squares[at]), float(self.seconds[column]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AlarmCounts) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )


@dataclass(frozen=True)
class FalseAlarms:
    """What can be told of one label's false alarms an hour."""

    labelled: AlarmRate | None = None
    """In the recordings that are known to lack the label."""
    background: AlarmRate | None = None
    """In the background audio. The label may occur there, so this is an upper bound."""
    obstacle: str = ""
    """Why there is neither, if so."""

    @property
    def brief(self) -> str:
        """The rates alone, for a cell of a table."""
        parts = [self.labelled.text] if self.labelled else []
        if self.background:
            parts.append(f"background: {_as_bound(self.background)}")
        return "; ".join(parts) or CANNOT_BE_TOLD

    @property
    def sentence(self) -> str:
        """The rates with what they were measured on, or why they cannot be told."""
        parts = []
        if rate := self.labelled:
            parts.append(f"{rate.text} in {duration(rate.seconds)} without it")
        if rate := self.background:
            parts.append(f"{_as_bound(rate)} in {duration(rate.seconds)} of background")
        if not parts:
            return f"False alarms an hour {CANNOT_BE_TOLD}: {self.obstacle}."
        return f"False alarms an hour, held out: {'; '.join(parts)}."


def typical_text(rates: Mapping[str, AlarmRate]) -> str:
    """Sum up some labels' rates, such as ``1.3 for the average label, and 12 for Wren``."""
    if not any(rate.alarms for rate in rates.values()):
        return f"{min(rates.values(), key=lambda rate: rate.seconds).text} for each label"
    worst = max(rates, key=lambda label: rates[label].per_hour)
    if len(rates) == 1:
        return f"{rates[worst].text} for {worst}"
    mean = sum(rate.per_hour for rate in rates.values()) / len(rates)
    return f"{rate_text(mean)} for the average label, and {rate_text(rates[worst].per_hour)} for {worst}"


def rate_text(per_hour: float) -> str:
    """Return a rate to two figures, or as a whole number if it has more."""
    places = max(0, 1 - math.floor(math.log10(per_hour))) if per_hour else 0
    return f"{per_hour:,.{min(places, 3)}f}"


def _as_bound(rate: AlarmRate) -> str:
    return f"at most {rate.text}" if rate.alarms else rate.text
