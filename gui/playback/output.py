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
_BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]


class Output:
    """One playing of some mono samples on the sound device, repeated while ``looping()`` is true."""

    def __init__(self, samples: np.ndarray, looping: Callable[[], bool], stop: threading.Event) -> None:
        self._samples, self._looping, self._stop = samples, looping, stop
        self._last_sent: tuple[int, float] | None = None
        """How many frames the device has been sent, and when it was sent the last of them."""
        self._silent_frames = 0
        """How many frames of silence have been sent since the samples ran out."""

    def run(self) -> None:
        """Play the samples, and block until they end or ``stop`` is set."""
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
                feed: Any = self._feed()
                next(feed)
                device.start(feed)
                while not self._stop.wait(0.02):
                    if self._silent_frames >= 2 * _LATENCY_FRAMES or not device.running:
                        break
        except miniaudio.MiniaudioError as error:
            raise EarmarkError("No audio device was found, so nothing can be played.") from error

    def frame(self) -> float | None:
        """Return the frame that is sounding, or None before the device has started."""
        if self._last_sent is None:
            return None
        sent, sent_at = self._last_sent
        frames_since = min(time.monotonic() - sent_at, _PERIOD_MS / 1000) * OUTPUT_RATE
        played = max(0.0, sent - _LATENCY_FRAMES + frames_since)
        if self._silent_frames and played >= sent - self._silent_frames:
            return len(self._samples)
        return played % len(self._samples)

    def _feed(self) -> Generator[bytes, int, None]:
        """Yield as many frames as the device asks for each time, with silence after the end."""
        position = sent = 0
        wanted = yield b""
        while True:
            block = np.zeros(wanted, np.float32)
            filled = 0
            while filled < wanted and not self._silent_frames:
                if position == len(self._samples):
                    if not self._looping():
                        break
                    position = 0
                piece = self._samples[position : position + wanted - filled]
                block[filled : filled + len(piece)] = piece
                filled += len(piece)
                position += len(piece)
            self._silent_frames += wanted - filled
            sent += wanted
            self._last_sent = (sent, time.monotonic())
            wanted = yield block.tobytes()
