"""Saying how a file is understood, with no project."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...formats.annotations.mark import Mark, MarkFile
from ...formats.bags.bag_file import looks_like_bags, read_bag_file
from ...formats.bags.bag_rows import BagFile
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.reading import is_model_file, is_timed_table, read_any
from ...formats.scans.reading import read_scan, scan_folder_of
from ...formats.scans.writing import DETECTIONS
from ...formats.tables.table import ColumnPicks, is_audio_name, is_media_name
from ...formats.tables.text import read_start
from ...media.decoding.audio import AudioFile
from ...media.decoding.recorder_tags import read_origin
from ...media.images.idx import idx_dimensions, read_idx
from ...media.images.reading import read_image
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress

Facts = dict[str, Any]
_AUDIO_STARTS = (b"RIFF", b"RF64", b"fLaC", b"OggS", b"FORM", b"ID3\x03", b"ID3\x04")


def inspect_file(path: Path, kind: str | None = None, picks: ColumnPicks | None = None) -> Facts:
    """As JSON would hold it. Audio is decoded from end to end, so that its length is the real one."""
    if path.name != DETECTIONS and (folder := scan_folder_of(path)):
        scan = read_scan(folder, Progress())
        sizes = {"files": len(scan.files), "detections": len(scan.found)}
        return _facts("scan", [], source=str(scan.about.source), **sizes, labels=list(scan.about.labels))
    if path.is_dir():
        raise InputError(path, "is a folder; give one of its files")
    start = read_start(path)
    if is_media_name(path.name) and not is_audio_name(path.name):
        picture = read_image(path, 64)
        return _facts("image", [picture.info.message], width=picture.size[0], height=picture.size[1])
    if is_audio_name(path.name) or start.startswith(_AUDIO_STARTS):
        return _audio(path)
    if is_model_file(path):
        from ...formats.models.model_file import load_model  # It brings in scikit-learn, which is slow.

        model = load_model(path)
        return _facts(
            "model", [], labels=list(model.labels), rules=len(model.rules), method=model.method.describe()
        )
    if idx_dimensions(path):
        return _facts("array", [], shape=list(read_idx(path).shape))
    if not (kind or picks) and (bags := _as_bags(path)):
        arrays, labels = bags.bags.values(), sorted({label for own in bags.labels.values() for label in own})
        sizes = {"instances": sum(map(len, arrays)), "features": next(iter(arrays)).shape[1]}
        return _facts("bags", bags.warnings, bags=len(arrays), **sizes, labels=labels)
    content = read_any(path, kind, picks).content
    if isinstance(content, MarkFile):
        annotations = [_annotation(mark) for mark in content.marks]
        return _facts("annotations", content.warnings, format=content.format, annotations=annotations)
    if isinstance(content, LabelTable):
        lists: dict[str, list[str] | None] = {}
        for _, file, labels, _ in content.rows:
            known = lists.get(file)
            lists[file] = known if labels is None else list(dict.fromkeys((*(known or ()), *labels)))
        return _facts("labels", content.warnings, format=content.format, labels=lists)
    if isinstance(content, SiteTable):
        return _facts("sites", [], by=content.by, sites={name: site for _, name, site in content.rows})
    return _facts("species", [], species=[vars(each) for each in content])


def describe_facts(facts: Facts) -> list[str]:
    """The same in a few lines, without the warnings."""
    kind = facts["kind"]
    if kind == "annotations":
        rows = facts["annotations"]
        machine = sum(row["detector"] is not None for row in rows)
        files, labels = (
            {row["file"] for row in rows} - {None},
            Counter(row["label"] or "no label" for row in rows),
        )
        counts = [
            counted(n, noun) for n, noun in ((len(rows) - machine, "annotation"), (machine, "detection")) if n
        ]
        head = f"Format: {facts['format']}. {' and '.join(counts) or 'No annotations'}"
        head += f" in {counted(len(files), 'file')}." if files else "."
        return [head, *_tally(labels), *map(_line, rows[:10]), *["…"] * (len(rows) > 10)]
    if kind == "labels":
        lists = facts["labels"]
        unchecked, empty = (sum(own == value for own in lists.values()) for value in (None, []))
        return [
            f"Species lists of {counted(len(lists), 'file')}: "
            f"{empty:,} with no species, and {unchecked:,} unchecked.",
            *_tally(Counter(label for own in lists.values() for label in own or ())),
        ]
    if kind == "species":
        return [
            f"A list of {counted(len(facts[kind]), kind, kind)}: "
            f"{first_few([s['label'] for s in facts[kind]])}."
        ]
    return [
        f"{key.replace('_', ' ').capitalize()}: {_spelt(value)}"
        for key, value in facts.items()
        if key != "warnings"
    ]


def _facts(kind: str, warnings: list[str], **facts: Any) -> Facts:
    return {"kind": kind, **facts, "warnings": list(filter(None, warnings))}


def _audio(path: Path) -> Facts:
    with AudioFile(path) as audio:
        info = audio.decoded_info()
    origin, doubts = read_origin(path)
    return _facts(
        "audio",
        [f"{path}: {warning}" for warning in (info.message, *doubts) if warning],
        format=audio.format,
        sample_rate=audio.sample_rate,
        channels=audio.channels,
        seconds=info.seconds,
        status=info.status.value,
        start_time=origin.start_time or None,
        recorder=origin.recorder or None,
    )


def _as_bags(path: Path) -> BagFile | None:
    """A table of noughts and ones for each file could be either, and is taken for labels."""
    if (sure := looks_like_bags(path)) is not None:
        return read_bag_file(path) if sure else None
    with suppress(InputError):
        if is_timed_table(path):
            return None
    with suppress(InputError):
        found = read_bag_file(path)
        rows = np.concatenate(list(found.bags.values()))
        return found if len(rows) > len(found.bags) and not np.isin(rows, (0, 1)).all() else None
    return None


def _annotation(mark: Mark) -> Facts:
    return {
        "file": mark.file,
        "start": mark.start_s,
        "end": mark.end_s,
        "low_hz": mark.low_hz,
        "high_hz": mark.high_hz,
        "label": mark.label or None,
        "confidence": mark.confidence,
        "detector": mark.detector or None,
        "verdict": mark.verdict and mark.verdict.value,
    }


def _line(row: Facts) -> str:
    band = row["high_hz"] and f"{row['low_hz']:.1f}–{row['high_hz']:.1f} Hz"
    score = "" if row["confidence"] is None else f"{row['confidence']:.2f}"
    parts = (row["file"], f"{row['start']:.4f}–{row['end']:.4f} s", band, row["label"], score, row["verdict"])
    return "  " + "  ".join(filter(None, parts))


def _tally(labels: Counter[str]) -> list[str]:
    return [f"Labels: {first_few([f'{label} ({n:,})' for label, n in labels.most_common()], 12)}."] * bool(
        labels
    )


def _spelt(value: Any) -> str:
    if isinstance(value, dict | list):
        return first_few(
            [f"{key} at {value[key]}" if isinstance(value, dict) else str(key) for key in value], 12
        )
    return "unknown" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
