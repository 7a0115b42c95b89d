"""Putting what was found in a file into a few lines of text."""

from collections import Counter
from typing import Any

from ...runtime.phrases import counted, first_few

Facts = dict[str, Any]
"""What is known of a file, as JSON would hold it: its ``kind``, its ``warnings``, and what that kind has."""
_ROWS_SHOWN = 10


def describe_facts(facts: Facts) -> list[str]:
    """Return what a file holds as a few lines of text."""
    match facts["kind"]:
        case "annotations":
            return _describe_marks(facts)
        case "verdicts":
            return _describe_answers(facts["rows"])
        case "labels":
            return _describe_lists(facts["labels"])
        case "species":
            labels = [species["label"] for species in facts["species"]]
            return [f"A list of {counted(len(labels), 'species', 'species')}: {first_few(labels)}."]
        case "sites":
            sites = [f"{name} at {site}" for name, site in facts["sites"].items()]
            return [f"A table of sites, by {facts['by']}: {first_few(sites, 12)}."]
        case "folder":
            counts = {
                "recording": facts["recordings"],
                "image": facts["images"],
                "table": len(facts["files"]),
            }
            held = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
            return [f"A folder with {held or 'no recordings, images or tables that can be read'}."]
    return [
        f"{key.replace('_', ' ').capitalize()}: {_value_text(value)}"
        for key, value in facts.items()
        if key != "warnings"
    ]


def _describe_answers(rows: list[Facts]) -> list[str]:
    counts = Counter(row["verdict"] for row in rows)
    verdicts = ", ".join(f"{counts[word]:,} {word}" for word in ("yes", "no", "unsure"))
    return [
        f"A review sheet of {counted(len(rows), 'sound')}: {verdicts}, and {counts[None]:,} with no verdict.",
        *_label_counts(Counter(row["label"] or "no label" for row in rows)),
        *map(_mark_line, rows[:_ROWS_SHOWN]),
        *(["…"] if len(rows) > _ROWS_SHOWN else []),
    ]


def _describe_marks(facts: Facts) -> list[str]:
    rows = facts["annotations"]
    detections = sum(row["detector"] is not None for row in rows)
    counts = {"annotation": len(rows) - detections, "detection": detections}
    counts["absence"] = sum(len(each["labels"]) for each in facts["absences"])
    held = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    files = {row["file"] for row in rows} - {None}
    where = f" in {counted(len(files), 'file')}" if files else ""
    lines = [
        f"Format: {facts['format']}. {held or 'No annotations'}{where}.",
        *_label_counts(Counter(row["label"] or "no label" for row in rows)),
        *map(_mark_line, rows[:_ROWS_SHOWN]),
    ]
    if len(rows) > _ROWS_SHOWN:
        lines.append("…")
    return lines


def _describe_lists(lists: dict[str, list[str] | None]) -> list[str]:
    unchecked = sum(labels is None for labels in lists.values())
    empty = sum(labels == [] for labels in lists.values())
    return [
        f"Species lists of {counted(len(lists), 'file')}: "
        f"{empty:,} with no species, and {unchecked:,} unchecked.",
        *_label_counts(Counter(label for labels in lists.values() for label in labels or ())),
    ]


def _mark_line(row: Facts) -> str:
    band = f"{row['low_hz']:.1f}–{row['high_hz']:.1f} Hz" if row["high_hz"] else ""
    score = "" if row.get("confidence") is None else f"{row['confidence']:.2f}"
    parts = (row["file"], f"{row['start']:.4f}–{row['end']:.4f} s", band, row["label"], score, row["verdict"])
    return "  " + "  ".join(filter(None, parts))


def _label_counts(labels: Counter[str]) -> list[str]:
    """Return a line that lists the commonest labels with their counts, or no line if there are none."""
    if not labels:
        return []
    commonest = [f"{label} ({count:,})" for label, count in labels.most_common()]
    return [f"Labels: {first_few(commonest, 12)}."]


def _value_text(value: Any) -> str:
    if isinstance(value, list):
        return first_few([str(each) for each in value], 12)
    if isinstance(value, float):
        return f"{value:.3f}"
    return "unknown" if value is None else str(value)
