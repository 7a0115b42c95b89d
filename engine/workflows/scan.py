"""Applying a model to recordings that are in no project."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.bags import Bags
from ..core.errors import InputError
from ..core.grading import fires
from ..core.progress import Progress
from ..core.recording import AudioInfo, Status
from ..formats.csv_out import csv_rows
from ..media.folders import find_audio
from ..model import Model
from .create import report_problem
from .extract import map_files

_TABLES = {
    "files.csv": ("file", "status", "seconds", "message"),
    "scores.csv": ("file", "label", "score", "present"),
    "detections.csv": ("file", "start", "end", "low_hz", "high_hz", "label", "score", "rule", "concept"),
}


@dataclass(frozen=True)
class ScanSummary:
    files: Counter[Status]
    detections: int


def scan(model: Model, source: Path, out: Path, progress: Progress, jobs: int | None = None) -> ScanSummary:
    """Scan a folder tree or one file. A file that fails gets no scores, so it never reads as an absence."""
    root, paths = (
        (source.parent, [source.name]) if source.is_file() else (source, find_audio(source, progress))
    )
    extractor = model.method.extractor()
    extractor.prepare(progress)

    def scan_file(path: str, threads: int) -> tuple[AudioInfo, np.ndarray | None, list[tuple[object, ...]]]:
        try:
            bags, info = extractor.extract(root / path, progress, threads)
        except InputError as error:
            return AudioInfo(Status.FAILED, message=error.cause), None, []
        scores = model.classifier.scores(bags.as_list(), progress)
        return info, scores.max(axis=0), _detections(model, bags, fires(scores))

    progress.stage("Scanning", len(paths))
    statuses, total = Counter[Status](), 0
    with ExitStack() as stack:
        write_file, write_score, write_detection = (
            stack.enter_context(csv_rows(out / name, header)) for name, header in _TABLES.items()
        )
        for path, (info, scores, detections) in zip(
            paths, map_files(scan_file, paths, jobs, progress), strict=True
        ):
            report_problem(path, info, progress)
            write_file((path, info.status.value, round(info.seconds, 4), info.message))
            if scores is not None:
                for label, score, present in zip(model.labels, scores.tolist(), fires(scores), strict=True):
                    # Rounding must not put a score on the other side of one half, or on it.
                    rounded = max(round(score, 4), 0.5001) if present else min(round(score, 4), 0.4999)
                    write_score((path, label, rounded, int(present)))
            for detection in detections:
                write_detection((path, *detection))
            statuses[info.status] += 1
            total += len(detections)
    return ScanSummary(statuses, total)


def _detections(model: Model, bags: Bags, present: np.ndarray) -> list[tuple[object, ...]]:
    rows = []
    for clip in np.flatnonzero(present.any(axis=1)).tolist():
        labels = [model.labels[column] for column in np.flatnonzero(present[clip])]
        for evidence in model.classifier.explain(bags.bag(clip), labels):
            for rule, concept, instance, match in evidence.supporting():
                box = bags.box(bags.offsets[clip] + instance)
                place = (
                    round(box.start_s, 4),
                    round(box.end_s, 4),
                    round(box.low_hz, 1),
                    round(box.high_hz, 1),
                )
                rows.append((*place, evidence.label, round(match, 4), rule.id, concept))
    return sorted(rows)
