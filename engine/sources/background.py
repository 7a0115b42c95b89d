"""Drawing a sample of clips from a folder of background audio, and finding their sounds."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..catalogue import Method
from ..core.background import Background
from ..core.bags import Bags
from ..core.errors import InputError, os_cause
from ..core.recording import FileInfo, ReadStatus, Recording
from ..instances.clips import GOLDEN, drawn_clips
from ..media.decoding.audio import probe
from ..media.library import Library, Track, track_of
from ..runtime.atomic_files import printable
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .audio import AudioSource
from .files import Extract
from .instance_cache import InstanceCache
from .problems import failure_cause, report_problem

SAMPLE_S = 2 * 3600.0
"""About how much audio is taken. More would slow every learning, and change the rules little."""
MOST_FILES = 3000
"""How many files are opened at most. A season may have a hundred times as many."""
_REMEMBERED = 12  # How many files' fingerprints identify the folder.
_CLIPS_AT_ONCE = 6  # Few enough that one long file uses every core, and that cancelling is quick.


class BackgroundSample(NamedTuple):
    """The clips that were drawn from a folder, and what they were drawn from."""

    background: Background
    files: int
    """How many audio files the folder has."""
    seconds: float
    """How much usable audio it has. That is an estimate if only some of the files were opened."""
    labelled_files: int
    """How many files were left out for being labelled recordings."""
    fingerprints: dict[str, str]
    """Those of a few files, by path."""


class _File(NamedTuple):
    """One file of the folder, as its header shows it."""

    path: str
    track: Track
    info: FileInfo
    fingerprint: str = ""
    stamp: str = ""


class _Piece(NamedTuple):
    """A few clips of one file, which are measured and cached together."""

    file: _File
    moments_s: list[float]
    """The middle of each clip."""


@dataclass(frozen=True)
class _PieceSource(AudioSource):
    """The background's folder, in which each "recording" stands for a piece of a file."""

    pieces: Mapping[int, _Piece] = field(default_factory=dict)
    """By the recording's id."""

    @property
    def finding_stage(self) -> str:
        return "Finding sounds in the background audio"

    def _prepare_extraction(self, method: Method, progress: Progress) -> Extract:
        extractor = method.extractor()
        extractor.prepare(progress)

        def extract(recording: Recording, threads: int) -> tuple[Bags, FileInfo]:
            progress.check()
            file, moments_s = self.pieces[recording.id]
            return extractor.extract_around(file.track, moments_s)

        return extract

    def _part_wanted(self, recording: Recording) -> tuple[int, list[float]]:
        return self.library.channel, self.pieces[recording.id].moments_s


def sample_background(
    library: Library, labelled: Collection[str], method: Method, cache: InstanceCache, progress: Progress
) -> BackgroundSample:
    """Return about `SAMPLE_S` of clips, spread evenly over a folder tree and the same every time.

    Nothing else is decoded. Files whose fingerprints are in ``labelled`` are left out. Raises `InputError`
    if no audio is left.
    """
    source = _PieceSource(library)
    progress.stage("Listing the background audio")
    paths = source.list_paths(progress)
    files = _opened(source, _some_of(paths), progress)
    usable = [file.info.seconds > 0 and file.fingerprint not in labelled for file in files]
    pieces = {_piece_id(piece): piece for piece in _pieces(files, usable, method.extractor().clip_s)}
    recordings = [Recording(id_, file.path, file.info, labels=None) for id_, (file, _) in pieces.items()]
    results = replace(source, pieces=pieces).load(recordings, method, cache, progress)
    cache.prune(pieces)

    problems = {file.path: file.info for file in files if file.info.message}
    clips, spans_s, owners = [], [], []
    for (file, moments_s), (info, _, bags) in zip(pieces.values(), results, strict=True):
        if info.message:
            problems[file.path] = info
        if bags is not None:
            rows = [bags.clip_at(moment_s) for moment_s in moments_s]
            clips += [bags.bag(row, info.top_hz) for row in rows]
            spans_s += [bags.edges_s[row : row + 2] for row in rows]
            owners += [file.path] * len(rows)
    left_out = sum(file.fingerprint in labelled for file in files)
    if not clips:
        raise InputError(library.folder, _why_nothing(problems, left_out))
    for path, info in problems.items():
        report_problem(str(library.file(path)), info, progress)

    used = [file for file, is_usable in zip(files, usable, strict=True) if is_usable]
    stamps = repr([file.stamp for file in used]).encode()
    background = Background(
        clips=tuple(clips),
        spans_s=np.array(spans_s),
        files=np.unique(owners, return_inverse=True)[1],
        digest=hashlib.blake2b(stamps, digest_size=12).hexdigest(),
    )
    seconds = sum(file.info.seconds for file in used) * len(paths) / len(files)
    some = {file.path: file.fingerprint for file in used[:: -(-len(used) // _REMEMBERED)]}
    return BackgroundSample(background, len(paths), seconds, labelled_files=left_out, fingerprints=some)


def _spread() -> Iterator[float]:
    """Yield numbers from 0 to 1 that are evenly spread however many are taken.

    Steps of one size could fall in with a recorder's schedule, and take only midnights. These never do.
    """
    return (step * GOLDEN % 1 for step in count(1))


def _some_of(paths: Sequence[str]) -> Sequence[str]:
    """Return at most `MOST_FILES` of the paths, evenly spread."""
    if len(paths) <= MOST_FILES:
        return paths
    rows, shares = set[int](), _spread()
    while len(rows) < MOST_FILES:
        rows.add(int(next(shares) * len(paths)))
    return [paths[row] for row in sorted(rows)]


def _opened(source: AudioSource, paths: Sequence[str], progress: Progress) -> list[_File]:
    """Read each file's header. One that lacks the project's channel is heard through the mean of its own."""

    def open_one(path: str) -> _File:
        track: Track = source.library.track(path)
        try:
            info = probe(track)
            if info.status is ReadStatus.FAILED and not isinstance(track, Path):
                track = track_of(track.path, 0)
                info = probe(track)
            fingerprint = source.fingerprint(path)
            return _File(path, track, info, fingerprint, source.stamp(path, fingerprint))
        except OSError as error:
            cause = f"cannot be opened: {os_cause(error)}"
        except Exception as error:
            cause = failure_cause(error)
        return _File(path, track, FileInfo(ReadStatus.FAILED, message=cause))

    progress.stage("Checking the background audio", len(paths))
    files = []
    for file in ordered_map(open_one, paths):
        files.append(file)
        progress.advance()
    return files


def _pieces(files: Sequence[_File], usable: Sequence[bool], clip_s: float) -> Iterator[_Piece]:
    """Yield the sample's clips, a few of one file at a time."""
    drawn = drawn_clips([file.info.seconds for file in files], usable, clip_s, SAMPLE_S, _spread())
    for file, spans_s in zip(files, drawn, strict=True):
        moments_s = [(start_s + end_s) / 2 for start_s, end_s in sorted(spans_s)]
        for first in range(0, len(moments_s), _CLIPS_AT_ONCE):
            yield _Piece(file, moments_s[first : first + _CLIPS_AT_ONCE])


def _piece_id(piece: _Piece) -> int:
    """Return the number under which a piece is cached."""
    name = repr((piece.file.path, piece.moments_s)).encode()
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest())


def _why_nothing(problems: Mapping[str, FileInfo], labelled_files: int) -> str:
    """Say why a folder of audio files gave no clip, in words that follow its name."""
    if labelled_files:
        return "holds no readable audio besides this project's labelled recordings"
    example = next((f"; {printable(path)} {info.message}" for path, info in problems.items()), "")
    return f"none of its audio files can be read{example}"
