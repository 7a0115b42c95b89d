"""M4A through PyAV, behind the few methods of a soundfile stream that `AudioFile` uses."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from soundfile import SoundFileError

from ...core.errors import InputError
from ...runtime.extras import needs_extra

_RUN_UP_S = 0.25  # A frame of AAC is built on the one before it.


class M4aStream:
    """The first audio stream of an M4A file. Like soundfile's, it raises `SoundFileError` for damage."""

    format = "M4A"
    subtype = ""
    extra_info = ""

    def __init__(self, path: Path) -> None:
        try:
            self._av: Any = import_module("av")
        except ImportError as error:
            cure = f"convert it to WAV or FLAC, since reading M4A {needs_extra('m4a')}"
            raise InputError(path, cure) from error
        self._file = path.open("rb")
        try:
            self._open_container()
            self.samplerate: int = self._stream.rate
            self.channels: int = self._stream.channels
            self.frames = round(self._stream.duration * self._stream.time_base * self.samplerate)
            if not (self.samplerate and self.channels):
                raise ValueError("it has no samples")
        except (self._av.FFmpegError, IndexError, TypeError, AttributeError, ValueError, OSError) as error:
            self._file.close()
            raise SoundFileError from error
        self.comment: str = self._container.metadata.get("comment", "")
        self._decode_from(0)

    def seek(self, frame: int) -> None:
        """Move to a frame, counted in samples from the start."""
        early_s = frame / self.samplerate - _RUN_UP_S
        try:
            if early_s > 0:
                offset = int(early_s / self._stream.time_base) + (self._stream.start_time or 0)
                self._container.seek(offset, stream=self._stream)
            else:  # A seek would miss the encoder's lead-in, which lies before the start.
                self._container.close()
                self._open_container()
        except self._av.FFmpegError as error:
            raise SoundFileError from error
        self._decode_from(frame)

    def read(self, frames: int, out: np.ndarray) -> np.ndarray:
        """Decode up to ``frames`` rows into ``out``, and return the part that was filled."""
        filled = 0
        try:
            while filled < frames:
                if not len(self._unread):
                    if (block := next(self._blocks, None)) is None:
                        break
                    self._unread = block
                part, self._unread = np.split(self._unread, [frames - filled])
                out[filled : filled + len(part)] = part
                filled += len(part)
        except (self._av.FFmpegError, ValueError, OSError) as error:
            raise SoundFileError from error
        return out[:filled]

    def close(self) -> None:
        """Close the decoder and its file."""
        self._container.close()
        self._file.close()

    def _open_container(self) -> None:
        self._file.seek(0)
        # Naming the format keeps FFmpeg from taking the file for a playlist, and fetching what it lists.
        self._container = self._av.open(self._file, "r", "mp4", metadata_errors="replace")
        self._stream = self._container.streams.audio[0]

    def _decode_from(self, frame: int) -> None:
        self._blocks = self._decoded_blocks(frame)
        self._unread = np.zeros((0, self.channels), np.float32)

    def _decoded_blocks(self, first: int) -> Iterator[np.ndarray]:
        """Yield (frames, channels) blocks from frame ``first`` on, without the encoder's padding."""
        to_float = self._av.AudioResampler("fltp")
        position = None
        for frame in self._container.decode(self._stream):
            if position is None:
                ticks = (frame.pts or 0) - (self._stream.start_time or 0)
                position = round(ticks * self._stream.time_base * self.samplerate)
            for converted in to_float.resample(frame):
                block = converted.to_ndarray().T
                yield block[max(0, first - position) : max(0, self.frames - position)]
                position += len(block)
