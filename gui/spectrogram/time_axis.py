"""The time axis, in time from the start of the file or by the clock."""

import math
from datetime import datetime
from typing import Any

import pyqtgraph as pg

from ...engine.core.origin import later

_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400)
_TICK_PIXELS = 100


def elapsed(time_s: float, decimals: int = 0) -> str:
    """Return a time from the start of a file as text, such as ``4.5 s``, ``2:04.5`` or ``1:02:04.5``."""
    minutes, seconds = divmod(round(time_s, decimals), 60)
    if not minutes:
        return f"{seconds:.{decimals}f} s"
    hours, minutes = divmod(int(minutes), 60)
    whole = f"{hours}:{minutes:02}" if hours else minutes
    width = 3 + decimals if decimals else 2
    return f"{whole}:{seconds:0{width}.{decimals}f}"


def clock(start: datetime, time_s: float, decimals: int = 0) -> str:
    """Return the time of day ``time_s`` after ``start`` as text, such as ``05:42:04.5``."""
    moment = later(start, time_s + 0.5 * 10**-decimals)
    length = 9 + decimals if decimals else 8
    return f"{moment:%H:%M:%S.%f}"[:length]


def ticks(start_s: float, end_s: float, pixels: float, start: datetime | None) -> tuple[float, list[float]]:
    """Return a round step in seconds, and the moments at which the time shown is a multiple of it.

    With a ``start``, the time shown is the clock's.
    """
    least_step_s = (end_s - start_s) * _TICK_PIXELS / max(pixels, _TICK_PIXELS)
    decade = 10 ** math.floor(math.log10(max(least_step_s, 1e-6)))
    steps = _STEPS_S if least_step_s > 1 else (decade, 2 * decade, 5 * decade, 10 * decade)
    step = next((step for step in steps if step >= least_step_s), least_step_s)
    time_of_day_s = (
        3600 * start.hour + 60 * start.minute + start.second + start.microsecond / 1e6 if start else 0
    )
    first, last = math.ceil((start_s + time_of_day_s) / step), math.floor((end_s + time_of_day_s) / step)
    return step, [number * step - time_of_day_s for number in range(first, last + 1)]


class TimeAxis(pg.AxisItem):
    """An axis whose ticks give elapsed time or clock time."""

    start: datetime | None = None
    """When the recording began, if clock time is shown."""

    def set_start(self, start: datetime | None) -> None:
        """Show clock time from this start, or elapsed time if it is None."""
        if str(start) != str(self.start):
            self.start = start
            self.picture = None  # pyqtgraph caches the drawn axis here.
            self.update()

    def time_text(self, time_s: float, decimals: int) -> str:
        """Return a moment of the recording as the axis would write it."""
        return clock(self.start, time_s, decimals) if self.start else elapsed(time_s, decimals)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[Any]:
        return [ticks(minVal, maxVal, size, self.start)]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        """Return the ticks' texts. Each has its unit, which saves the line that a title would take."""
        decimals = max(0, -math.floor(math.log10(spacing) + 1e-9))
        return [self.time_text(value, decimals) for value in values]
