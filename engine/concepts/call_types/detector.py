"""Concepts chosen for each label from the species lists alone."""

from collections.abc import Mapping
from copy import copy
from dataclasses import asdict
from typing import ClassVar, Self

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.concept import ANY_LABEL
from ...core.errors import DataError
from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..detector import ConceptDetector, NewConcepts
from .candidates import find_candidates
from .common_sounds import common_sounds
from .label_examples import LabelExamples
from .metric import learn_metric
from .prototypes import Prototypes
from .selection import select_call_types
from .space import SimilaritySpace, fit_space
from .training_points import TrainingPoints

_MOST_SAMPLED = 20_000  # Enough to fit the space; more only costs time and memory.


class CallTypeConcepts(ConceptDetector):
    """The default concept detector, which finds each label's call types.

    A label's call types are sounds that recur in its bags and are rare in the others. A few common sounds,
    which belong to no label, are added for counts, orders and conjunctions. Each concept is a prototype with
    a threshold of its own, so an instance may belong to none or several.

    Parameters
    ----------
    call_types
        The most that one label may have. A varied singer needs more.

    Examples
    --------
    >>> from earmark.engine import CallTypeConcepts, CRIClassifier, make_toy
    >>> model = CRIClassifier(CallTypeConcepts(call_types=2), random_state=0).fit(*make_toy("trivial", 0))
    >>> model.score(*make_toy("trivial", 1)) > 0.9
    True
    """

    settings: ClassVar = (
        NumberSetting(
            "call_types",
            "Call types",
            "The most for one label. A varied singer needs more.",
            1,
            48,
            whole=True,
        ),
    )

    def __init__(self, call_types: int = 5) -> None:
        self.call_types = call_types

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        progress.stage("Learning which differences matter")
        total = sum(map(len, training.features))
        if not total:
            raise DataError("every training bag is empty, so there is nothing to make call types from")
        random = np.random.default_rng(training.seed)
        share = _MOST_SAMPLED / total
        sample = np.concatenate([bag[random.random(len(bag)) < share] for bag in training.features])
        self.space_ = fit_space(sample, training.layout)
        del sample
        self.space_ = learn_metric(self._embedded(training), training, random, progress)
        training_points = self._embedded(training)
        common = common_sounds(training_points, random)
        call_types, new = self._call_types(training_points, training, progress)
        self.prototypes_ = Prototypes.joined([*call_types, common])
        return NewConcepts(np.pad(new.made_for, (0, len(common)), constant_values=ANY_LABEL), new.held_out)

    def extended(self, training: TrainingSet, progress: Progress) -> tuple[Self, NewConcepts]:
        call_types, new = self._call_types(self._embedded(training), training, progress)
        return self._with_prototypes(Prototypes.joined([self.prototypes_, *call_types])), new

    def keeping(self, columns: np.ndarray) -> Self:
        return self._with_prototypes(self.prototypes_[columns])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.prototypes_), len(self.space_.projection) + self.space_.coordinates

    def match(self, instances: np.ndarray) -> np.ndarray:
        # float64, so that a match falls the same side of a threshold however the instances are batched.
        keys = self.space_.as_keys(self.space_.embed(instances.astype(float)))
        return self.prototypes_.matches(keys @ self.space_.as_queries(self.prototypes_.points).T)

    def embed(self, instances: np.ndarray) -> np.ndarray:
        return self.space_.embed(instances)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            name: np.asarray(value)
            for part in (self.space_, self.prototypes_)
            for name, value in asdict(part).items()
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        space = SimilaritySpace(
            arrays["knots"], arrays["projection"], arrays["offset"], int(arrays["coordinates"])
        )
        prototypes = Prototypes(arrays["points"], arrays["thresholds"], arrays["scales"])
        features, dimensions = space.projection.shape
        concepts = len(prototypes)
        if (
            (space.knots.shape[::2], space.offset.shape) != ((2, features), (dimensions,))
            or prototypes.points.shape != (concepts, dimensions + space.coordinates)
            or not prototypes.thresholds.shape == prototypes.scales.shape == (concepts,)
            or (prototypes.scales <= 0).any()
        ):
            raise ValueError("the prototypes and their space do not fit together")
        self.space_ = space
        self.prototypes_ = prototypes
        return self

    def _with_prototypes(self, prototypes: Prototypes) -> Self:
        other = copy(self)
        other.prototypes_ = prototypes
        return other

    def _embedded(self, training: TrainingSet) -> TrainingPoints:
        sizes = np.array([len(bag) for bag in training.features])
        return TrainingPoints(self.space_, self.space_.embed_bags(training.features), sizes, training.owners)

    def _call_types(
        self, training_points: TrainingPoints, training: TrainingSet, progress: Progress
    ) -> tuple[list[Prototypes], NewConcepts]:
        """Return the call types of each label that has a usable sound, and the record of them all."""
        most = int(self.settings[0].parse(self.call_types) or 0)
        examples = [
            LabelExamples.of(training, label, training_points) for label in range(training.states.shape[1])
        ]
        usable_sounds = [
            training_points.sizes[each.states == PRESENT].sum() - len(each.barred) for each in examples
        ]
        labels = np.flatnonzero([count > 0 for count in usable_sounds])
        progress.stage("Choosing call types", len(labels))

        def choose(label: int) -> tuple[Prototypes, np.ndarray]:
            candidates = find_candidates(
                training_points, examples[label], np.random.default_rng(training.seed)
            )
            chosen = select_call_types(
                candidates,
                states=training.states[:, label],
                owners=training.owners,
                bags=training_points.bags,
                most=most,
            )
            progress.advance()
            return chosen

        with threadpool_limits(1, "blas"):
            chosen = list(ordered_map(choose, labels.tolist()))
        made_for = np.repeat(labels, [len(prototypes) for prototypes, _ in chosen])
        held_out = np.zeros((len(training.bags), len(made_for)), np.float32)
        if chosen:
            held_out[training_points.bags] = np.hstack([matches for _, matches in chosen])
        return [prototypes for prototypes, _ in chosen], NewConcepts(made_for, held_out)
