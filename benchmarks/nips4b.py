"""Held-out scores of the published method on nips4b, and its cost beside decoding plus one STFT.

uv run benchmarks/nips4b.py
"""

import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
from scipy import signal

from earmark.engine.catalogue import choose_method
from earmark.engine.core.parallel import available_cores
from earmark.engine.core.progress import Progress
from earmark.engine.core.scores import ALWAYS_ABSENT, RULES, figure
from earmark.engine.workflows.create import create_project
from earmark.engine.workflows.evaluate import evaluate
from earmark.engine.workflows.learn import learn

NIPS4B = Path(os.environ.get("EARMARK_DATA", Path(__file__).parents[2] / "shared" / "data")) / "nips4b"
SEEDS = range(5)
COLUMNS = ("macro_f1", "macro_auc", "accuracy", "evidence_hit_rate", "rules_per_label", "conditions_per_rule")


def print_row(name: str, runs: list[dict[str, float | None]]) -> None:
    cells = []
    for key in COLUMNS:
        values = [value for run in runs if (value := run[key]) is not None]
        cells.append(figure(statistics.mean(values) if values else None, 1 if "_per_" in key else 3))
        if key == "macro_f1" and len(values) > 1:
            cells[-1] += f" ({min(values):.3f} to {max(values):.3f})"
    print("|", " | ".join([name, *cells]), "|", flush=True)


def main() -> None:
    started = time.perf_counter()
    for path in sorted((NIPS4B / "audio").iterdir()):
        signal.stft(soundfile.read(path, dtype="float32")[0], nperseg=512, noverlap=256)
    reference_s = time.perf_counter() - started
    with TemporaryDirectory() as scratch:
        started = time.perf_counter()
        project = create_project(Path(scratch, "p"), NIPS4B / "audio", NIPS4B / "labels.csv", Progress())
        learn(project, choose_method("shape", "kmeans", "prism", {"k": 500}), Progress())
        cold_s = time.perf_counter() - started
        print(f"new + learn, k = 500, cold cache, {available_cores()} cores: {cold_s:.1f} s")
        print(f"decode + STFT, 1 core: {reference_s:.1f} s; ratio {cold_s / reference_s:.1f}\n")
        print("|", " | ".join(["method", *COLUMNS]), "|")
        for k in (100, 500, "auto"):
            methods = [choose_method("shape", "kmeans", "prism", {"k": k}, seed) for seed in SEEDS]
            runs = [
                evaluate(
                    project, method, Progress(), NIPS4B / "folds.csv", events=NIPS4B / "events.csv"
                ).methods
                for method in methods
            ]
            print_row(f"k = {k}", [run[RULES] for run in runs])
            if k == "auto":
                print_row("Always absent", [runs[0][ALWAYS_ABSENT]])


if __name__ == "__main__":
    main()
