"""Decoding audio to mono float32, saying so whenever some of it is missing or had to be mended."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import numpy as np
import soundfile

from ...core.errors import InputError, os_cause
from ...core.recording import FileInfo, ReadStatus
from ..folders import UNDECODABLE_SUFFIXES
from ..library import Channel, Track
from .opening import open_decoder
from .time_limit import TimeLimit

_BLOCK_FRAMES = 1 << 16
_UNKNOWN_LENGTH = 1 << 62
_PLAUSIBLE_RATES = range(1000, 2_000_001)
_MP3_RUN_UP = 16_384  # The first frames after a seek in an MP3 are wrong.
_WILD = 100.0  # 40 dB over full scale.
_LARGEST = 2.0**116  # A thousand channels of this can still be added in float32.
_CONVERTERS = {".wac": "Kaleidoscope", ".w4v": "Kaleidoscope", ".sud": "SoundTrap Host"}


class AudioFile:
    """An open recording, read as mono float32. Opening raises `InputError` if none of it can be read.

    A frame is one moment's sample, as in soundfile.
    """

    def __init__(self, track: Track) -> None:
        self.path, channel = (track.path, track.number) if isinstance(track, Channel) else (track, 0)
        with ExitStack() as resources:
            try:
                self._limit = resources.enter_context(TimeLimit(self.path))
                self._decoder = open_decoder(self.path, self._limit)
            except (OSError, soundfile.SoundFileError) as error:
                raise InputError(self.path, _cause(self.path, error)) from error
            self._stream = self._decoder.stream
            self.sample_rate: int = self._stream.samplerate
            self.channels: int = self._stream.channels
            self.format: str = "WAV" if self._stream.format == "RAW" else self._stream.format
            if self.sample_rate not in _PLAUSIBLE_RATES:
                raise InputError(self.path, f"its header is damaged: it states {self.sample_rate:,} Hz")
            if channel > self.channels > 1:
                raise InputError(self.path, f"has {self.channels} channels, so it has no channel {channel}")
            self._resources = resources.pop_all()
        self._column: int | None = None  # The one channel to keep, or None for the mean of all.
        if self.channels == 1:
            self._column = 0
        elif channel:
            self._column = channel - 1
        # Uncompressed samples are only copied, which cannot loop, and is not worth a change of thread.
        self._is_plain = self.seeks_exactly and self.format != "FLAC"
        self._has_read = False
        self._not_numbers = self._wild = 0  # Counts among the samples read so far.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def has_bad_samples(self) -> bool:
        """Whether any sample read so far was not a number, or lay absurdly far beyond full scale."""
        return bool(self._not_numbers or self._wild)

    @property
    def seeks_exactly(self) -> bool:
        """Whether the samples are the same to the last bit, wherever decoding began."""
        return self._stream.subtype.startswith(("PCM", "FLOAT", "DOUBLE"))

    def info(self) -> FileInfo:
        """Return the length, rate and warnings: from the header or, once `blocks` has run out, as decoded."""
        decoder = self._decoder
        if decoder.frames >= _UNKNOWN_LENGTH or decoder.frames <= 0:
            return self.decoded_info()
        status = ReadStatus.PARTIAL if decoder.partial else ReadStatus.OK
        seconds = decoder.frames / self.sample_rate
        return FileInfo(status, seconds, self.sample_rate, message="; ".join(decoder.notes))

    def decoded_info(self) -> FileInfo:
        """Decode the whole of a file that has just been opened, and return its true `info`."""
        for _ in self.blocks():
            pass
        return self.info()

    def blocks(self, first: int = 0) -> Iterator[np.ndarray]:
        """Yield blocks of samples from here to the end, keeping whatever comes before any damage.

        After `seek` or `skip`, pass the frame that was reached as ``first``, so that the length adds up.
        """
        stated = self._decoder.frames
        decoded = first
        broken = False
        while not broken:
            block, broken = self._decode(_BLOCK_FRAMES)
            if not len(block):
                break
            decoded += len(block)
            yield block
        if not decoded:
            raise InputError(self.path, "its audio cannot be decoded" if broken else "holds no audio")
        self._decoder.frames = decoded
        if self._not_numbers:
            self._decoder.notes.append(
                f"{self._not_numbers:,} of its samples were not numbers, and count as silence"
            )
        if self._wild:
            self._decoder.notes.append(
                f"{self._wild:,} of its samples lay far beyond full scale: lone ones are passed over, "
                "but a burst can hide the sounds near it"
            )
        self._check_length(stated / self.sample_rate, decoded / self.sample_rate, broken)

    def read(self, start_s: float, end_s: float) -> np.ndarray:
        """Return the samples between two moments; fewer where the file ends first."""
        first = max(0, round(start_s * self.sample_rate))
        wanted = min(round(end_s * self.sample_rate), self._decoder.frames) - first
        if wanted <= 0:
            return np.zeros(0, np.float32)
        self.seek(first)
        samples, _ = self._decode(wanted)
        return samples

    def seek(self, frame: int) -> None:
        """Move to a frame, or raise `InputError` if the decoder cannot.

        After other reading, a lossy decoder's samples may differ a little from a fresh one's.
        """
        run_up = min(frame, _MP3_RUN_UP) if self.format == "MP3" else 0
        try:
            if frame > run_up or self._has_read:
                self._limit.run(lambda: self._stream.seek(frame - run_up))
        except soundfile.SoundFileError as error:
            raise InputError(self.path, f"cannot be read at {frame / self.sample_rate:.1f} s") from error
        if run_up:
            self._decode(run_up)

    def skip(self, frames: int) -> bool:
        """Decode this many frames and drop them. Returns whether there were that many."""
        while frames:
            block, broken = self._decode(min(frames, _BLOCK_FRAMES))
            if broken or not len(block):
                return False
            frames -= len(block)
        return True

    def _decode(self, frames: int) -> tuple[np.ndarray, bool]:
        """Return up to ``frames`` mono samples, and whether the decoder gave up."""
        self._has_read = True
        if self._is_plain:
            return self._decode_now(frames)
        return self._limit.run(lambda: self._decode_now(frames), extra_s=frames / self.sample_rate)

    def _decode_now(self, frames: int) -> tuple[np.ndarray, bool]:
        if self._is_plain and isinstance(self._stream, soundfile.SoundFile):
            try:
                if self._stream.subtype != "PCM_16":
                    return self._mono(self._stream.read(frames, "float32", always_2d=True)), False
                # The commonest kind, which NumPy converts three times as fast as libsndfile does.
                return self._mono_of_16_bits(self._stream.read(frames, "int16", always_2d=True)), False
            except soundfile.SoundFileError:
                return np.zeros(0, np.float32), True
        buffer = np.full((frames, self.channels), np.nan, np.float32)
        try:
            block, broken = self._stream.read(frames, out=buffer), False
        except soundfile.SoundFileError:
            # The error hides how far the decoder got; the rows that it overwrote tell.
            block, broken = buffer[~np.isnan(buffer[:, 0])], True
        return self._mono(block), broken

    def _mono_of_16_bits(self, block: np.ndarray) -> np.ndarray:
        """Reduce (frames, channels) of int16 to one channel of float32, in which their sums are exact."""
        if self._column is not None:
            samples = block[:, self._column].astype(np.float32)
            samples *= np.float32(2**-15)
            return samples
        channels = block.astype(np.float32).T
        return np.divide(sum(channels[1:], channels[0]), np.float32(2**15 * self.channels))

    def _mono(self, block: np.ndarray) -> np.ndarray:
        """Reduce (frames, channels) to one channel, zeroing and counting samples that are not numbers."""
        if self._column is not None:
            block = block[:, self._column, None]
        if not self._stream.subtype.startswith("PCM"):
            peak = _peak(block)
            if not np.isfinite(peak):
                invalid = ~np.isfinite(block)
                block[invalid] = 0
                self._not_numbers += int(np.count_nonzero(invalid))
                peak = _peak(block)
            if peak > _WILD:
                self._wild += _count_wild(block)
            if peak > _LARGEST:
                return block.mean(axis=1, dtype=np.float64).astype(np.float32)
        if block.shape[1] == 1:
            return np.ascontiguousarray(block[:, 0])
        # Adding whole channels is ten times as fast as a mean along the short axis.
        return sum(block.T[1:], block[:, 0]) / np.float32(self.channels)

    def _check_length(self, stated_s: float, decoded_s: float, broken: bool) -> None:
        """Note a loss if decoding ended early."""
        slack_s = self._decoder.slack / self.sample_rate
        known = stated_s * self.sample_rate < _UNKNOWN_LENGTH
        if known and decoded_s < stated_s - slack_s:
            self._decoder.note_loss(f"only the first {decoded_s:.2f} s of {stated_s:.2f} s could be decoded")
        elif broken and not known:
            self._decoder.note_loss(f"is damaged after {decoded_s:.2f} s")


def _peak(block: np.ndarray) -> float:
    """Return the size of the largest sample, or NaN if any is not a number."""
    return float(np.maximum(block.max(initial=0), -block.min(initial=0)))


def _count_wild(block: np.ndarray) -> int:
    """Count the samples far beyond full scale, unless the audio is on another scale, such as ±32,768."""
    sizes = np.abs(block[block != 0])
    return int(np.count_nonzero(sizes > _WILD)) if np.median(sizes.astype(np.float64)) < 0.5 else 0


def probe(track: Track) -> FileInfo:
    """Check a recording's header and its last moment. One that cannot be read is reported, not raised."""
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
    """Return whether the last 2 ms before the stated end can be decoded."""
    with suppress(InputError):
        return len(read_span(track, seconds - 0.002, seconds)[0]) > 0
    return False


def _cause(path: Path, error: Exception) -> str:
    """Say why a file could not be opened, in words that follow its name."""
    if isinstance(error, OSError):
        return f"cannot be opened: {os_cause(error)}"
    if path.stat().st_size == 0:
        return "is empty (0 bytes)"
    if (suffix := path.suffix.lower()) in UNDECODABLE_SUFFIXES:
        converter = _CONVERTERS.get(suffix, "a program such as Audacity")
        return f"{suffix[1:].upper()} files cannot be decoded; convert it to WAV or FLAC with {converter}"
    if suffix in (".m4a", ".m4b"):
        return "is a damaged or unfinished M4A file; if another program plays it, convert it to WAV or FLAC"
    return "is damaged, or is not audio in a known format"
