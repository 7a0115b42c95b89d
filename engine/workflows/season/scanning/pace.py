"""How far a scan has got, how fast it is going and when it will end."""

import time
from dataclasses import dataclass, field

from ....runtime.phrases import duration


@dataclass
class Pace:
    """The progress of a scan, in seconds of audio. As text, it is the line that the user sees."""

    total_s: float
    done_s: float
    """At first, what an earlier run left done. It does not count towards the speed."""
    scanned_s: float = 0.0
    """What this run has done."""
    _started: float = field(default_factory=time.monotonic)

    def add(self, seconds: float) -> None:
        """Count so much more audio as scanned."""
        self.done_s += seconds
        self.scanned_s += seconds

    @property
    def speed(self) -> float:
        """How many times faster than real time this run is going."""
        return self.scanned_s / max(time.monotonic() - self._started, 1e-3)

    def __str__(self) -> str:
        decimals = 2 if self.total_s < 36_000 else 1
        done = f"{self.done_s / 3600:,.{decimals}f} of {self.total_s / 3600:,.{decimals}f} h"
        if not self.scanned_s:
            return done
        left_s = max(0, self.total_s - self.done_s) / self.speed
        return f"{done}, {self.speed:,.0f}× real time, {duration(round(left_s))} left"
