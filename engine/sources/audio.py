"""The adapter for a folder of recordings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

import numpy as np

from ..catalogue import Method
from ..core.bags import Bags
from ..core.box import Box
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.origin import origin_from_name
from ..core.recording import FileHeader, FileInfo, ReadStatus, Recording
from ..instances.extractor import Extractor, HeardClip
from ..instances.sound_words import describe_sounds
from ..media.decoding.audio import AudioFile, probe, read_span
from ..media.decoding.flac_frames import flac_fault
from ..media.decoding.other_headers import unstated_bytes
from ..media.decoding.recorder_tags import read_origin
from ..media.decoding.wav_header import read_layout
from ..media.folders import find_audio, fingerprint
from ..media.spectrograms.fragments import Fragment
from ..runtime.progress import Progress
from .files import Extract, FileSource
from .source import FeatureRange

CHANGED = "has changed since its sounds were found"
_MAY_HOLD_FLOATS = (".aif", ".aiff", ".aifc", ".caf", ".w64")


@dataclass(frozen=True)
class AudioSource(FileSource):
    """Recordings, which are cut into clips. An instance is a sound, boxed in seconds and Hz."""

    listener: Callable[[Recording, HeardClip], None] | None = field(default=None, compare=False, kw_only=True)
    """Is given each clip of the whole recordings that `load` has to decode."""

    medium: ClassVar = Medium.AUDIO
    audible: ClassVar = True
    bag_word: ClassVar = "clip"
    how_to_find_more: ClassVar = "lower threshold_db"
    files_word: ClassVar = "audio files"
    missing_message: ClassVar = "the project's audio folder is missing"

    def fingerprint(self, path: str) -> str:
        return fingerprint(self.library.file(path))

    def stamp(self, path: str, fingerprint: str) -> str:
        """Return text that changes whenever the file does, and tells apart those that were once misread.

        Release 0.1.0 missed the sounds around a spike, which only a floating-point file can hold. It also
        believed other headers' lengths, and took some whole WAVs for damaged. So of what it cached or
        scanned, those files alone are analysed again.
        """
        file, stamp = self.library.file(path), super().stamp(path, fingerprint)
        layout = read_layout(file)
        floats = layout.subtype in ("FLOAT", "DOUBLE") if layout else file.suffix.lower() in _MAY_HOLD_FLOATS
        if layout:
            mismeasured = layout.is_misstated and layout.is_whole
        else:
            mismeasured = flac_fault(file) or unstated_bytes(file)
        return stamp + ("-float" if floats else "") + ("-length" if mismeasured else "")

    def read_header(self, path: str) -> FileHeader:
        header = FileHeader(path, None, probe(self.library.track(path)), origin_from_name(path))
        with suppress(OSError, InputError):  # The probe has already put the reason in its message.
            header = self.with_origin(header._replace(fingerprint=self.fingerprint(path)))
        return header

    def with_origin(self, header: FileHeader) -> FileHeader:
        origin, doubts = read_origin(self.library.file(header.path))
        return header._replace(info=_with_notes(header.info, doubts), origin=origin)

    def box(self, bags: Bags, instance: int) -> Box:
        return bags.box(instance)

    def specimen(self, path: str, bags: Bags, instance: int, feature_range: FeatureRange) -> Fragment:
        return Fragment(self.library.track(path), bags.box(instance))

    def whereabouts(self, path: str, bags: Bags, instance: int) -> str:
        return f"{path} at {bags.box(instance).start_s:.2f} s"

    def describe(self, boxes: np.ndarray, traits: np.ndarray) -> str:
        return describe_sounds(boxes, traits)

    def clip_samples(
        self, recording: Recording, bags: Bags, clips: Sequence[int], extractor: Extractor, progress: Progress
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yield some clips of a loaded recording in order, each with the very samples that `load` measured.

        A lossy decoder's samples depend on where it began, so such a file is read as `load` read it.
        Raises `InputError` if the file is no longer what it was.
        """
        track, left = self.library.track(recording.path), set(clips)
        with AudioFile(track) as audio:
            rate = audio.sample_rate
            if judged_moments(recording) or (audio.seeks_exactly and recording.info.status is ReadStatus.OK):
                decoded = ((clip, read_span(track, *bags.edges_s[clip : clip + 2])[0]) for clip in clips)
            else:
                decoded = enumerate(samples for _, samples in extractor.clips(audio))
            for clip, samples in decoded:
                progress.check()
                if clip in left and len(samples) and rate == recording.info.sample_rate:
                    yield clip, samples
                    left.remove(clip)
                if not left:
                    return
        raise InputError(audio.path, CHANGED)

    def _find_files(self, progress: Progress) -> list[str]:
        return find_audio(self.place, progress)

    def _prepare_extraction(self, method: Method, progress: Progress) -> Extract:
        extractor = method.extractor()
        extractor.prepare(progress)

        def extract(recording: Recording, threads: int) -> tuple[Bags, FileInfo]:
            track = self.library.track(recording.path)
            if moments_s := judged_moments(recording):
                bags, info = extractor.extract_around(track, moments_s)
            else:
                listener = partial(self.listener, recording) if self.listener else None
                bags, info = extractor.extract(track, progress, threads, listener)
            # This takes the place of the header's word, whose doubts about the time still hold.
            return bags, _with_notes(info, read_origin(self.library.file(recording.path))[1])

        return extract

    def _part_wanted(self, recording: Recording) -> tuple[int, list[float]] | None:
        channel, moments_s = self.library.channel, judged_moments(recording)
        return (channel, moments_s) if channel or moments_s else None


def _with_notes(info: FileInfo, notes: Sequence[str]) -> FileInfo:
    """Return a file's info with some more warnings, leaving out those that it has."""
    new = [note for note in notes if note not in info.message]
    return replace(info, message="; ".join(filter(None, [info.message, *new])))


def judged_moments(recording: Recording) -> list[float]:
    """Return where a scanned recording is measured, or nothing if all of it is.

    The features of a few hundred reviewed hours would not fit in memory, so only the clips with a box or
    a verdict are measured, unless something was said of the whole recording.
    """
    listed_labels = set(recording.labels or ()) - set(recording.implied)
    if recording.complete or recording.exceptions or listed_labels or not recording.details.scanned:
        return []
    return sorted({annotation.box.middle_s for annotation in recording.annotations if annotation.label})
