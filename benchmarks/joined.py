"""Long recordings joined from the nips4b clips, and whether a scan finds the same birds in them."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from inputs import NIPS4B, Quiet
from sklearn.metrics import f1_score

from earmark.engine.model import Model
from earmark.engine.workflows.season.scanning.run import scan

RATE = 44_100


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def species_lists() -> dict[str, set[str]]:
    return {row["file"]: set(row["labels"].split(";")) - {""} for row in rows_of(NIPS4B / "labels.csv")}


def join(names: Sequence[str], path: Path, seconds: float | None = None) -> np.ndarray:
    """The clips end to end, repeated until ``seconds`` if that is given. Returns when each first ends."""
    clips = [soundfile.read(NIPS4B / "audio" / name, dtype="int16")[0] for name in names]
    samples = np.concatenate(clips)
    wanted = len(samples) if seconds is None else round(seconds * RATE)
    path.parent.mkdir(exist_ok=True)
    with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
        for first in range(0, wanted, len(samples)):
            file.write(samples[: wanted - first])
    return np.cumsum([len(clip) for clip in clips]) / RATE


def single_and_joined(model: Model, names: Sequence[str], scratch: Path) -> list[tuple[float, float]]:
    """(macro F1, micro F1) against the species lists, for each way of scanning.

    In the joined file, a detection counts for the clip that holds its middle.
    """
    scratch.mkdir()
    scan(model, NIPS4B / "audio", scratch / "single", Quiet())
    single = {
        (r["file"], r["label"]) for r in rows_of(scratch / "single" / "scores.csv") if r["present"] == "1"
    }
    ends_s = join(names, scratch / "joined.wav")
    scan(model, scratch / "joined.wav", scratch / "joined", Quiet())
    joined = {
        (names[np.searchsorted(ends_s[:-1], (float(row["start"]) + float(row["end"])) / 2)], row["label"])
        for row in rows_of(scratch / "joined" / "detections.csv")
    }
    lists = species_lists()
    labels = sorted(set().union(*(lists[name] for name in names)))
    truth = [[label in lists[name] for label in labels] for name in names]
    said = ([[(name, label) in found for label in labels] for name in names] for found in (single, joined))
    return [
        (f1_score(truth, its, average="macro", zero_division=0), f1_score(truth, its, average="micro"))
        for its in said
    ]
