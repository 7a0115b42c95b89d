"""Applying rules to concept matches. Predictions, highlights, scans and reports all come through here."""

from collections.abc import Hashable, Sequence

import numpy as np

from ..core.evidence import ConditionEvidence, Evidence, RuleEvidence
from ..core.grading import JUST_OVER, fires, graded
from ..core.rule import Condition, Rule, RuleSet
from .batch import MatchBatch


class Matcher:
    """Scores and explains bags under a set of rules, given their concept matches.

    A condition scores the match that decides it, `graded` by its threshold.

    That is its concept's best match in the bag, the n-th best for a count of n, or the weaker half of the
    best pair for an order. A song matches as its best note does. An absence scores one minus the best match.
    A rule scores its weakest condition and a label its strongest rule, so a score exceeds one half exactly
    when a rule fires.
    """

    def __init__(self, rules: RuleSet, labels: Sequence[Hashable], concept_ids: Sequence[str]) -> None:
        self._rules = rules
        self._column = {concept: column for column, concept in enumerate(concept_ids)}
        conditions = [condition for rule in rules for condition in rule.conditions]
        self._columns = np.array([self._column[c.concept] for c in conditions], np.intp)
        self._present = np.array([c.present for c in conditions], bool)
        self._thresholds = np.array([c.boundary for c in conditions], np.float32)
        self._counts = [(at, c.count, c.songs) for at, c in enumerate(conditions) if c.count > 1]
        self._orders = [
            (at, self._column[c.then], c.within_s or 0, c.songs)
            for at, c in enumerate(conditions)
            if c.then is not None
        ]
        self.needs_songs = any(c.songs for c in conditions)
        """Whether the scores depend on how the instances are grouped into songs."""
        self._starts = np.cumsum([0, *(len(rule.conditions) for rule in rules)])[:-1]
        self._positions = {label: [rules.position(r.id) for r in rules.in_force(label)] for label in labels}

    def rule_scores(self, batch: MatchBatch) -> np.ndarray:
        """Return (bags, rules) scores in 0..1, also for the rules that are switched off."""
        scores = graded(self._deciding_matches(batch), self._thresholds)
        # A match exactly on the threshold does not exceed it, so the absence holds.
        absences = np.where(fires(scores), 1 - scores, np.maximum(1 - scores, JUST_OVER))
        return self._weakest(np.where(self._present, scores, absences))

    def label_scores(self, rule_scores: np.ndarray) -> np.ndarray:
        """Reduce (bags, rules) scores to (bags, labels) scores. A label with no rule in force scores 0."""
        strongest = [rule_scores[:, at].max(axis=1, initial=0) for at in self._positions.values()]
        return np.column_stack([rule_scores[:, :0], *strongest])

    def label_reach(self, batch: MatchBatch) -> np.ndarray:
        """Return (bags, labels) limits: a label is present while its rules' threshold is lower."""
        deciding = self._deciding_matches(batch)
        allowed = (deciding <= self._thresholds).astype(np.float32)
        return self.label_scores(self._weakest(np.where(self._present, deciding, allowed)))

    def nearest(self, batch: MatchBatch, rule_scores: np.ndarray) -> np.ndarray:
        """Return, as (bags, labels), the row that best matches the strongest rule's first concept, or -1."""
        nearest = np.full((len(batch.sizes), len(self._positions)), -1, np.intp)
        rows = np.arange(len(batch.bag))
        for label_nearest, at in zip(nearest.T, self._positions.values(), strict=True):
            if at:
                column = self._columns[self._starts[at]][rule_scores[:, at].argmax(axis=1)][batch.bag]
                best = rows[batch.matches[rows, column] == batch.best[batch.bag, column]]
                label_nearest[batch.bag[best]] = best - batch.starts[batch.bag[best]]
        return nearest

    def explain(self, bag: MatchBatch, labels: Sequence[Hashable]) -> tuple[Evidence, ...]:
        """Return the evidence for some labels, from a batch of one bag."""
        scores = self.rule_scores(bag)[0]
        evidence = []
        for label in labels:
            rules = tuple(self._rule_evidence(bag, at, scores) for at in self._positions[label])
            score = max((rule.score for rule in rules), default=0.0)
            evidence.append(Evidence(label, any(rule.fired for rule in rules), score, rules))
        return tuple(evidence)

    def fired(self, bag: MatchBatch, scores: np.ndarray) -> list[RuleEvidence]:
        """Return the evidence of the rules in force that fire, given one bag and its row of `rule_scores`."""
        positions = np.flatnonzero(fires(scores)).tolist()
        return [self._rule_evidence(bag, at, scores) for at in positions if self._rules[at].enabled]

    def explain_rule(self, bag: MatchBatch, rule: Rule) -> RuleEvidence:
        """Return the evidence for one rule, in force or not, from a batch of one bag."""
        return self._rule_evidence(bag, self._rules.position(rule.id), self.rule_scores(bag)[0])

    def _deciding_matches(self, batch: MatchBatch) -> np.ndarray:
        """Return the (bags, conditions) matches to compare with each condition's threshold."""
        deciding = batch.best[:, self._columns]
        for at, count, songs in self._counts:
            deciding[:, at] = (batch.songs if songs else batch).nth_best(self._columns[at], count)
        for at, then, within_s, songs in self._orders:
            units = batch.songs if songs else batch
            deciding[:, at] = units.best_succession(self._columns[at], then, within_s)
        return deciding

    def _weakest(self, conditions: np.ndarray) -> np.ndarray:
        """Reduce (bags, conditions) values to the least of each rule's, as (bags, rules)."""
        return np.minimum.reduceat(conditions, self._starts, axis=1) if self._rules else conditions

    def _rule_evidence(self, bag: MatchBatch, position: int, scores: np.ndarray) -> RuleEvidence:
        rule, score = self._rules[position], scores[position]
        conditions = tuple(self._condition_evidence(bag, condition) for condition in rule.conditions)
        return RuleEvidence(rule, bool(fires(score)), float(score), conditions)

    def _condition_evidence(self, bag: MatchBatch, condition: Condition) -> ConditionEvidence:
        if not condition.songs:
            return self._instance_evidence(bag, condition)
        songs = self._instance_evidence(bag.songs, condition)

        def notes_in(rows: tuple[int, ...], concept: str) -> tuple[tuple[int, ...], tuple[float, ...]]:
            matches = bag.matches[:, self._column[concept]]
            members = (matches > np.float32(condition.boundary)) & np.isin(bag.song_of_instance, rows)
            return _best_first(np.flatnonzero(members), matches)

        earlier = notes_in(songs.instances, condition.concept)
        later = notes_in(songs.then_instances, condition.concepts[-1])
        return ConditionEvidence(condition, songs.met, *earlier, *later, songs=len(songs.instances))

    def _instance_evidence(self, bag: MatchBatch, condition: Condition) -> ConditionEvidence:
        """Test a condition on the rows of a batch of one bag, whether they are notes or songs."""
        column = self._column[condition.concept]
        threshold = np.float32(condition.boundary)
        matches = bag.separate(np.array([column]))[:, 0] if condition.count > 1 else bag.matches[:, column]
        if condition.then is None:
            members = np.flatnonzero(matches > threshold)
            met = (len(members) >= condition.count) == condition.present
            return ConditionEvidence(condition, met, *_best_first(members, matches))
        then = bag.matches[:, self._column[condition.then]]
        first, second, _ = bag.successions(condition.within_s or 0)
        paired = (matches[first] > threshold) & (then[second] > threshold)
        earlier, later = _best_first(first[paired], matches), _best_first(second[paired], then)
        return ConditionEvidence(condition, bool(paired.any()), *earlier, *later)


def _best_first(members: np.ndarray, matches: np.ndarray) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """Return the different members and their matches, the best first."""
    match_of = dict(zip(members.tolist(), matches[members].tolist(), strict=True))
    ranked = sorted(match_of, key=lambda member: (-match_of[member], member))
    return tuple(ranked), tuple(match_of[member] for member in ranked)
