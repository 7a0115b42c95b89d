"""The public classifier."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ..concepts.call_types import CallTypeConcepts
from ..concepts.detector import ConceptDetector
from ..core.bags import Bag
from ..core.evidence import Evidence
from ..core.grading import fires
from ..core.layout import Layout
from ..core.progress import Progress
from ..core.recording import PRESENT
from ..rules.learner import RuleLearner
from ..rules.pruned import PrunedRules
from .examples import Examples
from .fitting import fit_rule_model
from .inputs import check_bags, read_target, split_times
from .rule_model import match_batches


class CRIClassifier(ClassifierMixin, BaseEstimator):
    """Concept rule induction: group instances into concepts, then learn rules over the concepts.

    A bag is an (instances, features) array, and may be empty.

    Parameters
    ----------
    concepts
        The concept detector. None means ``CallTypeConcepts()``.
    rules
        The rule learner. None means ``PrunedRules()``.
    random_state
        The same seed and data give the same rules.
    time_column
        The column of each bag that holds an instance's time in seconds, rather than a feature. Without one
        there are no order conditions.

    Attributes
    ----------
    rules_ : RuleSet
        Every rule, label by label. Print it to read them.
    classes_ : ndarray
        The classes, or the column numbers of a label matrix.
    concept_ids_ : tuple of str
        The names that the rules use, in the order of the columns of `concept_matrix`.
    """

    def __init__(
        self,
        concepts: ConceptDetector | None = None,
        rules: RuleLearner | None = None,
        random_state: int | np.random.RandomState | None = None,
        time_column: int | None = None,
    ) -> None:
        self.concepts = concepts
        self.rules = rules
        self.random_state = random_state
        self.time_column = time_column

    def fit(self, bags: Iterable[Any], y: Any) -> Self:
        """Learn from ``y``: one class a bag, or a (bags, labels) 0/1 matrix with NaN for unchecked.

        With 0/1 or boolean classes only the positive class gets rules.
        """
        arrays = check_bags(bags)
        target = read_target(y, len(arrays))
        self._model = fit_rule_model(
            CallTypeConcepts() if self.concepts is None else self.concepts,
            PrunedRules() if self.rules is None else self.rules,
            Examples(
                split_times(arrays, self.time_column),
                np.arange(len(arrays)),
                target.truth,
                target.labels,
                Layout(),
            ),
            int(check_random_state(self.random_state).randint(2**31 - 1)),
            Progress(),
        )
        self._kind = target.kind
        self._commonest_first = np.argsort(-(target.truth == PRESENT).sum(axis=0), kind="stable")
        self.classes_ = target.classes
        self.rules_ = self._model.rules
        self.concept_ids_ = self._model.concept_ids
        self.n_features_in_ = arrays[0].shape[1]
        return self

    def predict(self, bags: Iterable[Any]) -> np.ndarray:
        """Labels or classes in the form that `fit` was given.

        Among several classes the highest score wins, and the commoner class on a tie.
        """
        scores = self._scores(bags)
        if self._kind == "labels":
            return fires(scores).astype(int)
        if self._kind == "binary":
            return self.classes_[fires(scores[:, 0]).astype(int)]
        return self.classes_[self._commonest_first[scores[:, self._commonest_first].argmax(axis=1)]]

    def predict_proba(self, bags: Iterable[Any]) -> np.ndarray:
        """(bags, classes) scores in 0..1. They rank bags, but are not calibrated probabilities.

        Rows sum to 1 for classes. Labels are independent, and exceed 0.5 exactly when a rule fires.
        """
        scores = self._scores(bags)
        if self._kind == "labels":
            return scores
        if self._kind == "binary":
            return np.hstack([1 - scores, scores])
        scores[~scores.any(axis=1)] = 1
        return scores / scores.sum(axis=1, keepdims=True)

    def explain(self, bag: Any) -> tuple[Evidence, ...]:
        """For each label, which rules fire on this bag and which instances meet or veto each condition."""
        (checked,) = self._checked([bag])
        return self._model.explain(checked)

    def concept_matrix(self, bags: Iterable[Any]) -> np.ndarray:
        """(bags, concepts) booleans: whether each bag holds an instance of each concept."""
        checked = self._checked(bags)
        batches = match_batches(self._model.bank, checked, Progress())
        return fires(
            np.concatenate([np.zeros((0, len(self.concept_ids_))), *(batch.best for batch in batches)])
        )

    def _checked(self, bags: Iterable[Any]) -> list[Bag]:
        check_is_fitted(self)
        return split_times(check_bags(bags, self.n_features_in_), self.time_column)

    def _scores(self, bags: Iterable[Any]) -> np.ndarray:
        checked = self._checked(bags)
        return self._model.scores(checked, Progress()).astype(float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags
