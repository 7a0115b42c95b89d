"""Applying a model to recordings, images or bags that are in no project."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.bags import Bags
from ..core.errors import DataError, InputError
from ..core.grading import fires
from ..core.medium import Medium
from ..core.progress import Progress
from ..core.recording import AudioInfo, Status
from ..formats.bag_file import read_bag_file
from ..formats.csv_out import csv_rows
from ..formats.table import is_media_name
from ..model import Model
from .extract import map_files
from .headers import report_problem
from .sources import list_source, medium_of

_TABLES = {
    "files.csv": ("file", "status", "seconds", "message"),
    "scores.csv": ("file", "label", "score", "present"),
    "detections.csv": ("file", "start", "end", "low_hz", "high_hz", "label", "score", "rule", "concept"),
}
_PLACES = {
    Medium.AUDIO: (),
    Medium.IMAGES: ("left", "right", "top", "bottom"),
    Medium.FEATURES: ("instance",),
}
"""Further columns of detections.csv, for instances that have no time or band."""
Reader = Callable[[str, int], tuple[Bags, AudioInfo]]


@dataclass(frozen=True)
class ScanSummary:
    files: Counter[Status]
    detections: int


def scan(model: Model, source: Path, out: Path, progress: Progress, jobs: int | None = None) -> ScanSummary:
    """Scan a folder tree or one file. A file that fails gets no scores, so it never reads as an absence."""
    paths, read = _reader(model, source, progress)

    def scan_file(path: str, threads: int) -> tuple[AudioInfo, np.ndarray | None, list[tuple[object, ...]]]:
        try:
            bags, info = read(path, threads)
        except InputError as error:
            return AudioInfo(Status.FAILED, message=error.cause), None, []
        scores = model.classifier.scores(bags.as_list(), progress)
        return info, scores.max(axis=0), _detections(model, bags, fires(scores))

    progress.stage("Scanning", len(paths))
    statuses, total = Counter[Status](), 0
    tables = {**_TABLES, "detections.csv": (*_TABLES["detections.csv"], *_PLACES[model.method.medium])}
    with ExitStack() as stack:
        write_file, write_score, write_detection = (
            stack.enter_context(csv_rows(out / name, header)) for name, header in tables.items()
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


def _reader(model: Model, source: Path, progress: Progress) -> tuple[list[str], Reader]:
    medium = model.method.medium
    # Audio is tried whatever its name, and a folder may hold images beside it.
    unchecked = medium is Medium.AUDIO or (medium is Medium.IMAGES and not source.is_file())
    if not unchecked and (found := medium_of(source, progress)) is not medium:
        raise DataError(f"these rules are for {medium}, so they cannot be applied to {found}")
    if medium is Medium.FEATURES:
        bags = read_bag_file(source).bags
        if (width := next(iter(bags.values())).shape[1]) != model.bank.features:
            raise InputError(
                source, f"has {width} features, but the rules were learnt on {model.bank.features}"
            )
        return list(bags), lambda name, _: (Bags.of_features(bags[name]), AudioInfo(Status.OK))
    single = source.is_file() and (medium is Medium.AUDIO or is_media_name(source.name))
    root, paths = (
        (source.parent, [source.name]) if single else (source, list_source(source, medium, progress))
    )
    extractor = model.method.file_extractor()
    extractor.prepare(progress)
    return paths, lambda path, threads: extractor.extract(root / path, progress, threads)


def _detections(model: Model, bags: Bags, present: np.ndarray) -> list[tuple[object, ...]]:
    rows = []
    for clip in np.flatnonzero(present.any(axis=1)).tolist():
        labels = [model.labels[column] for column in np.flatnonzero(present[clip])]
        for evidence in model.classifier.explain(bags.bag(clip), labels):
            for rule, concept, instance, match in evidence.supporting():
                box, found = (
                    bags.boxes[bags.offsets[clip] + instance].tolist(),
                    (evidence.label, round(match, 4), rule.id, concept),
                )
                if bags.is_audio:
                    rows.append((*map(round, box, (4, 4, 1, 1)), *found))
                else:
                    place = (
                        [round(edge, 1) for edge in box] if bags.medium is Medium.IMAGES else [instance + 1]
                    )
                    rows.append(("", "", "", "", *found, *place))
    return sorted(rows)
