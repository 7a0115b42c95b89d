"""Held-out figures for the rules and their peers, on the same folds. All learn without degraded copies."""

import statistics
from pathlib import Path
from typing import Any

import numpy as np
from black_boxes import Figures, cross_validated, linear_probe
from inputs import DATA, NIPS4B, Quiet, birdnet_file

from earmark.engine.catalogue import BASELINES, choose_method
from earmark.engine.evaluation.folds import balanced_folds
from earmark.engine.evaluation.metrics import summarise
from earmark.engine.evaluation.scores import ALWAYS_ABSENT, RULES, figure_text
from earmark.engine.formats.labels.fold_table import read_folds
from earmark.engine.workflows.evaluating.baselines import chosen_baselines, score_baselines
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.learning.find_instances import load_dataset, suited_method
from earmark.engine.workflows.setup.create import create_project

SEEDS = range(3)
COLUMNS = {
    "macro_f1": "Macro F1",
    "macro_auc": "Macro AUC",
    "accuracy": "Accuracy",
    "evidence_hit_rate": "Hit rate",
    "rules_per_label": "Rules a label",
    "conditions_per_rule": "Conditions a rule",
}
VARIANTS: dict[str, dict[str, Any]] = {
    "Call types, pruned": {},
    "… without counts": {"settings": {"counts": False}},
    "… without order": {"settings": {"order": False}},
    "… without absences": {"settings": {"absent": False}},
}


OTHER_DETECTORS = ("miles", "class-kmeans", "hdbscan", "dd")


def print_row(name: str, runs: list[Figures]) -> None:
    cells = []
    for key in COLUMNS:
        values = [value for run in runs if (value := run[key]) is not None]
        cells.append(figure_text(statistics.mean(values) if values else None, 2 if "_per_" in key else 3))
        if key == "macro_f1" and len(values) > 1:
            cells[-1] += f" ({min(values):.3f}–{max(values):.3f})"
    print("|", " | ".join([name, *cells]), "|", flush=True)


def print_table(name: str, source: Path, scratch: Path, k: int, embeddings: np.ndarray | None = None) -> None:
    """With ``embeddings`` the source is nips4b, which has fixed folds and timed events."""
    audio = embeddings is not None
    project = create_project(scratch / name, source, NIPS4B / "labels.csv" if audio else None, Quiet())
    tables: dict[str, Any] = {"folds": NIPS4B / "folds.csv", "events": NIPS4B / "events.csv"} if audio else {}
    variants = {title: choices for title, choices in VARIANTS.items() if audio or "order" not in title}
    variants[f"k-means, k = {k}, pruned"] = {"features": "shape", "concepts": "kmeans", "settings": {"k": k}}
    variants[f"Published, k = {k}"] = {**variants[f"k-means, k = {k}, pruned"], "rules": "prism"}
    if audio:
        variants["`--features birdnet`"] = {
            "features": "birdnet",
            "settings": {"birdnet_model": birdnet_file()},
        }
    else:
        variants |= {f"`{concepts}`, pruned": {"concepts": concepts} for concepts in OTHER_DETECTORS}
    print(f"\n| {name} | {' | '.join(COLUMNS.values())} |\n|---{'|---' * len(COLUMNS)}|")
    for title, choices in variants.items():
        runs = [
            evaluate(project, choose_method(**choices, seed=s, training="plain"), Quiet(), **tables).methods
            for s in SEEDS
        ]
        print_row(title, [run[RULES] for run in runs])
    print_row("Always absent", [runs[0][ALWAYS_ABSENT]])

    method = suited_method(project, choose_method())
    dataset = load_dataset(project, method, Quiet())
    truth = dataset.truth()
    if audio:
        fixed = {file: fold for _, file, fold in read_folds(tables["folds"])}
        splits = [np.array([fixed[recording.path] for recording in dataset.recordings])]
    else:
        splits = [balanced_folds(truth, 5, seed, np.arange(len(truth))) for seed in SEEDS]
    for rival in ("forest", "miml-knn", "miles"):
        runs = [
            score_baselines(dataset, method, chosen_baselines([rival]), f, None, Quiet())[rival]
            for f in splits
        ]
        print_row(f"{BASELINES[rival].title}, same features", [summarise(truth, its)[0] for its in runs])
    if embeddings is not None:
        print_row(
            "BirdNET linear probe", [cross_validated(linear_probe(embeddings, truth), truth, splits[0])]
        )


def main(scratch: Path, embeddings: np.ndarray) -> None:
    print_table("nips4b", NIPS4B / "audio", scratch, 500, embeddings)
    print_table("hja", DATA / "hja" / "hja_birdsong_features.txt", scratch, 100)
    print_table("mlsp2013", DATA / "mlsp2013" / "miml_birds.arff", scratch, 100)
