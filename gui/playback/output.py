"""Sending samples to the sound device."""

import threading
import time
from collections.abc import Generator
from typing import Any

import miniaudio
import numpy as np

from ...engine.core.errors import EarmarkError
from ...engine.media.listening import OUTPUT_RATE
from .feeds import Feed

_PERIOD_MS = 50
_PERIODS = 3
_LATENCY_FRAMES = OUTPUT_RATE * _PERIOD_MS * _PERIODS // 1000
# miniaudio would fall back on its null back end, which plays to nothing and says nothing.
_BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]


class Output:
    """One playing of a feed's mono samples on the sound device."""

    def __init__(self, feed: Feed, stop: threading.Event) -> None:
        self._feed, self._stop = feed, stop
        self._last_sent: tuple[int, int, float] | None = None
        """How many of the feed's frames the device has been sent, how many silent ones since, and when."""

    def run(self) -> None:
        """Play the samples, and block until they end or ``stop`` is set."""
        self._feed.top_up()
        try:
            device = miniaudio.PlaybackDevice(
                output_format=miniaudio.SampleFormat.FLOAT32,
                nchannels=1,
                sample_rate=OUTPUT_RATE,
                buffersize_msec=_PERIOD_MS,
                device_id=None,
                callback_periods=_PERIODS,
                backends=_BACKENDS,
                app_name="Earmark",
            )
            with device:
                blocks: Any = self._blocks()
                next(blocks)
                device.start(blocks)
                while not self._stop.wait(0.02):
                    self._feed.top_up()
                    silent_frames = self._last_sent[1] if self._last_sent else 0
                    if (self._feed.ended and silent_frames >= 2 * _LATENCY_FRAMES) or not device.running:
                        break
        except miniaudio.MiniaudioError as error:
            raise EarmarkError("No audio device was found, so nothing can be played.") from error

    def frame(self) -> float | None:
        """Return how many of the feed's frames have sounded, or None before the device has started."""
        if self._last_sent is None:
            return None
        sent, silent_frames, sent_at = self._last_sent
        frames_since = min(time.perf_counter() - sent_at, _PERIOD_MS / 1000) * OUTPUT_RATE
        return min(max(0.0, sent + silent_frames - _LATENCY_FRAMES + frames_since), sent)

    def _blocks(self) -> Generator[bytes, int, None]:
        """Yield as many frames as the device asks for each time, with silence where the feed has none."""
        sent = silent_frames = 0
        wanted = yield b""
        while True:
            block = np.zeros(wanted, np.float32)
            filled = 0
            while filled < wanted and len(piece := self._feed.take(wanted - filled)):
                block[filled : filled + len(piece)] = piece
                filled += len(piece)
            sent += filled
            silent_frames = wanted - filled + (0 if filled else silent_frames)
            self._last_sent = (sent, silent_frames, time.perf_counter())
            wanted = yield block.tobytes()
