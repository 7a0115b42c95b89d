"""Ten-fold MILES on MUSK1 beside the `mil` package's, and leave-one-out Citation-kNN beside one fit.

uv run benchmarks/miles.py

The first run has uv fetch `mil` and TensorFlow 2.12, which needs Python 3.11, into a temporary environment.
"""

import json
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import DATA, Quiet

from earmark.engine import MILES, CitationKNN, read_bags
from earmark.engine.core.training_set import TrainingSet
from earmark.engine.evaluation.baseline_scores import BaselineFolds
from earmark.engine.evaluation.folds import balanced_folds

SEEDS = range(10)
PEER = ("mil==1.0.5", "tensorflow-cpu==2.12.1", "scikit-learn")


def problem(path: Path) -> TrainingSet:
    """Read a file of feature bags as a training set."""
    read = read_bags(path)
    return TrainingSet.of_features(read.bags, read.y.astype(np.int8))


def cross_validate(
    baseline: MILES | CitationKNN, training: TrainingSet, folds: np.ndarray
) -> tuple[float, float]:
    """Return a baseline's held-out accuracy, and the seconds that it took."""
    started = time.perf_counter()
    scores = BaselineFolds(training, folds).scores(baseline, Quiet())
    return float(((scores > 0.5) == training.states).mean()), time.perf_counter() - started


def peer_runs(training: TrainingSet, splits: list[np.ndarray]) -> dict[str, list[tuple[float, float]]]:
    """Return the `mil` package's (accuracy, seconds) on each split, by method."""
    content = {"bags": training.features, "y": training.states[:, 0], "folds": splits}
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "problem.json")).write_text(json.dumps(content, default=np.ndarray.tolist))
        packages = [part for package in PEER for part in ("--with", package)]
        script = Path(__file__).with_name("peer_miles.py")
        command = [
            "uv",
            "run",
            "--quiet",
            "--isolated",
            "--no-project",
            "--python",
            "3.11",
            *packages,
            script,
            path,
        ]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    """Run both comparisons, and print them."""
    musk = problem(DATA / "musk1" / "clean1.data")
    splits = [balanced_folds(musk.states, 10, seed, np.arange(len(musk.features))) for seed in SEEDS]
    runs = {"Earmark": [cross_validate(MILES(), musk, folds) for folds in splits], **peer_runs(musk, splits)}
    ours_s = statistics.median(seconds for _, seconds in runs["Earmark"])
    print("| Ten-fold MILES on MUSK1 | Accuracy | Time | As a multiple of Earmark's |\n|---|---|---|---|")
    for name, results in runs.items():
        accuracies, times = zip(*results, strict=True)
        seconds, spread = statistics.median(times), f"{min(accuracies):.3f}–{max(accuracies):.3f}"
        mean = statistics.mean(accuracies)
        print(f"| {name} | {mean:.3f} ({spread}) | {seconds:.2f} s | {seconds / ours_s:.1f} |")

    elephant = problem(DATA / "andrews" / "elephant_100x100_matlab.mat")
    _, all_s = cross_validate(CitationKNN(), elephant, np.arange(len(elephant.features)))
    started = time.perf_counter()
    CitationKNN().fit(elephant.features, elephant.states)
    one_s = time.perf_counter() - started
    print(f"\nLeave-one-out Citation-kNN on Elephant: {all_s:.2f} s, or {all_s / one_s:.1f} times one fit.")


if __name__ == "__main__":
    main()
