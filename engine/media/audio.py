"""Decoding audio to mono float32, saying so whenever some of it is missing or had to be mended."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import miniaudio
import numpy as np
import soundfile

from ..core.errors import InputError, os_cause
from ..core.recording import AudioInfo, Status
from .wav_header import SampleBytes, read_layout

_BLOCK_FRAMES = 1 << 15
_UNKNOWN_LENGTH = 1 << 62
_MP3_RUN_UP = 16_384  # The first frames after a seek in an MP3 are wrong.
_MP3_SLACK_S = 0.2  # Decoders disagree by a few frames of padding.
_NEEDS_CONVERTING = (".m4a", ".aac", ".wma", ".wac", ".w4v")


class _Stream(soundfile.SoundFile):
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which garbles MP3 and fails on FLAC of unknown length.
        return False


class AudioFile:
    """An open recording. Raises `InputError` if none of it can be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._notes: list[str] = []
        self._partial = False
        self._resources = ExitStack()
        try:
            self._stream = self._resources.enter_context(self._open())
        except (OSError, soundfile.SoundFileError) as error:
            self._resources.close()
            raise InputError(path, _cause(path, error)) from error
        self.sample_rate: int = self._stream.samplerate
        self._frames: int = self._stream.frames
        if _logged_as_cut_short(self._stream.extra_info):
            self._partial = True
            self._notes.append("is cut short: the end of the file is missing")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def info(self) -> AudioInfo:
        """What the header says or, once `blocks` has run out, what was really decoded."""
        if self._frames >= _UNKNOWN_LENGTH or self._frames == 0:
            for _ in self.blocks():
                pass
        status = Status.PARTIAL if self._partial else Status.OK
        return AudioInfo(status, self._frames / self.sample_rate, self.sample_rate, "; ".join(self._notes))

    def blocks(self) -> Iterator[np.ndarray]:
        """Decode from start to end, keeping whatever comes before any damage."""
        stated, decoded, invalid, broken = self._frames, 0, 0, False
        while not broken:
            block, broken = self._next(_BLOCK_FRAMES)
            if not len(block):
                break
            decoded += len(block)
            invalid += _zero_invalid(block)
            yield block
        if not decoded:
            raise InputError(self.path, "its audio cannot be decoded" if broken else "holds no audio")
        self._frames = decoded
        if invalid:
            self._notes.append(f"{invalid:,} of its samples were not numbers, and count as silence")
        self._check_length(stated / self.sample_rate, decoded / self.sample_rate, broken)

    def read(self, start_s: float, end_s: float) -> np.ndarray:
        """The samples between two moments; fewer where the file ends first. One call per opening."""
        first = max(0, round(start_s * self.sample_rate))
        wanted = min(round(end_s * self.sample_rate), self._frames) - first
        if wanted <= 0:
            return np.zeros(0, np.float32)
        run_up = min(first, _MP3_RUN_UP) if self._stream.format == "MP3" else 0
        try:
            if first > run_up:
                self._stream.seek(first - run_up)
        except soundfile.SoundFileError as error:
            raise InputError(self.path, f"cannot be read at {start_s:.1f} s") from error
        samples = self._next(run_up + wanted)[0][run_up:]
        _zero_invalid(samples)
        return samples

    def _open(self) -> _Stream:
        layout = read_layout(self.path)
        if layout and abs(layout.actual_bytes - layout.stated_bytes) >= layout.frame_bytes:
            stated, actual = layout.seconds(layout.stated_bytes), layout.seconds(layout.actual_bytes)
            if actual > stated and layout.subtype:
                self._notes.append(f"its header states {stated:.2f} s, but {actual:.2f} s were recovered")
                samples: Any = self._resources.enter_context(SampleBytes(self.path, layout))
                return _Stream(
                    samples, "r", layout.sample_rate, layout.channels, layout.subtype, "LITTLE", "RAW"
                )
            self._partial = True
            self._notes.append(
                f"is cut short: {actual:.2f} s remain of {stated:.2f} s"
                if layout.subtype
                else "its header and its size disagree, so some audio may be missing"
            )
        # Bytes open names that are not valid UTF-8; Windows needs text.
        name: Any = str(self.path) if sys.platform == "win32" else os.fsencode(self.path)
        return _Stream(name)

    def _next(self, frames: int) -> tuple[np.ndarray, bool]:
        """Up to ``frames`` mono samples, and whether the decoder gave up."""
        buffer = np.full((frames, self._stream.channels), np.nan, np.float32)
        try:
            block, broken = self._stream.read(frames, out=buffer), False
        except soundfile.SoundFileError:
            # The error hides how far the decoder got; the rows that it overwrote tell.
            block, broken = buffer[~np.isnan(buffer[:, 0])], True
        return (block[:, 0] if block.shape[1] == 1 else block.mean(axis=1)), broken

    def _check_length(self, stated_s: float, decoded_s: float, broken: bool) -> None:
        slack_s = 0.0
        if self._stream.format == "MP3":
            slack_s = _MP3_SLACK_S
            stated_s = _untagged_mp3_seconds(self.path) or stated_s
        known = stated_s * self.sample_rate < _UNKNOWN_LENGTH
        if known and decoded_s < stated_s - slack_s:
            self._partial = True
            self._notes.append(f"only the first {decoded_s:.2f} s of {stated_s:.2f} s could be decoded")
        elif broken and not known:
            self._partial = True
            self._notes.append(f"is damaged after {decoded_s:.2f} s")


def probe(path: Path) -> AudioInfo:
    """Read a file's header. A file that cannot be read is reported, not raised."""
    try:
        with AudioFile(path) as audio:
            return audio.info()
    except InputError as error:
        return AudioInfo(Status.FAILED, message=error.cause)


def read_span(path: Path, start_s: float, end_s: float) -> tuple[np.ndarray, int]:
    """Return the mono samples between two moments, and their rate."""
    with AudioFile(path) as audio:
        return audio.read(start_s, end_s), audio.sample_rate


def _zero_invalid(samples: np.ndarray) -> int:
    invalid = ~np.isfinite(samples)
    samples[invalid] = 0
    return int(np.count_nonzero(invalid))


def _logged_as_cut_short(log: str) -> bool:
    """For Ogg, AIFF and Wave64, libsndfile notes a missing end in its log and nowhere else."""
    sizes = re.search(r"^ ?(?:SSND|riff) : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    return "lacks an end-of-stream bit" in log or (sizes is not None and int(sizes[1]) > int(sizes[2]))


def _untagged_mp3_seconds(path: Path) -> float | None:
    """Count the frames of an MP3 that has no length tag. libsndfile guesses its length and stops there."""
    with path.open("rb") as file:
        head = file.read(10)
        if head[:3] == b"ID3":
            file.seek(10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:]))))
        first_frame = file.read(64)
    if b"Xing" in first_frame or b"Info" in first_frame:
        return None
    try:
        return miniaudio.mp3_get_info(path.read_bytes()).duration
    except miniaudio.DecodeError:
        return None


def _cause(path: Path, error: Exception) -> str:
    if isinstance(error, OSError):
        return f"cannot be opened: {os_cause(error)}"
    if path.stat().st_size == 0:
        return "is empty (0 bytes)"
    if path.suffix.lower() in _NEEDS_CONVERTING:
        return f"{path.suffix[1:].upper()} files cannot be decoded; convert it to WAV or FLAC"
    return "is damaged, or is not audio in a known format"
