"""Decoding audio to mono float32, saying so whenever some of it is missing or had to be mended."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import numpy as np
import soundfile

from ...core.errors import InputError, os_cause
from ...core.recording import FileInfo, ReadStatus
from ..library import Channel, Track
from .opening import open_stream

_BLOCK_FRAMES = 1 << 16
_UNKNOWN_LENGTH = 1 << 62
_RATES = range(1000, 2_000_001)
_MP3_RUN_UP = 16_384  # The first frames after a seek in an MP3 are wrong.
_NEEDS_CONVERTING = (".aac", ".wma", ".wac", ".w4v")


class AudioFile:
    """An open recording. Raises `InputError` if none of it can be read."""

    def __init__(self, track: Track) -> None:
        self.path, channel = (track.path, track.number) if isinstance(track, Channel) else (track, 0)
        with ExitStack() as resources:
            try:
                self._opened = open_stream(self.path, resources)
            except (OSError, soundfile.SoundFileError) as error:
                raise InputError(self.path, _cause(self.path, error)) from error
            self._stream = self._opened.stream
            self.sample_rate: int = self._stream.samplerate
            self.channels: int = self._stream.channels
            self.format: str = self._stream.format
            if self.sample_rate not in _RATES:
                raise InputError(self.path, f"its header is damaged: it states {self.sample_rate:,} Hz")
            if channel > self.channels > 1:
                raise InputError(self.path, f"has {self.channels} channels, so it has no channel {channel}")
            self._resources = resources.pop_all()
        self._column = 0 if self.channels == 1 else channel - 1 if channel else None
        self._moved = False
        self.invalid = 0
        """How many of the samples read so far were not numbers."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def seeks_exactly(self) -> bool:
        """Whether the samples are the same to the last bit, wherever decoding began."""
        return self._stream.subtype.startswith(("PCM", "FLOAT", "DOUBLE"))

    def info(self) -> FileInfo:
        """What the header says or, once `blocks` has run out, what was really decoded."""
        opened = self._opened
        if opened.frames >= _UNKNOWN_LENGTH or opened.frames <= 0:
            return self.decoded_info()
        status = ReadStatus.PARTIAL if opened.partial else ReadStatus.OK
        return FileInfo(status, opened.frames / self.sample_rate, self.sample_rate, "; ".join(opened.notes))

    def decoded_info(self) -> FileInfo:
        for _ in self.blocks():
            pass
        return self.info()

    def blocks(self, first: int = 0) -> Iterator[np.ndarray]:
        """Decode to the end, keeping whatever comes before any damage. ``first`` is where it stands."""
        stated, decoded, broken = self._opened.frames, first, False
        while not broken:
            block, broken = self.next(_BLOCK_FRAMES)
            if not len(block):
                break
            decoded += len(block)
            yield block
        if not decoded:
            raise InputError(self.path, "its audio cannot be decoded" if broken else "holds no audio")
        self._opened.frames = decoded
        if self.invalid:
            self._opened.notes.append(
                f"{self.invalid:,} of its samples were not numbers, and count as silence"
            )
        self._check_length(stated / self.sample_rate, decoded / self.sample_rate, broken)

    def read(self, start_s: float, end_s: float) -> np.ndarray:
        """The samples between two moments; fewer where the file ends first."""
        first = max(0, round(start_s * self.sample_rate))
        wanted = min(round(end_s * self.sample_rate), self._opened.frames) - first
        if wanted <= 0:
            return np.zeros(0, np.float32)
        self.seek(first)
        return self.next(wanted)[0]

    def seek(self, frame: int) -> None:
        """After other reading, a lossy decoder's samples may differ a little from a fresh one's."""
        run_up = min(frame, _MP3_RUN_UP) if self.format == "MP3" else 0
        try:
            if frame > run_up or self._moved:
                self._stream.seek(frame - run_up)
        except soundfile.SoundFileError as error:
            raise InputError(self.path, f"cannot be read at {frame / self.sample_rate:.1f} s") from error
        if run_up:
            self.next(run_up)

    def skip(self, frames: int) -> bool:
        """Decode so many and drop them. Returns whether there were that many."""
        while frames:
            block, broken = self.next(min(frames, _BLOCK_FRAMES))
            if broken or not len(block):
                return False
            frames -= len(block)
        return True

    def next(self, frames: int) -> tuple[np.ndarray, bool]:
        """Up to ``frames`` mono samples, and whether the decoder gave up."""
        self._moved = True
        if (
            isinstance(self._stream, soundfile.SoundFile)
            and self._stream.subtype == "PCM_16"
            and self.format != "FLAC"
        ):
            # The commonest kind, which NumPy converts three times as fast as libsndfile does.
            try:
                block = self._stream.read(frames, "int16", always_2d=True) * np.float32(2**-15)
            except soundfile.SoundFileError:
                return np.zeros(0, np.float32), True
            return self._mono(block), False
        buffer = np.full((frames, self.channels), np.nan, np.float32)
        try:
            block, broken = self._stream.read(frames, out=buffer), False
        except soundfile.SoundFileError:
            # The error hides how far the decoder got; the rows that it overwrote tell.
            block, broken = buffer[~np.isnan(buffer[:, 0])], True
        return self._mono(block), broken

    def _mono(self, block: np.ndarray) -> np.ndarray:
        if self._column is not None:
            block = block[:, self._column, None]
        if not self._stream.subtype.startswith("PCM"):
            invalid = ~np.isfinite(block)
            block[invalid] = 0
            self.invalid += int(np.count_nonzero(invalid))
        if block.shape[1] == 1:
            return np.ascontiguousarray(block[:, 0])
        # Adding whole channels is ten times as fast as a mean along the short axis.
        return sum(block.T[1:], block[:, 0]) / np.float32(self.channels)

    def _check_length(self, stated_s: float, decoded_s: float, broken: bool) -> None:
        slack_s = self._opened.slack / self.sample_rate
        known = stated_s * self.sample_rate < _UNKNOWN_LENGTH
        if known and decoded_s < stated_s - slack_s:
            self._opened.lost(f"only the first {decoded_s:.2f} s of {stated_s:.2f} s could be decoded")
        elif broken and not known:
            self._opened.lost(f"is damaged after {decoded_s:.2f} s")


def probe(track: Track) -> FileInfo:
    """Read a file's header and its last moment. A file that cannot be read is reported, not raised."""
    try:
        with AudioFile(track) as audio:
            info = audio.info()
        if audio.format not in ("FLAC", "M4A") or _has_its_end(track, info.seconds):
            return info
        with AudioFile(track) as audio:
            return audio.decoded_info()
    except InputError as error:
        return FileInfo(ReadStatus.FAILED, message=error.cause)


def read_span(track: Track, start_s: float, end_s: float) -> tuple[np.ndarray, int]:
    """Return the mono samples between two moments, and their rate."""
    with AudioFile(track) as audio:
        return audio.read(start_s, end_s), audio.sample_rate


def _has_its_end(track: Track, seconds: float) -> bool:
    with suppress(InputError):
        return len(read_span(track, seconds - 0.002, seconds)[0]) > 0
    return False


def _cause(path: Path, error: Exception) -> str:
    if isinstance(error, OSError):
        return f"cannot be opened: {os_cause(error)}"
    if path.stat().st_size == 0:
        return "is empty (0 bytes)"
    if path.suffix.lower() in _NEEDS_CONVERTING:
        return f"{path.suffix[1:].upper()} files cannot be decoded; convert it to WAV or FLAC"
    if path.suffix.lower() == ".m4a":
        return "is a damaged or unfinished M4A file; if another program plays it, convert it to WAV or FLAC"
    return "is damaged, or is not audio in a known format"
