"""Whether rules hold for other recordists, from afar and among strangers. Prints a table in docs/figures.md.

uv run --all-extras --group benchmarks benchmarks/travel.py [--keep FOLDER] [--seeds N] [COLUMN ...]

The columns are plain, built-in, birdnet and probe. With --keep, a later run reuses the sounds.
"""

import argparse
import csv
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import DATA, NIPS4B, Quiet, birdnet_file
from window_probe import fit_probe

from earmark.engine.catalogue import Method, choose_method
from earmark.engine.classifier.fitting import fit_rule_model
from earmark.engine.classifier.rule_model import RuleModel
from earmark.engine.core.annotation import Annotation
from earmark.engine.core.dataset import Dataset
from earmark.engine.core.grading import fires
from earmark.engine.evaluation.evidence_hits import TOLERANCE_S, evidence_hits
from earmark.engine.evaluation.metrics import score_label, summarise
from earmark.engine.formats.labels.event_table import read_events
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.learning.background_audio import with_background
from earmark.engine.workflows.learning.distant_copies import with_copies
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.setup.create import create_project

PUERTO_RICO, EUROPE = DATA / "puerto-rico", DATA / "europe"
AUDIO = {
    "near": (PUERTO_RICO / "audio", PUERTO_RICO / "labels.csv"),
    "far": (PUERTO_RICO / "far", None),
    "nips4b": (NIPS4B / "audio", NIPS4B / "labels.csv"),
    "europe": (EUROPE / "audio", EUROPE / "labels.csv"),
}
COLUMNS = {
    "plain": {"training": "plain"},
    "built-in": {},
    "birdnet": {"settings": {"encoder": "birdnet-2.4"}},
    "probe": {"settings": {"encoder": "birdnet-2.4"}},
}
TYPICAL_SOUNDS = 10

Figures = dict[str, float]
Scorer = Callable[[Dataset], np.ndarray]
"""From some recordings to their (recordings, labels) scores."""


def column_of(table: Path, key: str, value: str) -> dict[str, str]:
    with table.open(encoding="utf-8", newline="") as rows:
        return {row[key]: row[value] for row in csv.DictReader(rows)}


def folds_of(dataset: Dataset, folder: Path) -> np.ndarray:
    folds = column_of(folder / "folds.csv", "file", "fold")
    return np.array([int(folds[recording.path]) for recording in dataset.recordings])


@cache
def events() -> dict[str, list[Annotation]]:
    by_file: dict[str, list[Annotation]] = {}
    for _, file, event in read_events(NIPS4B / "events.csv"):
        by_file.setdefault(file, []).append(event)
    return by_file


class Trial:
    """One column of the table: a method, and the data sets as it measures them."""

    def __init__(self, column: str, scratch: Path) -> None:
        self.method = choose_method(**COLUMNS[column])
        self.is_probe = column == "probe"
        self.scratch = scratch
        self.data = {name: self._load(name) for name in AUDIO}

    def _project(self, name: str) -> ProjectFolder:
        folder = self.scratch / f"{name}.earmark"
        return (
            ProjectFolder.open(folder) if folder.exists() else create_project(folder, *AUDIO[name], Quiet())
        )

    def _load(self, name: str) -> Dataset:
        project = self._project(name)
        dataset = load_dataset(project, self.method, Quiet())
        return with_copies(project, dataset, self.method, Quiet()) if name in ("near", "nips4b") else dataset

    def near_with_background(self) -> Dataset:
        """Return the Puerto Rican recordings, with everyday noises and European birds as their background."""
        folder = self.scratch / "background"
        if not folder.exists():
            shutil.copytree(DATA / "background" / "noise", folder / "noise")
            shutil.copytree(EUROPE / "audio", folder / "europe")
        method: Method = replace(self.method, settings={**self.method.settings, "background": str(folder)})
        return with_background(self._project("near"), self.data["near"], method, Quiet())

    def fit(
        self, dataset: Dataset, folds: np.ndarray, held_out: int | None, seed: int
    ) -> tuple[Scorer, RuleModel | None]:
        """Learn from all folds but one, and return what scores other recordings, and the rules if any."""
        labels, training = dataset.labels, dataset.select(folds != held_out)
        if self.is_probe:
            return fit_probe(training, labels, folds[folds != held_out], self.method.layout, seed), None
        training_set = training.training_set(self.method.layout, labels)
        model = fit_rule_model(self.method.detector(), self.method.learner(), training_set, seed, Quiet())

        def score(test: Dataset) -> np.ndarray:
            clips, owners = test.clips()
            firsts = np.searchsorted(owners, range(len(test.recordings)))
            return np.maximum.reduceat(model.scores(clips, Quiet()), firsts)

        return score, model

    def puerto_rico(self, near: Dataset, seed: int) -> Figures:
        """Score five models on the recordists that each has not heard, on those from afar, and on nips4b."""
        far_rows = {Path(each.path).stem: row for row, each in enumerate(self.data["far"].recordings)}
        far = self.data["far"].in_order(
            np.array([far_rows[Path(each.path).stem] for each in near.recordings])
        )
        strangers, folds, truth = self.data["nips4b"], folds_of(near, PUERTO_RICO), near.truth()
        hours = sum(bags.seconds for bags in strangers.bags) / 3600
        scores, alarms, rules = np.zeros((2, *truth.shape)), [], []
        for fold in np.unique(folds):
            score, model = self.fit(near, folds, fold, seed)
            scores[:, folds == fold] = [score(each.select(folds == fold)) for each in (near, far)]
            alarms.append(fires(score(strangers)).sum(axis=0).mean() / hours)
            rules.append(len(model.rules) / len(near.labels) if model else np.nan)
        close, distant = (summarise(truth, each)[0] for each in scores)
        return {
            "Other recordists, macro F1": close["macro_f1"],
            "Other recordists, macro AUC": close["macro_auc"],
            "From afar, macro F1": distant["macro_f1"],
            "From afar, macro AUC": distant["macro_auc"],
            "False alarms a label and hour": np.mean(alarms),
            "Rules a label, Puerto Rico": np.mean(rules),
        }

    def another_source(self, seed: int) -> Figures:
        """Learn from all of nips4b, score the species that it shares with europe, and count misled rules."""
        nips4b, europe = self.data["nips4b"], self.data["europe"]
        score, model = self.fit(nips4b, folds_of(nips4b, NIPS4B), None, seed)
        names = column_of(NIPS4B / "species.csv", "label", "scientific_name")
        species, scores = np.array([names[label] for label in nips4b.labels]), score(europe)
        precisions = [
            score_label(europe.states(name), scores[:, species == name].max(axis=1)).average_precision
            for name in europe.labels
            if name in species
        ]
        return {
            "Another source, mean average precision": np.mean(precisions),
            "Misled share of the rules, nips4b": np.mean(list(misled(model, nips4b))) if model else np.nan,
        }

    def nips4b(self, seed: int) -> Figures:
        """Cross-validate on nips4b, whose folds do not keep birds or sites apart."""
        dataset = self.data["nips4b"]
        folds, truth = folds_of(dataset, NIPS4B), dataset.truth()
        scores, hits, rules = np.zeros(truth.shape), [], []
        for fold in np.unique(folds):
            score, model = self.fit(dataset, folds, fold, seed)
            test = dataset.select(folds == fold)
            scores[folds == fold] = score(test)
            rules.append(len(model.rules) / len(dataset.labels) if model else np.nan)
            for recording, bags in zip(test.recordings, test.bags, strict=True) if model else ():
                hits += evidence_hits(model, bags, recording.labels or (), events().get(recording.path, ()))
        return {
            "nips4b, macro F1": summarise(truth, scores)[0]["macro_f1"],
            "nips4b, evidence hit rate": np.mean(hits) if hits else np.nan,
            "Rules a label, nips4b": np.mean(rules),
        }

    def figures(self, seed: int) -> Figures:
        """Return the whole column for one seed."""
        figures = self.puerto_rico(self.data["near"], seed) | self.another_source(seed) | self.nips4b(seed)
        if not self.is_probe:
            helped = self.puerto_rico(self.near_with_background(), seed)
            for row in ("Other recordists, macro F1", "From afar, macro F1", "False alarms a label and hour"):
                figures[f"With background: {row[0].lower()}{row[1:]}"] = helped[row]
        return figures


def misled(model: RuleModel, dataset: Dataset) -> Iterator[bool]:
    """Yield, for each rule, whether most of its typical sounds lie only in other labels' events."""
    matches = np.concatenate([model.bank.match(bags.features) for bags in dataset.bags if len(bags.boxes)])
    sounds = [
        (recording.path, middle_s)
        for recording, bags in zip(dataset.recordings, dataset.bags, strict=True)
        for middle_s in bags.boxes[:, :2].mean(axis=1)
    ]
    for rule in model.rules:
        match = matches[:, model.concept_ids.index(rule.conditions[0].concept)]
        typical = [sounds[row] for row in np.argsort(-match)[:TYPICAL_SOUNDS] if fires(match[row])]
        labels_there = [
            {
                e.label
                for e in events().get(path, ())
                if e.start_s - TOLERANCE_S <= at <= e.end_s + TOLERANCE_S
            }
            for path, at in typical
        ]
        yield 2 * sum(bool(labels) and rule.label not in labels for labels in labels_there) > len(typical)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("columns", nargs="*", default=list(COLUMNS))
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if {"birdnet", "probe"} & set(arguments.columns):
        os.environ["EARMARK_BIRDNET"] = str(birdnet_file())
    table: dict[str, dict[str, str]] = {}
    with TemporaryDirectory() as scratch:
        for column in arguments.columns:
            trial = Trial(column, (arguments.keep or Path(scratch)).resolve())
            runs = [trial.figures(seed) for seed in range(1 if trial.is_probe else arguments.seeds)]
            for row in runs[0]:
                if not np.isnan(mean := np.mean([run[row] for run in runs])):
                    table.setdefault(row, {})[column] = f"{mean:.3f}"
    print(f"| | {' | '.join(arguments.columns)} |\n|---{'|---' * len(arguments.columns)}|")
    for row, cells in table.items():
        print(f"| {row} | {' | '.join(cells.get(column, '–') for column in arguments.columns)} |")


if __name__ == "__main__":
    main()
