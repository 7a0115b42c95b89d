"""Opening a decoder on all the audio that a file really holds, whatever its header says."""

import os
import re
import struct
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import soundfile

from .m4a import M4aStream
from .mp3_frames import count_frames
from .spliced import Spliced
from .wav_header import WavLayout, read_layout

_MP3_SLACK_S = 0.2  # Decoders disagree by a few frames of padding.
_CODEC_FRAME = 1151
_OGG_TAIL_BYTES = 1 << 17  # More than the longest page.


class _Stream(soundfile.SoundFile):
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which garbles MP3 and fails on FLAC of unknown length.
        return False


@dataclass
class Opened:
    stream: _Stream | M4aStream
    frames: int
    notes: list[str] = field(default_factory=list)
    partial: bool = False
    slack: int = 0
    """How many fewer frames may be decoded without any being lost."""

    def lost(self, note: str) -> None:
        self.partial = True
        self.notes.append(note)


def open_stream(path: Path, resources: ExitStack) -> Opened:
    with path.open("rb") as file:
        head = file.read(32)
    if head[4:8] == b"ftyp":
        stream = M4aStream(path)
        resources.callback(stream.close)
        return Opened(stream, stream.frames, slack=2 * _CODEC_FRAME)
    layout = read_layout(path)
    if layout and abs(layout.actual_bytes - layout.stated_bytes) >= layout.frame_bytes:
        return _misstated_wav(path, layout, resources)
    opened = _as_it_is(path, resources)
    if opened.stream.format == "MP3":
        return _mp3(path, opened, resources)
    if _logged_as_cut_short(opened.stream.extra_info):
        opened.lost("is cut short: the end of the file is missing")
    elif opened.stream.format == "OGG" and _is_chained(path, head):
        opened.lost("holds several streams, and only the first is read; convert it to WAV or FLAC")
    elif opened.stream.format == "AIFF" and (spare := _after_aiff(path, head)) > 1024:
        opened.lost(f"its header leaves out its last {spare:,} bytes, which may be audio")
    return opened


def _as_it_is(path: Path, resources: ExitStack) -> Opened:
    # Bytes open names that are not valid UTF-8; Windows needs text.
    return _opened(resources, str(path) if sys.platform == "win32" else os.fsencode(path))


def _opened(resources: ExitStack, file: Any, *description: Any) -> Opened:
    stream = resources.enter_context(_Stream(file, "r", *description))
    return Opened(stream, stream.frames)


def _misstated_wav(path: Path, layout: WavLayout, resources: ExitStack) -> Opened:
    stated, actual = layout.seconds(layout.stated_bytes), layout.seconds(layout.actual_bytes)
    if not layout.subtype:
        opened = _as_it_is(path, resources)
        opened.lost("its header and its size disagree, so some audio may be missing")
    elif actual < stated:
        opened = _as_it_is(path, resources)
        opened.lost(f"is cut short: {actual:.2f} s remain of {stated:.2f} s")
    else:
        samples = resources.enter_context(Spliced(path, layout.data_start, layout.actual_bytes))
        opened = _opened(
            resources, samples, layout.sample_rate, layout.channels, layout.subtype, "LITTLE", "RAW"
        )
        opened.notes.append(f"its header states {stated:.2f} s, but {actual:.2f} s were recovered")
    return opened


def _mp3(path: Path, opened: Opened, resources: ExitStack) -> Opened:
    if (found := count_frames(path)) is None:
        return replace(opened, slack=_CODEC_FRAME)
    rate = opened.stream.samplerate
    stated, actual = opened.frames / rate, found.samples / rate
    if actual > stated + _MP3_SLACK_S:
        mended = resources.enter_context(Spliced(path, found.start, found.end - found.start, found.tag))
        opened = _opened(resources, mended)
        cause = "its length tag states" if found.tagged else "it has no length tag and seems to last"
        opened.notes.append(f"{cause} {stated:.2f} s, but {actual:.2f} s were recovered")
    elif actual < stated - _MP3_SLACK_S:
        opened.frames = found.samples
        if found.tagged:
            opened.lost(f"is cut short: {actual:.2f} s remain of {stated:.2f} s")
    if found.skipped:
        opened.lost(f"has {found.skipped:,} damaged bytes part-way, so later sounds may be timed too early")
    return replace(opened, slack=round(_MP3_SLACK_S * rate))


def _logged_as_cut_short(log: str) -> bool:
    """For Ogg, AIFF and Wave64, libsndfile notes a missing end in its log and nowhere else."""
    sizes = re.search(r"^ ?(?:SSND|riff) : (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    return "lacks an end-of-stream bit" in log or (sizes is not None and int(sizes[1]) > int(sizes[2]))


def _is_chained(path: Path, head: bytes) -> bool:
    """Whether the last page has another serial number than the first."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _OGG_TAIL_BYTES))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    return len(page) >= 18 and page[14:18] != head[14:18]


def _after_aiff(path: Path, head: bytes) -> int:
    return path.stat().st_size - 8 - struct.unpack_from(">I", head, 4)[0]
