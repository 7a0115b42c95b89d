"""Applying rules to concept matches. Predictions, highlights, scans and reports all come through here."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..core.concept import MEMBERSHIP
from ..core.evidence import ConditionEvidence, Evidence, RuleEvidence
from ..core.rule import Condition, Rule, RuleSet


def fires(scores: np.ndarray) -> np.ndarray:
    """Whether a condition holds, a rule fires or a label is present, given its score."""
    return scores > MEMBERSHIP


class Matcher:
    """A condition scores its concept's best match in the bag, or one minus that if it must be absent.

    A rule scores its weakest condition and a label its strongest rule, so a score exceeds one half exactly
    when a rule fires.
    """

    def __init__(self, rules: RuleSet, labels: Sequence[Hashable], concept_ids: Sequence[str]) -> None:
        self._rules = rules
        self._column = {concept: column for column, concept in enumerate(concept_ids)}
        conditions = [condition for rule in rules for condition in rule.conditions]
        self._columns = np.array([self._column[c.concept] for c in conditions], np.intp)
        self._present = np.array([c.present for c in conditions], bool)
        self._starts = np.cumsum([0, *(len(rule.conditions) for rule in rules)])[:-1]
        self._positions = {label: [rules.position(r.id) for r in rules.for_label(label)] for label in labels}

    def rule_scores(self, matches: np.ndarray) -> np.ndarray:
        """From (bags, concepts) best matches to (bags, rules) scores."""
        if not self._rules:
            return np.zeros((len(matches), 0), np.float32)
        best = matches[:, self._columns]
        return np.minimum.reduceat(np.where(self._present, best, 1 - best), self._starts, axis=1)

    def label_scores(self, rule_scores: np.ndarray) -> np.ndarray:
        """From (bags, rules) scores to (bags, labels) scores. A label with no rules scores 0."""
        return np.column_stack([rule_scores[:, at].max(axis=1, initial=0) for at in self._positions.values()])

    def explain(self, matches: np.ndarray, labels: Sequence[Hashable]) -> tuple[Evidence, ...]:
        """The evidence for some labels, from one bag's (instances, concepts) matches."""
        scores = self._bag_scores(matches)
        evidence = []
        for label in labels:
            rules = tuple(self._rule(matches, at, scores) for at in self._positions[label])
            score = max((rule.score for rule in rules), default=0.0)
            evidence.append(Evidence(label, any(rule.fired for rule in rules), score, rules))
        return tuple(evidence)

    def explain_rule(self, matches: np.ndarray, rule: Rule) -> RuleEvidence:
        return self._rule(matches, self._rules.position(rule.id), self._bag_scores(matches))

    def _bag_scores(self, matches: np.ndarray) -> np.ndarray:
        return self.rule_scores(matches.max(axis=0, initial=0)[None])[0]

    def _rule(self, matches: np.ndarray, position: int, scores: np.ndarray) -> RuleEvidence:
        rule, score = self._rules[position], scores[position]
        conditions = tuple(self._condition(matches, condition) for condition in rule.conditions)
        return RuleEvidence(rule, bool(fires(score)), float(score), conditions)

    def _condition(self, matches: np.ndarray, condition: Condition) -> ConditionEvidence:
        column = matches[:, self._column[condition.concept]]
        members = np.flatnonzero(fires(column))
        members = members[np.argsort(-column[members], kind="stable")]
        met = bool(len(members)) == condition.present
        return ConditionEvidence(condition, met, tuple(members.tolist()), tuple(column[members].tolist()))
