"""Exporting marked sounds as WAV files, in a folder for each label."""

import io
import unicodedata
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path, PurePosixPath

import numpy as np
import soundfile

from ...core.annotation import Verdict
from ...formats.annotations.mark import Mark, label_with_verdict
from ...formats.annotations.writing import CSV_COLUMNS, MarkedRecording, csv_row
from ...formats.tables.csv_out import csv_rows
from ...media.decoding.audio import read_span
from ...media.library import Track
from ...runtime.atomic_files import new_folder, safe_name
from ...runtime.progress import Progress

MARGIN_S = 0.05


def write_clips(
    out: Path, marked: Iterator[MarkedRecording], track: Callable[[str], Track], progress: Progress
) -> None:
    """Write each mark's audio to a new folder, with a subfolder for each label and verdict, and an index."""
    folders = _LabelFolders()
    with (
        new_folder(out) as draft,
        csv_rows(draft / "clips.csv", (*CSV_COLUMNS, "clip"), warn=progress.warn) as write,
    ):
        pairs = ((each, mark) for each in marked for mark in each.marks)
        for number, (each, mark) in enumerate(pairs, 1):
            progress.check()
            folder = folders.of(mark)
            name = f"{folder}/{number:04}_{safe_name(PurePosixPath(each.path).stem)}_{mark.start_s:.2f}s.wav"
            (draft / folder).mkdir(exist_ok=True)
            (draft / name).write_bytes(wav_bytes(track(each.path), mark.start_s, mark.end_s))
            write((*csv_row(each, mark), name))


def wav_bytes(track: Track, start_s: float, end_s: float) -> bytes:
    """Return part of a recording as a WAV file, unfiltered, at its own rate and with a margin."""
    samples, rate = read_span(track, start_s - MARGIN_S, end_s + MARGIN_S)
    encoded = io.BytesIO()
    subtype = "FLOAT" if np.abs(samples).max(initial=0) > 1 else "PCM_24"  # Integers would clip.
    soundfile.write(encoded, samples, rate, subtype=subtype, format="WAV")
    return encoded.getvalue()


class _LabelFolders:
    """The names of the subfolders: one for each label and verdict, never shared.

    Two labels may come to the same name, as ``Great/Blue Tit`` and ``Great Blue Tit`` do, or to names that
    Windows and macOS take for the same. The later one then gets a number.
    """

    def __init__(self) -> None:
        self._names: dict[tuple[str, Verdict | None], str] = {}
        self._taken: set[str] = set()

    def of(self, mark: Mark) -> str:
        """Return the name of the folder for a mark."""
        verdict = mark.verdict if mark.label and mark.verdict is not Verdict.YES else None
        if (mark.label, verdict) not in self._names:
            words = label_with_verdict(mark.label, verdict).replace("?", " unsure") or "no label"
            self._names[mark.label, verdict] = self._unused(safe_name(words))
        return self._names[mark.label, verdict]

    def _unused(self, stem: str) -> str:
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        name = next(name for name in names if _as_disks_compare(name) not in self._taken)
        self._taken.add(_as_disks_compare(name))
        return name


def _as_disks_compare(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper().casefold()
