"""The time axis, in time from the start of the file or by the clock."""

import math
from datetime import datetime
from typing import Any

import pyqtgraph as pg

from ...engine.core.origin import later

_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400)
_TICK_PIXELS = 100


def elapsed(time_s: float, decimals: int = 0) -> str:
    """Such as ``4.5 s``, ``2:04.5`` or ``1:02:04.5``."""
    minutes, seconds = divmod(round(time_s, decimals), 60)
    if not minutes:
        return f"{seconds:.{decimals}f} s"
    hours, minutes = divmod(int(minutes), 60)
    whole = f"{hours}:{minutes:02}" if hours else minutes
    return f"{whole}:{seconds:0{decimals + 2 + bool(decimals)}.{decimals}f}"


def clock(start: datetime, time_s: float, decimals: int = 0) -> str:
    moment = later(start, time_s + 0.5 * 10**-decimals)
    return f"{moment:%H:%M:%S.%f}"[: 8 + decimals + bool(decimals)]


def ticks(start_s: float, end_s: float, pixels: float, start: datetime | None) -> tuple[float, list[float]]:
    """A round step, and the moments at which the time that is shown is a multiple of it."""
    least = (end_s - start_s) * _TICK_PIXELS / max(pixels, _TICK_PIXELS)
    decade = 10 ** math.floor(math.log10(max(least, 1e-6)))
    steps = _STEPS_S if least > 1 else (decade, 2 * decade, 5 * decade, 10 * decade)
    step = next((step for step in steps if step >= least), least)
    shift = 3600 * start.hour + 60 * start.minute + start.second + start.microsecond / 1e6 if start else 0
    first, last = math.ceil((start_s + shift) / step), math.floor((end_s + shift) / step)
    return step, [number * step - shift for number in range(first, last + 1)]


class TimeAxis(pg.AxisItem):
    start: datetime | None = None
    """When the recording began, if clock time is shown."""

    def set_start(self, start: datetime | None) -> None:
        if str(start) != str(self.start):
            self.start, self.picture = start, None
            self.update()

    def words(self, time_s: float, decimals: int) -> str:
        return clock(self.start, time_s, decimals) if self.start else elapsed(time_s, decimals)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[Any]:
        return [ticks(minVal, maxVal, size, self.start)]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        """The unit goes on each tick, which saves the line that a title would take."""
        return [self.words(value, max(0, -math.floor(math.log10(spacing) + 1e-9))) for value in values]
