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
from .sparse_weights import SparseWeights, sparse_weights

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
class BagEmbedding:
    """MILES's map from a bag to its similarity to each of some instances, the centres."""

    scaling: Scaling
    centres: np.ndarray
    sigmas: np.ndarray
    binary: bool

    def __call__(self, bags: Sequence[np.ndarray], progress: Progress) -> np.ndarray:
        """Return the (bags, centres) similarity of each bag's nearest instance."""
        ratios = nearest_in_bags(bags, self.scaling, self.centres, progress)
        ratios /= -np.square(self.sigmas).astype(np.float32)
        return (ratios > -1).astype(np.float32) if self.binary else np.exp(ratios, out=ratios)


@dataclass(frozen=True, eq=False)
class SelectedInstances:
    """The instances to which MILES gave a weight, and each label's linear classifier over them."""

    embedding: BagEmbedding
    """Over the selected instances alone."""
    weights: np.ndarray
    """(selected, labels)."""
    intercepts: np.ndarray


def usual_sigma(points: np.ndarray) -> float:
    """Return half the root mean square distance between two points."""
    return max(float(np.sqrt(points.var(axis=0).sum() / 2)), 1e-6)


def select_instances(
    training: TrainingSet, settings: Mapping[str, Any], progress: Progress
) -> SelectedInstances:
    """Fit a sparse classifier for each label, and return the instances that any of them uses.

    ``settings`` has a value for each of `SETTINGS`. Raises `NoConceptError` if no label gets an instance.
    """
    bags, truth = training.example_features(), training.example_states
    labels = training.learnable_columns("MILES")
    progress.stage("Selecting instances", len(labels))
    random = np.random.default_rng(training.seed)
    scaling = fit_scaling(bags, settings["scaling"], training.layout.comparable)
    sample = scaling(sample_instances(bags, random, _MOST_SAMPLED))
    most_candidates = min(settings["candidates"], _MOST_CELLS // len(bags))
    centres = scaling(_sample_candidates(bags, truth, most_candidates, random))
    sigmas = np.full(len(centres), settings["sigma"] or usual_sigma(sample))
    if settings["neighbours"]:
        sigmas = _local_sigmas(centres, sample, settings["neighbours"], progress)
    embedding = BagEmbedding(scaling, centres, sigmas, binary=settings["similarity"] == "binary")
    table = embedding(bags, progress)

    def solve(label: int) -> SparseWeights:
        draw = np.random.default_rng(training.seed)
        classes = [np.flatnonzero(truth[:, label] == state) for state in (PRESENT, ABSENT)]
        drawn = [np.sort(draw.permutation(rows)[:_MOST_BAGS]) for rows in classes]
        shares = (1, 1) if settings["balanced"] else map(len, classes)
        costs = np.concatenate(
            [np.full(len(rows), share / len(rows)) for rows, share in zip(drawn, shares, strict=True)]
        )
        rows = np.concatenate(drawn)
        solved = sparse_weights(
            table[rows],
            positive=truth[rows, label] == PRESENT,
            costs=costs / costs.sum(),
            penalty=settings["penalty"],
            solver=settings["solver"],
            progress=progress,
        )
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
    chosen = weights.any(axis=1)
    if not chosen.any():
        critical_penalty = max(solution.critical_penalty for solution in solutions)
        raise NoConceptError(_no_concept_message(table, critical_penalty, settings, usual_sigma(sample)))
    return SelectedInstances(
        replace(embedding, centres=centres[chosen], sigmas=sigmas[chosen]), weights[chosen], intercepts
    )


def _sample_candidates(
    bags: Sequence[np.ndarray], truth: np.ndarray, most: int, random: np.random.Generator
) -> np.ndarray:
    """Return at most ``most`` instances to select among.

    A sample favours the bags of rare labels, which would otherwise have no candidate.
    """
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
    """Return each centre's mean distance to its nearest points, leaving out the very nearest: itself."""
    neighbours = min(neighbours, len(points) - 1)
    sigmas = np.zeros(len(centres))
    for rows in slices(len(centres), len(points), progress):
        nearest = np.sqrt(
            np.partition(squared_distances(centres[rows], points), neighbours)[:, : neighbours + 1]
        )
        sigmas[rows] = (nearest.sum(axis=1) - nearest.min(axis=1)) / max(neighbours, 1)
    return np.maximum(sigmas, 1e-3 * usual_sigma(points))


def _no_concept_message(
    table: np.ndarray, critical_penalty: float, settings: Mapping[str, Any], usual: float
) -> str:
    """Say that nothing was selected, and which setting to move which way."""
    if usual <= 1e-6:
        return "MILES selected no concept, since no feature varies"
    width = "neighbours" if settings["neighbours"] else f"sigma (auto would be {usual:.3g})"
    similarity = float(table.mean())
    remedies = []
    if similarity < 0.02 + 1 / len(table):
        remedies.append(f"raise {width}, since hardly any bag is like another's instances")
    elif similarity > 0.9:
        remedies.append(f"lower {width}, since every bag is like every instance")
    if critical_penalty > 1e-6:
        suggested = min(critical_penalty, settings["penalty"]) / 2
        remedies.append(f"lower penalty from {settings['penalty']:g} to about {suggested:.1g}")
    advice = ", or ".join(remedies) if remedies else "the features do not tell the labels apart"
    return f"MILES selected no concept; {advice}"
