"""Growing and pruning one label's rules."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from ..runtime.progress import Progress
from .vocabulary import Vocabulary

PARTS = 3
LEAST_SHARE = 0.03  # Of the positives. A rule that adds fewer is more likely to be fitting wrong labels.
_STARTS, _PROMISING = 3, 6
_FALSE_ALARM_COST = 0.5  # In hits. A rule then pays when a third of its firings are right, which suits F1.
# How likely luck may be to give a rule its held-out record, or a condition what it adds. A call type has
# passed its detector's own test already.
_RULE_CHANCE, _CONDITION_CHANCE, _CALL_TYPE_CHANCE = 0.05, 0.025, 0.3
_OVERALL_CHANCE = 0.001
_FEW_POSITIVES = 10

Conditions = tuple[int, ...]
"""A rule, as the numbers that its conditions have in a `Vocabulary`."""


def leniency(positives: int) -> float:
    """Return how much to ease the tests of a label's call types, from 1 with few positives towards 0.

    With few examples, a true call type cannot show more than a hit or two. With more, the best of many
    candidates shows that much by luck.
    """
    return min(1, _FEW_POSITIVES / max(positives, 1))


@dataclass(frozen=True, eq=False)
class PackedBags:
    """Some positive and some negative bags, as the words of a `Coverage`. ``&`` keeps those in a mask."""

    positives: np.ndarray
    negatives: np.ndarray

    def __and__(self, bags: np.ndarray) -> "PackedBags":
        return PackedBags(self.positives & bags, self.negatives & bags)


class RuleSearch:
    """The search for one label's rules by sequential covering.

    ``parts`` has a packed mask of bags for each of the `PARTS` that are held out in turn, and ``longest`` is
    the most conditions that a rule may have.
    """

    def __init__(self, vocabulary: Vocabulary, parts: np.ndarray, longest: int, progress: Progress) -> None:
        self._vocabulary = vocabulary
        self._coverage = vocabulary.coverage
        self._parts = parts
        self._longest = longest
        self._progress = progress

    def cover(self, bags: PackedBags, most: int) -> list[Conditions]:
        """Return at most ``most`` rules, each found among the examples that the earlier ones left."""
        positives, negatives = self._tally((), bags)
        if min(positives, negatives) < PARTS:
            return self._untested_rules(bags, most)
        least = LEAST_SHARE * positives
        chance = _CALL_TYPE_CHANCE * leniency(positives) ** 2
        rules: list[Conditions] = []
        uncovered = bags
        while len(rules) < most:
            rule = self._next_rule(uncovered, chance)
            if not rule or self._net_hits(rule, uncovered) <= least:
                break
            rules.append(rule)
            uncovered = self._without([rule], uncovered)
        # A later rule may have taken over an earlier one's work.
        for rule in rules[::-1]:
            left_by_others = self._without([other for other in rules if other != rule], bags)
            if len(rules) > 1 and self._net_hits(rule, left_by_others) <= least:
                rules.remove(rule)
        return rules

    def _untested_rules(self, bags: PackedBags, most: int) -> list[Conditions]:
        """Return the label's call types or its best single condition, for when none can be held out."""
        rules = [(condition,) for condition in self._vocabulary.call_types] or [self._grow(bags)[:1]]
        return [rule for rule in rules if rule][:most]

    def _next_rule(self, uncovered: PackedBags, call_type_chance: float) -> Conditions:
        """Return the best rule that passes a held-out test, or no conditions if none does."""
        if not uncovered.positives.any():
            return ()
        # A call type's matches are held out already, so all the examples can test it.
        alone = [(condition,) for condition in self._vocabulary.call_types]
        accepted = [
            rule
            for rule in alone
            if self._is_significant(self._tally(rule, uncovered), uncovered, call_type_chance)
        ]
        grown = [
            self._prune(self._grow(uncovered & ~part), uncovered & part, uncovered) for part in self._parts
        ]
        tallies = [
            self._tally(rule, uncovered & part) if rule else (0, 0)
            for rule, part in zip(grown, self._parts, strict=True)
        ]
        hits, false_alarms = map(sum, zip(*tallies, strict=True))
        if hits > 1 and self._is_significant((hits, false_alarms), uncovered, _RULE_CHANCE):
            accepted += [rule for rule, tally in zip(grown, tallies, strict=True) if _net_hits(tally) > 0]
        for part in self._parts:
            accepted += [
                rule
                for rule in self._best_single_concepts(uncovered & ~part)
                if self._passes_both_tests(rule, part, uncovered)
            ]
        return max(accepted, key=lambda rule: (self._net_hits(rule, uncovered), -len(rule)), default=())

    def _best_single_concepts(self, bags: PackedBags) -> list[Conditions]:
        """Return the best few shared concepts, each as a rule. With few examples, more is mostly luck."""
        _, hits = self._coverage.count(bags.positives)
        _, false_alarms = self._coverage.count(bags.negatives)
        net_hits = (hits - _FALSE_ALARM_COST * false_alarms) * self._vocabulary.shared
        return [
            (at,) for at in np.argsort(-net_hits, kind="stable")[:_PROMISING].tolist() if net_hits[at] > 0
        ]

    def _passes_both_tests(self, rule: Conditions, part: np.ndarray, uncovered: PackedBags) -> bool:
        """Return whether a rule pays on the held-out part and, as several are tried, is far beyond luck."""
        held_out = uncovered & part
        if not self._is_significant(self._tally(rule, held_out), held_out, _RULE_CHANCE):
            return False
        return self._is_significant(self._tally(rule, uncovered), uncovered, _OVERALL_CHANCE)

    def _grow(self, bags: PackedBags) -> Conditions:
        """Return the best rule from a few starts: in an exclusive or, no first condition gains by itself."""
        gain, hits_kept = self._gains(bags)
        ranked = np.flatnonzero(self._vocabulary.required & (hits_kept > 0))
        ranked = ranked[np.argsort(-gain[ranked], kind="stable")]
        shared = ranked[self._vocabulary.shared[ranked]]
        best, net_hits = (), -np.inf
        for start in dict.fromkeys([*ranked[:1].tolist(), *shared[:_STARTS].tolist()]):
            if hits_kept[start] > net_hits:
                rule = self._extend((start,), bags & self._coverage.meeting[:, start])
                rule_net_hits = self._net_hits(rule, bags)
                if rule_net_hits > net_hits:
                    best, net_hits = rule, rule_net_hits
        return best

    def _extend(self, rule: Conditions, covered: PackedBags) -> Conditions:
        """Add the condition with the most gain until no negative is covered, or the rule is at its limit."""
        while len(rule) < self._longest and covered.negatives.any():
            gain = np.where(self._vocabulary.allowed, self._gains(covered)[0], 0)
            best = int(gain.argmax())
            if gain[best] <= 0:
                break
            rule = self._tidy((*rule, best))
            covered = covered & self._coverage.meeting[:, best]
        return rule

    def _gains(self, bags: PackedBags) -> tuple[np.ndarray, np.ndarray]:
        """Return, for each condition, FOIL's information gain and the hits that it keeps."""
        self._progress.check()
        hits, false_alarms = self._tally((), bags)
        _, hits_kept = self._coverage.count(bags.positives)
        _, false_alarms_kept = self._coverage.count(bags.negatives)
        before = (hits + 0.5) / (hits + false_alarms + 1)
        return hits_kept * np.log((hits_kept + 0.5) / (hits_kept + false_alarms_kept + 1) / before), hits_kept

    def _prune(self, rule: Conditions, held_out: PackedBags, everything: PackedBags) -> Conditions:
        """Drop conditions, and turn counts and orders into plain presence, until each one left pays."""
        while True:
            net_hits = self._net_hits(rule, held_out)
            tally = self._tally(rule, everything)
            simpler = [
                other
                for other in self._simplifications(rule)
                if self._net_hits(other, held_out) >= net_hits
                or _p_value(tally, self._tally(other, everything)) > _CONDITION_CHANCE
            ]
            if not simpler:
                return rule
            rule = max(simpler, key=lambda other: self._net_hits(other, held_out))

    def _simplifications(self, rule: Conditions) -> Iterator[Conditions]:
        """Yield the rule with one condition dropped or made plain, if it still requires a concept."""
        for at in reversed(range(len(rule))):
            for stand_ins in dict.fromkeys([(), self._vocabulary.implied(rule[at])]):
                simpler = self._tidy((*rule[:at], *stand_ins, *rule[at + 1 :]))
                if self._vocabulary.required[list(simpler)].any() and len(simpler) <= self._longest:
                    yield simpler

    def _tidy(self, rule: Conditions) -> Conditions:
        """Return the rule without repeats, and without the presences that its counts and orders imply."""
        implied = {plain for condition in rule for plain in self._vocabulary.implied(condition)}
        return tuple(condition for condition in dict.fromkeys(rule) if condition not in implied)

    def _is_significant(self, tally: tuple[int, int], among: PackedBags, chance: float) -> bool:
        """Return whether a tally pays, and luck would match it with at most this ``chance``."""
        return _net_hits(tally) > 0 and _p_value(tally, self._tally((), among)) <= chance

    def _net_hits(self, rule: Conditions, bags: PackedBags) -> float:
        return _net_hits(self._tally(rule, bags))

    def _tally(self, rule: Conditions, bags: PackedBags) -> tuple[int, int]:
        """Return how many positive and negative examples a rule fires on: (hits, false alarms)."""
        met = bags & self._met(rule)
        return self._coverage.examples(met.positives), self._coverage.examples(met.negatives)

    def _without(self, rules: list[Conditions], bags: PackedBags) -> PackedBags:
        """Return the bags of the examples on which none of the rules fires."""
        for rule in rules:
            fired = self._met(rule) & (bags.positives | bags.negatives)
            bags = bags & ~self._coverage.whole_examples(fired)
        return bags

    def _met(self, rule: Conditions) -> np.ndarray:
        """Return the packed mask of the bags that meet every condition."""
        return np.bitwise_and.reduce(self._coverage.meeting[:, list(rule)], axis=1)


def _net_hits(tally: tuple[int, int]) -> float:
    """Return the hits less the cost of the false alarms."""
    return tally[0] - _FALSE_ALARM_COST * tally[1]


def _p_value(picked: tuple[int, int], among: tuple[int, int]) -> float:
    """Return the chance that as many examples, picked at random, hold as many positives (Fisher's test).

    SciPy's own takes as long for one call as this learner does for a whole rule.
    """
    (hits, false_alarms), (positives, negatives) = picked, among
    drawn = hits + false_alarms
    more = np.arange(hits, min(drawn, positives) + 1)
    ways = _log_choose(positives, more) + _log_choose(negatives, drawn - more)
    return float(np.exp(ways - _log_choose(positives + negatives, np.array(drawn))).sum())


def _log_choose(total: int, chosen: np.ndarray) -> np.ndarray:
    return (
        scipy.special.gammaln(total + 1)
        - scipy.special.gammaln(chosen + 1)
        - scipy.special.gammaln(total - chosen + 1)
    )
