"""Exporting a label's or a concept's sounds as WAV files."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

import numpy as np

from ...core.dataset import Dataset
from ...core.errors import DataError
from ...core.grading import fires
from ...core.recording import ABSENT
from ...findings.findings import Findings
from ...formats.tables.csv_out import csv_rows
from ...runtime.atomic_files import new_folder, safe_name
from ...runtime.progress import Progress
from .clips import wav_bytes

_COLUMNS = ("fragment", "file", "start", "end", "low_hz", "high_hz", "concept", "match")


def concept_sounds(findings: Findings, concept: str) -> list[tuple[str, int]]:
    """Return (concept, rank) for all of a concept's members."""
    findings.model.concept(concept)
    return [(concept, rank) for rank in range(len(findings.members[concept]))]


def label_sounds(findings: Findings, dataset: Dataset, label: str) -> list[tuple[str, int]]:
    """Return (concept, rank) for the sounds that a label's fired rules require, false alarms left out."""
    model, store = findings.model, findings.store
    states = dataset.states(label)
    model.check_label(label)
    numbers_by_concept: dict[str, list[int]] = defaultdict(list)
    for store_clip in np.flatnonzero(fires(findings.label_scores(label))).tolist():
        if states[store.row_of_clip[store_clip]] != ABSENT:
            first = int(np.searchsorted(store.clip_of_instance, store_clip))
            (evidence,) = model.classifier.explain(store.clips[store_clip], [label])
            for _, concept, instance, _ in evidence.supporting():
                numbers_by_concept[concept].append(first + instance)
    return [
        (concept, rank)
        for concept in sorted(numbers_by_concept)
        for rank in np.flatnonzero(
            np.isin(findings.members[concept].numbers, numbers_by_concept[concept])
        ).tolist()
    ]


def export_fragments(
    findings: Findings, sounds: list[tuple[str, int]], folder: Path, progress: Progress
) -> int:
    """Write each (concept, rank) as a WAV file in a new folder, with an index, and return how many.

    The sounds are unfiltered, and at their recordings' sample rates.
    """
    store = findings.store
    if not sounds or not store.source.audible:
        raise DataError("there are no sounds to export")
    progress.stage("Writing fragments", len(sounds))
    with new_folder(folder) as draft, csv_rows(draft / "fragments.csv", _COLUMNS) as write:
        for count, (concept, rank) in enumerate(sounds, 1):
            members = findings.members[concept]
            number = members.numbers[rank]
            fragment = members.fragment(rank)
            path = store.paths[store.row_of_instance[number]]
            box = fragment.box
            stem = safe_name(PurePosixPath(path).stem)
            name = f"{count:04}_{safe_name(concept)}_{stem}_{box.start_s:.2f}s.wav"
            (draft / name).write_bytes(wav_bytes(fragment.path, box.start_s, box.end_s))
            edges = (round(edge, 4) for edge in store.boxes[number].tolist())
            write((name, path, *edges, concept, round(float(members.matches[rank]), 4)))
            progress.advance()
    return len(sounds)
