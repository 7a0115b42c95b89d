"""Sending samples to the sound device."""

import threading
import time
from collections.abc import Callable, Generator
from typing import Any

import miniaudio
import numpy as np

from ...engine.core.errors import EarmarkError
from ...engine.media.listening import OUTPUT_RATE

_PERIOD_MS = 50
_PERIODS = 3
_LATENCY_FRAMES = OUTPUT_RATE * _PERIOD_MS * _PERIODS // 1000
# miniaudio would fall back on its null back end, which plays to nothing and says nothing.
_BACKENDS = [b for b in miniaudio.Backend if b.name not in ("NULL", "CUSTOM")]


class Output:
    """One playing of some samples."""

    def __init__(self, samples: np.ndarray, looping: Callable[[], bool], stop: threading.Event) -> None:
        self._samples, self._looping, self._stop = samples, looping, stop
        self._clock: tuple[int, float] | None = None
        self._silence = 0

    def run(self) -> None:
        """Block until the end has been heard or ``stop`` is set."""
        try:
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                1,
                OUTPUT_RATE,
                _PERIOD_MS,
                None,
                _PERIODS,
                _BACKENDS,
                app_name="Earmark",
            )
            with device:
                feed: Any = self._feed()
                next(feed)
                device.start(feed)
                while not self._stop.wait(0.02) and self._silence < 2 * _LATENCY_FRAMES and device.running:
                    pass
        except miniaudio.MiniaudioError as error:
            raise EarmarkError("No audio device was found, so nothing can be played.") from error

    def frame(self) -> float | None:
        """The frame being heard now, or None before the device has started."""
        if self._clock is None:
            return None
        sent, when = self._clock
        since = min(time.monotonic() - when, _PERIOD_MS / 1000) * OUTPUT_RATE
        heard = max(0.0, sent - _LATENCY_FRAMES + since)
        played = sent - self._silence
        return len(self._samples) if self._silence and heard >= played else heard % len(self._samples)

    def _feed(self) -> Generator[bytes, int, None]:
        position = sent = 0
        wanted = yield b""
        while True:
            block, filled = np.zeros(wanted, np.float32), 0
            while filled < wanted and not self._silence:
                if position == len(self._samples):
                    if not self._looping():
                        break
                    position = 0
                piece = self._samples[position : position + wanted - filled]
                block[filled : filled + len(piece)] = piece
                filled, position = filled + len(piece), position + len(piece)
            self._silence += wanted - filled
            sent += wanted
            self._clock = (sent, time.monotonic())
            wanted = yield block.tobytes()
