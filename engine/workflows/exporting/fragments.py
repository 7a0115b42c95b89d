"""A label's or a concept's sounds as WAV files."""

from pathlib import Path, PurePosixPath

from ...core.errors import DataError
from ...core.recording import ABSENT
from ...formats.tables.csv_out import csv_rows
from ...runtime.atomic_files import new_folder, safe_name
from ...runtime.progress import Progress
from ..learning.analysis import Analysis
from .marks import wav_bytes

_COLUMNS = ("fragment", "file", "start", "end", "low_hz", "high_hz", "concept", "match")


def concept_sounds(analysis: Analysis, concept: str) -> list[tuple[str, int]]:
    """(concept, rank) for all of a concept's members."""
    analysis.model.concept(concept)
    return [(concept, rank) for rank in range(len(analysis.findings.members[concept]))]


def label_sounds(analysis: Analysis, label: str) -> list[tuple[str, int]]:
    """(concept, rank) for the sounds that a label's fired rules require, false alarms left out."""
    model, dataset = analysis.model, analysis.dataset
    model.check_label(label)
    firings = [analysis.findings.fired[rule.id] for rule in model.rules.in_force(label)]
    sounds = set()
    for row, clip in {
        pair for f in firings for pair in zip(f.recording.tolist(), f.clip.tolist(), strict=True)
    }:
        bags = dataset.bags[row]
        if dataset.recordings[row].state(label) != ABSENT:
            (evidence,) = model.classifier.explain(bags.bag(clip), [label])
            sounds |= {
                (concept, row, int(bags.offsets[clip]) + at) for _, concept, at, _ in evidence.supporting()
            }
    ranked = []
    for concept in sorted({concept for concept, _, _ in sounds}):
        members = analysis.findings.members[concept]
        places = enumerate(zip(members.recording.tolist(), members.instance.tolist(), strict=True))
        ranked += [(concept, rank) for rank, place in places if (concept, *place) in sounds]
    return ranked


def export_fragments(
    analysis: Analysis, sounds: list[tuple[str, int]], folder: Path, progress: Progress
) -> int:
    """Write each sound unfiltered at its own rate, with an index, to a new folder. Returns how many."""
    if not sounds or not analysis.dataset.is_audio:
        raise DataError("there are no sounds to export")
    progress.stage("Writing fragments", len(sounds))
    with new_folder(folder) as draft, csv_rows(draft / "fragments.csv", _COLUMNS) as write:
        for number, (concept, rank) in enumerate(sounds, 1):
            members, fragment = analysis.findings.members[concept], analysis.fragment(concept, rank)
            source, box = analysis.recording(concept, rank).path, fragment.box
            stem = safe_name(PurePosixPath(source).stem)
            name = f"{number:04}_{safe_name(concept)}_{stem}_{box.start_s:.2f}s.wav"
            (draft / name).write_bytes(wav_bytes(fragment.path, box.start_s, box.end_s))
            place = (round(value, 4) for value in members.boxes[rank].tolist())
            write((name, source, *place, concept, round(float(members.match[rank]), 4)))
            progress.advance()
    return len(sounds)
