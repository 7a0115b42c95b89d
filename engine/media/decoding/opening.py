"""Opening a decoder on all the audio that a file really holds, whatever its header says."""

import os
import re
import sys
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import soundfile

from .flac_frames import flac_fault
from .m4a import M4aStream
from .mp3_frames import count_frames
from .other_headers import unstated_bytes
from .spliced import SplicedFile
from .time_limit import TimeLimit
from .wav_header import WavLayout, read_layout

_MP3_SLACK_S = 0.2  # Decoders disagree by a few frames of padding.
_CODEC_FRAME = 1151  # Samples: just under one frame of MP3.
_OGG_TAIL_BYTES = 1 << 17  # More than the longest page.


class _SequentialFile(soundfile.SoundFile):
    """A libsndfile stream that moves only when it is read or told to seek."""

    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which garbles MP3 and fails on FLAC of unknown length.
        return False


@dataclass
class Decoder:
    """An open stream of samples, with what is known so far of its true length and its damage."""

    stream: _SequentialFile | M4aStream
    frames: int
    """How many samples each channel is believed to have."""
    notes: list[str] = field(default_factory=list)
    """Warnings for the user, each of which follows the file's name."""
    partial: bool = False
    """Whether some of the audio is lost."""
    slack: int = 0
    """How many fewer frames may be decoded without any being lost."""

    def note_loss(self, note: str) -> None:
        """Add a warning, and mark the recording as only partly read."""
        self.partial = True
        self.notes.append(note)


def open_decoder(path: Path, limit: TimeLimit) -> Decoder:
    """Open the decoder that suits a file, and check its stated length. ``limit`` will close it."""
    # This comes before the time limit, since a drive may have to wake, or the cloud to send the file.
    with path.open("rb") as file:
        head = file.read(32)
    if head[4:8] == b"ftyp":
        m4a = limit.run(lambda: limit.resources.enter_context(closing(M4aStream(path))))
        return Decoder(m4a, m4a.frames, slack=2 * _CODEC_FRAME)
    layout = read_layout(path)
    if layout and layout.is_misstated:
        return _open_misstated_wav(path, layout, limit)
    decoder = _open_unchanged(path, limit)
    if decoder.stream.format == "MP3":
        return _check_mp3(path, decoder, limit)
    if decoder.stream.format == "FLAC":
        return _check_flac(path, decoder, limit)
    if _logged_as_cut_short(decoder.stream.extra_info):
        decoder.note_loss("is cut short: the end of the file is missing")
    elif decoder.stream.format == "OGG" and _is_chained(path, head):
        decoder.note_loss("holds several streams, and only the first is read; convert it to WAV or FLAC")
    elif decoder.stream.format in ("AIFF", "CAF", "AU") and (spare := unstated_bytes(path)):
        decoder.note_loss(f"its header leaves out its last {spare:,} bytes, which may be audio")
    return decoder


def _open_unchanged(path: Path, limit: TimeLimit) -> Decoder:
    # Bytes open names that are not valid UTF-8; Windows needs text.
    return _open(limit, str(path) if sys.platform == "win32" else os.fsencode(path))


def _open(limit: TimeLimit, file: Any, **raw_format: Any) -> Decoder:
    stream = limit.run(lambda: limit.resources.enter_context(_SequentialFile(file, "r", **raw_format)))
    return Decoder(stream, stream.frames)


def _open_misstated_wav(path: Path, layout: WavLayout, limit: TimeLimit) -> Decoder:
    """Open a WAV whose header and size disagree, recovering the samples that the header leaves out."""
    stated, actual = layout.seconds(layout.stated_bytes), layout.seconds(layout.actual_bytes)
    # libsndfile stops at the end of the file by itself, but would take a tag before that for samples.
    ends_early = actual < stated and layout.data_start + layout.actual_bytes == path.stat().st_size
    if ends_early or not layout.subtype:
        decoder = _open_unchanged(path, limit)
    else:
        samples = limit.resources.enter_context(SplicedFile(path, layout.data_start, layout.actual_bytes))
        decoder = _open(
            limit,
            samples,
            samplerate=layout.sample_rate,
            channels=layout.channels,
            subtype=layout.subtype,
            endian="LITTLE",
            format="RAW",
        )
    if layout.is_whole:
        return decoder
    if not layout.subtype:
        decoder.note_loss("its header and its size disagree, so some audio may be missing")
    elif actual < stated:
        decoder.note_loss(f"is cut short: {actual:.2f} s remain of {stated:.2f} s")
    else:
        decoder.notes.append(_recovered("its header states", stated, actual))
    return decoder


def _check_flac(path: Path, decoder: Decoder, limit: TimeLimit) -> Decoder:
    """Return a decoder for all of a FLAC's frames: the one given, or a new one if that would stop early."""
    if (found := flac_fault(path)) is None:
        return decoder
    if found.is_joined:
        decoder.note_loss("is several files joined end to end, and only the first is read; use those files")
        return decoder
    size = path.stat().st_size - found.rest_start
    whole = _open(
        limit, limit.resources.enter_context(SplicedFile(path, found.rest_start, size, found.true_head))
    )
    rate = whole.stream.samplerate
    whole.notes.append(_recovered("its header states", decoder.frames / rate, whole.frames / rate))
    return whole


def _recovered(cause: str, stated_s: float, actual_s: float) -> str:
    return f"{cause} {stated_s:.2f} s, but {actual_s:.2f} s were recovered"


def _check_mp3(path: Path, decoder: Decoder, limit: TimeLimit) -> Decoder:
    """Return a decoder for all of an MP3's frames: the one given, or a new one if that would stop early."""
    if (found := count_frames(path)) is None:
        return replace(decoder, slack=_CODEC_FRAME)
    rate = decoder.stream.samplerate
    stated, actual = decoder.frames / rate, found.samples / rate
    if actual > stated + _MP3_SLACK_S:
        size = found.end - found.start
        mended = limit.resources.enter_context(SplicedFile(path, found.start, size, head=found.true_tag))
        decoder = _open(limit, mended)
        cause = "its length tag states" if found.has_wrong_tag else "it has no length tag and seems to last"
        decoder.notes.append(_recovered(cause, stated, actual))
    elif actual < stated - _MP3_SLACK_S:
        decoder.frames = found.samples
        if found.has_wrong_tag:
            decoder.note_loss(f"is cut short: {actual:.2f} s remain of {stated:.2f} s")
    if found.damaged_bytes:
        decoder.note_loss(
            f"has {found.damaged_bytes:,} damaged bytes part-way, so later sounds may be timed too early"
        )
    return replace(decoder, slack=round(_MP3_SLACK_S * rate))


def _logged_as_cut_short(log: str) -> bool:
    """Return whether libsndfile's log tells of a missing end, its only sign for Ogg, AIFF, AU and W64."""
    sizes = re.search(r"^ *(?:SSND|riff|Data Size) +: (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    return "lacks an end-of-stream bit" in log or (sizes is not None and int(sizes[1]) > int(sizes[2]))


def _is_chained(path: Path, head: bytes) -> bool:
    """Return whether an Ogg file's last page has another serial number than its first."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _OGG_TAIL_BYTES))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    return len(page) >= 18 and page[14:18] != head[14:18]
