"""Learning from twelve 10-minute files with one list each, before and after some of their clips are listed.

uv run benchmarks/long_files.py [--folds 0 1 2] [--rounds 4] [--labels 10]

Each file is a random draw from the nips4b clips outside one fold, so a clip recurs in about four files. The
scores are on that fold's clips. No person takes part: events.csv says what is heard in a clip.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from inputs import NIPS4B, Quiet
from joined import join, rows_of, species_lists

from earmark.engine.catalogue import choose_method
from earmark.engine.core.dataset import Dataset
from earmark.engine.evaluation.metrics import summarise
from earmark.engine.model import Model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.editing import list_clip
from earmark.engine.workflows.learning import analyse_current, learn, load_dataset
from earmark.engine.workflows.review import clip_queue
from earmark.engine.workflows.setup.create import create_project

FILES, SECONDS = 12, 600
FIGURES = ("macro_f1", "micro_f1", "macro_auc")
Lists = dict[str, set[str]]
Calls = dict[str, list[tuple[float, str]]]
"""For each file, the moment and the label of every call."""


def project_of(folder: Path, lists: Lists) -> ProjectFolder:
    """A project of the files in ``folder/audio``."""
    rows = (f"{name},{';'.join(sorted(labels))}\n" for name, labels in lists.items())
    (folder / "labels.csv").write_text("file,labels\n" + "".join(rows))
    return create_project(folder / "project", folder / "audio", folder / "labels.csv", Quiet())


def apart(folder: Path, lists: Lists) -> ProjectFolder:
    (folder / "audio").mkdir(parents=True)
    for name in lists:
        (folder / "audio" / name).symlink_to((NIPS4B / "audio" / name).resolve())
    return project_of(folder, lists)


def joined(folder: Path, lists: Lists, seed: int) -> tuple[ProjectFolder, Calls]:
    """A label that events.csv does not time in a clip is taken to be in its middle."""
    moments_s = defaultdict(list)
    for row in rows_of(NIPS4B / "events.csv"):
        moments_s[row["file"], row["label"]].append((float(row["start"]) + float(row["end"])) / 2)
    lengths_s = {name: soundfile.info(NIPS4B / "audio" / name).duration for name in lists}
    folder.mkdir()
    random, calls = np.random.default_rng(seed), {}
    for number in range(FILES):
        names = random.permutation(list(lists)).tolist()
        names = names[: np.searchsorted(np.cumsum([lengths_s[name] for name in names]), SECONDS) + 1]
        ends_s = join(names, folder / "audio" / f"{number:02}.wav")
        calls[f"{number:02}.wav"] = [
            (start_s + moment_s, label)
            for name, start_s in zip(names, [0, *ends_s], strict=False)
            for label in lists[name]
            for moment_s in moments_s[name, label] or [lengths_s[name] / 2]
        ]
    return project_of(folder, {name: {label for _, label in its} for name, its in calls.items()}), calls


def scores(model: Model, test: Dataset) -> list[float]:
    said = np.zeros(test.truth().shape, np.float32)
    shared = [label for label in model.labels if label in test.labels]
    ours, theirs = ([labels.index(label) for label in shared] for labels in (model.labels, test.labels))
    for row, bags in enumerate(test.bags):
        said[row, theirs] = model.classifier.scores(bags.as_list(), Quiet()).max(axis=0)[ours]
    figures, _ = summarise(test.truth(), said)
    return [figures[key] or 0 for key in FIGURES]


def one_fold(scratch: Path, lists: Lists, fold: int, rounds: int) -> dict[str, list[float]]:
    tested = {row["file"] for row in rows_of(NIPS4B / "folds.csv") if int(row["fold"]) == fold}
    training = {name: labels for name, labels in lists.items() if name not in tested}
    method = choose_method(seed=fold)
    test = load_dataset(apart(scratch / "test", {name: lists[name] for name in tested}), method, Quiet())
    model = learn(apart(scratch / "apart", training), method, Quiet()).model
    results = {"The clips apart": scores(model, test)}
    project, calls = joined(scratch / "joined", training, fold)
    analysis = learn(project, method, Quiet())
    results["Long files, lists alone"] = scores(analysis.model, test)
    paths, listed = {each.id: each.path for each in analysis.dataset.recordings}, 0
    for _ in range(rounds):
        for item in clip_queue(analyse_current(project, Quiet(), analysis), Quiet()):
            start_s, end_s = item.box.start_s, item.box.end_s
            heard = {label for at_s, label in calls[paths[item.recording]] if start_s <= at_s < end_s}
            list_clip(project, item.recording, item.box, heard)
            listed += 1
        analysis = learn(project, method, Quiet())
        results[f"… and {listed} clips listed"] = scores(analysis.model, test)
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--folds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--labels", type=int, help="Keep only so many labels, the commonest.")
    options = parser.parse_args()
    lists = species_lists()
    counts = Counter(label for labels in lists.values() for label in sorted(labels))
    kept = {label for label, _ in counts.most_common(options.labels)}
    lists = {name: labels & kept for name, labels in lists.items()}
    runs = []
    for fold in options.folds:
        with TemporaryDirectory() as folder:
            runs.append(one_fold(Path(folder), lists, fold, options.rounds))
    print(f"| Learnt from ({len(kept)} labels) | Macro F1 | Micro F1 | Macro AUC |\n|---|---|---|---|")
    for title in runs[0]:
        means = np.mean([run[title] for run in runs], axis=0)
        print(f"| {title} |", " | ".join(f"{value:.2f}" for value in means), "|")
