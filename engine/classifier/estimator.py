"""Concept rule induction as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from ..concepts.call_types.detector import CallTypeConcepts
from ..concepts.detector import ConceptDetector
from ..core.evidence import Evidence
from ..core.grading import fires
from ..core.training_set import TrainingSet
from ..parameters.arguments import checked
from ..rules.learner import RuleLearner
from ..rules.pruned import PrunedRules
from ..runtime.progress import Progress
from .bag_estimator import BagEstimator
from .fitting import fit_rule_model
from .inputs import Target, split_times
from .rule_model import match_batches


class CRIClassifier(BagEstimator):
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

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, Prism, make_toy
    >>> bags, y = make_toy("xor", 0)
    >>> model = CRIClassifier(KMeansConcepts(k=2), Prism(), random_state=0).fit(bags, y)
    >>> sorted(rule.text for rule in model.rules_)
    ['C1 is present, and C2 is absent', 'C2 is present, and C1 is absent']
    >>> model.predict([[[1, 0]], [[1, 0], [-1, 0]]]).tolist()
    [1, 0]
    """

    _default_steps: ClassVar = {"concepts": CallTypeConcepts, "rules": PrunedRules}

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

    def explain(self, bag: Any) -> tuple[Evidence, ...]:
        """Return, for each label, which rules fire on a bag, and the instances that meet or veto them."""
        (timed,) = split_times(self._checked([bag]), self.time_column)
        return self._model.explain(timed)

    def concept_matrix(self, bags: Iterable[Any]) -> np.ndarray:
        """Return (bags, concepts) booleans: whether each bag holds an instance of each concept."""
        timed = split_times(self._checked(bags), self.time_column)
        batches = match_batches(self._model.bank, timed, Progress())
        no_bags = np.zeros((0, len(self.concept_ids_)))
        return fires(np.concatenate([no_bags, *(batch.best for batch in batches)]))

    def _fit(self, bags: list[np.ndarray], target: Target, seed: int) -> None:
        timed = split_times(bags, self.time_column)
        self._model = fit_rule_model(
            detector=checked(
                self._step("concepts"),
                ConceptDetector,
                "concepts",
                "a concept detector, such as KMeansConcepts()",
            ),
            learner=checked(self._step("rules"), RuleLearner, "rules", "PrunedRules() or Prism()"),
            training=TrainingSet(timed, np.arange(len(bags)), target.truth, target.labels),
            seed=seed,
            progress=Progress(),
        )
        self.rules_ = self._model.rules
        self.concept_ids_ = self._model.concept_ids

    def _scores(self, bags: list[np.ndarray]) -> np.ndarray:
        return self._model.scores(split_times(bags, self.time_column), Progress())
