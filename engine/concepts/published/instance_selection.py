"""MILES (Chen, Bi and Wang 2006): embed bags by their likeness to training instances, and select a few."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.errors import NoConceptError
from ...core.recording import ABSENT, PRESENT
from ...core.training_set import TrainingSet
from ...parameters.setting import ChoiceSetting, NumberSetting, SwitchSetting
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..distances import nearest_in_bags, slices, squared_distances
from ..scaling import SCALING, Scaling, fit_scaling, sample_instances
from .sparse_weights import Weights, sparse_weights

SETTINGS = (
    NumberSetting(
        "sigma", "Width σ", "Auto is half the usual distance between instances.", 1e-6, 1e9, automatic=True
    ),
    NumberSetting(
        "neighbours",
        "Neighbours",
        "Above 0, each instance's σ is its distance to so many.",
        0,
        10_000,
        whole=True,
    ),
    NumberSetting("penalty", "Penalty λ", "Higher selects fewer instances.", 1e-6, 100),
    ChoiceSetting(
        "solver", "Solver", "The 1-norm SVM's linear programme, or L1 logistic.", ("lp", "logistic")
    ),
    ChoiceSetting("similarity", "Similarity", "Binary is 1 within σ and 0 beyond.", ("gaussian", "binary")),
    SwitchSetting("balanced", "Class weights", "Gives a rare label as much say as its absence."),
    NumberSetting(
        "candidates",
        "Candidates",
        "With more instances than this, a sample is used.",
        10,
        100_000,
        whole=True,
    ),
    SCALING,
)
_MOST_CELLS = 50_000_000
_MOST_BAGS = 1000  # Of either class, in one label's problem.
_MOST_SAMPLED = 20_000


@dataclass(frozen=True, eq=False)
class Embedding:
    scaling: Scaling
    centres: np.ndarray
    sigmas: np.ndarray
    binary: bool

    def __call__(self, bags: Sequence[np.ndarray], progress: Progress) -> np.ndarray:
        """(bags, centres): the likeness of each bag's nearest instance."""
        ratios = nearest_in_bags(bags, self.scaling, self.centres, progress)
        ratios /= -np.square(self.sigmas).astype(np.float32)
        return (ratios > -1).astype(np.float32) if self.binary else np.exp(ratios, out=ratios)


@dataclass(frozen=True, eq=False)
class Selected:
    embedding: Embedding
    """Over the selected instances alone."""
    weights: np.ndarray
    """(selected, labels)."""
    intercepts: np.ndarray


def usual_sigma(points: np.ndarray) -> float:
    """Half the root mean square distance between two points."""
    return max(float(np.sqrt(points.var(axis=0).sum() / 2)), 1e-6)


def select_instances(training: TrainingSet, settings: Mapping[str, Any], progress: Progress) -> Selected:
    """One problem a label. Raises `NoConceptError` if no label gets an instance."""
    bags, truth = training.example_features(), training.example_states
    labels = training.learnable_columns("MILES")
    progress.stage("Selecting instances", len(labels))
    random = np.random.default_rng(training.seed)
    scaling = fit_scaling(bags, settings["scaling"], training.layout.comparable)
    sample = scaling(sample_instances(bags, random, _MOST_SAMPLED))
    centres = scaling(_candidates(bags, truth, min(settings["candidates"], _MOST_CELLS // len(bags)), random))
    sigmas = np.full(len(centres), settings["sigma"] or usual_sigma(sample))
    if settings["neighbours"]:
        sigmas = _local_sigmas(centres, sample, settings["neighbours"], progress)
    embedding = Embedding(scaling, centres, sigmas, settings["similarity"] == "binary")
    table = embedding(bags, progress)

    def solve(label: int) -> Weights:
        draw = np.random.default_rng(training.seed)
        classes = [np.flatnonzero(truth[:, label] == state) for state in (PRESENT, ABSENT)]
        drawn = [np.sort(draw.permutation(rows)[:_MOST_BAGS]) for rows in classes]
        shares = (1, 1) if settings["balanced"] else map(len, classes)
        costs = np.concatenate([np.full(len(d), s / len(d)) for d, s in zip(drawn, shares, strict=True)])
        rows = np.concatenate(drawn)
        problem = (table[rows], truth[rows, label] == PRESENT, costs / costs.sum())
        solved = sparse_weights(*problem, settings["penalty"], settings["solver"], progress)
        progress.advance()
        return solved

    if len(labels) == 1:
        solutions = [solve(labels[0])]
    else:
        with threadpool_limits(1, "blas"):
            solutions = list(ordered_map(solve, labels))
    weights, intercepts = np.zeros((len(centres), truth.shape[1])), np.zeros(truth.shape[1])
    for label, solution in zip(labels, solutions, strict=True):
        weights[:, label], intercepts[label] = solution.weights, solution.intercept
    if not (chosen := weights.any(axis=1)).any():
        raise NoConceptError(
            _advice(table, max(its.cliff for its in solutions), settings, usual_sigma(sample))
        )
    return Selected(
        replace(embedding, centres=centres[chosen], sigmas=sigmas[chosen]), weights[chosen], intercepts
    )


def _candidates(
    bags: Sequence[np.ndarray], truth: np.ndarray, most: int, random: np.random.Generator
) -> np.ndarray:
    """A sample favours the bags of rare labels, which would otherwise have no candidate."""
    sizes = np.array([len(bag) for bag in bags])
    if sizes.sum() <= most:
        return np.concatenate(bags)
    present = truth == PRESENT
    rarity = (present / np.maximum(sizes @ present, 1)).mean(axis=1) + 1 / sizes.sum()
    chances = np.repeat(rarity, sizes)
    drawn = np.zeros(len(chances), bool)
    drawn[random.choice(len(chances), most, replace=False, p=chances / chances.sum())] = True
    parts = np.split(drawn, np.cumsum(sizes)[:-1])
    return np.concatenate([bag[part] for bag, part in zip(bags, parts, strict=True)])


def _local_sigmas(centres: np.ndarray, points: np.ndarray, neighbours: int, progress: Progress) -> np.ndarray:
    """The mean distance to the nearest points. The very nearest is the instance itself, and is left out."""
    neighbours, sigmas = min(neighbours, len(points) - 1), np.zeros(len(centres))
    for rows in slices(len(centres), len(points), progress):
        nearest = np.sqrt(
            np.partition(squared_distances(centres[rows], points), neighbours)[:, : neighbours + 1]
        )
        sigmas[rows] = (nearest.sum(axis=1) - nearest.min(axis=1)) / max(neighbours, 1)
    return np.maximum(sigmas, 1e-3 * usual_sigma(points))


def _advice(table: np.ndarray, cliff: float, settings: Mapping[str, Any], usual: float) -> str:
    if usual <= 1e-6:
        return "MILES selected no concept, since no feature varies"
    width = "neighbours" if settings["neighbours"] else f"sigma (auto would be {usual:.3g})"
    likeness, moves = float(table.mean()), []
    if likeness < 0.02 + 1 / len(table):
        moves.append(f"raise {width}, since hardly any bag is like another's instances")
    elif likeness > 0.9:
        moves.append(f"lower {width}, since every bag is like every instance")
    if cliff > 1e-6:
        moves.append(
            f"lower penalty from {settings['penalty']:g} to about {min(cliff, settings['penalty']) / 2:.1g}"
        )
    return "MILES selected no concept; " + (
        ", or ".join(moves) or "the features do not tell the labels apart"
    )
