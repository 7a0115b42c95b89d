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


def leniency(positives: int) -> float:
    """1 for a label with few examples, whose true call types cannot show more than a hit or two.

    With more examples, the best of many candidates shows that much by luck, so it falls towards 0.
    """
    return min(1, _FEW_POSITIVES / max(positives, 1))


@dataclass(frozen=True, eq=False)
class PackedBags:
    """Their bags, as the words of a `Coverage`."""

    positives: np.ndarray
    negatives: np.ndarray

    def __and__(self, bags: np.ndarray) -> "PackedBags":
        return PackedBags(self.positives & bags, self.negatives & bags)


class Search:
    def __init__(self, vocabulary: Vocabulary, parts: np.ndarray, longest: int, progress: Progress) -> None:
        self._vocabulary, self._coverage = vocabulary, vocabulary.coverage
        self._parts, self._longest, self._progress = parts, longest, progress

    def cover(self, examples: PackedBags, most: int) -> list[Conditions]:
        rules: list[Conditions] = []
        left = examples
        if min(self._tally((), examples)) < PARTS:
            return self._untested(examples, most)
        positives = self._tally((), examples)[0]
        least, chance = LEAST_SHARE * positives, _CALL_TYPE_CHANCE * leniency(positives) ** 2
        while len(rules) < most and (rule := self._next(left, chance)) and self._worth(rule, left) > least:
            rules.append(rule)
            left = self._without([rule], left)
        # A later rule may have taken over an earlier one's work.
        for rule in rules[::-1]:
            if (
                self._worth(rule, self._without([r for r in rules if r != rule], examples)) <= least
                and rules[1:]
            ):
                rules.remove(rule)
        return rules

    def _untested(self, examples: PackedBags, most: int) -> list[Conditions]:
        """With too few examples to hold any out, take the label's call types or its best single condition."""
        rules = [(condition,) for condition in self._vocabulary.proposed] or [self._grow(examples)[:1]]
        return [rule for rule in rules if rule][:most]

    def _next(self, left: PackedBags, call_type_chance: float) -> Conditions:
        """The best rule that has earned its place, or none."""
        if not left.positives.any():
            return ()
        # A call type's sightings are held out already, so all the examples can test it.
        alone = [(condition,) for condition in self._vocabulary.proposed]
        earned = [rule for rule in alone if self._earns(self._tally(rule, left), left, call_type_chance)]
        grown = [self._prune(self._grow(left & ~part), left & part, left) for part in self._parts]
        tallies = [
            self._tally(rule, left & part) if rule else (0, 0)
            for rule, part in zip(grown, self._parts, strict=True)
        ]
        hits, false_alarms = map(sum, zip(*tallies, strict=True))
        if hits > 1 and self._earns((hits, false_alarms), left, _RULE_CHANCE):
            earned += [rule for rule, tally in zip(grown, tallies, strict=True) if _worth(tally) > 0]
        for part in self._parts:
            earned += [rule for rule in self._promising(left & ~part) if self._confirmed(rule, part, left)]
        return max(earned, key=lambda rule: (self._worth(rule, left), -len(rule)), default=())

    def _promising(self, examples: PackedBags) -> list[Conditions]:
        """The best few concepts by themselves. On a handful of examples a longer rule is mostly luck."""
        (_, hits), (_, false_alarms) = map(self._coverage.count, (examples.positives, examples.negatives))
        worth = (hits - _FALSE_ALARM_COST * false_alarms) * self._vocabulary.shared
        return [(at,) for at in np.argsort(-worth, kind="stable")[:_PROMISING].tolist() if worth[at] > 0]

    def _confirmed(self, rule: Conditions, part: np.ndarray, left: PackedBags) -> bool:
        """Several are tried, so beside paying on the held-out part it must be most unlikely overall."""
        held_out = left & part
        return self._earns(self._tally(rule, held_out), held_out, _RULE_CHANCE) and self._earns(
            self._tally(rule, left), left, _OVERALL_CHANCE
        )

    def _grow(self, examples: PackedBags) -> Conditions:
        """The best of a few starts. In an exclusive or, no first condition gains anything by itself."""
        gain, kept = self._gains(examples)
        ranked = np.flatnonzero(self._vocabulary.required & (kept > 0))
        ranked = ranked[np.argsort(-gain[ranked], kind="stable")]
        shared = ranked[self._vocabulary.shared[ranked]]
        best, worth = (), -np.inf
        for start in dict.fromkeys([*ranked[:1].tolist(), *shared[:_STARTS].tolist()]):
            if kept[start] > worth:
                rule = self._extend((start,), examples & self._coverage.literals[:, start])
                if (its := self._worth(rule, examples)) > worth:
                    best, worth = rule, its
        return best

    def _extend(self, rule: Conditions, covered: PackedBags) -> Conditions:
        while len(rule) < self._longest and covered.negatives.any():
            gain = np.where(self._vocabulary.allowed, self._gains(covered)[0], 0)
            if gain[best := int(gain.argmax())] <= 0:
                break
            rule, covered = self._tidy((*rule, best)), covered & self._coverage.literals[:, best]
        return rule

    def _gains(self, examples: PackedBags) -> tuple[np.ndarray, np.ndarray]:
        """For each condition, FOIL's information gain and the hits that it keeps."""
        self._progress.check()
        hits, false_alarms = self._tally((), examples)
        (_, kept), (_, wrong) = map(self._coverage.count, (examples.positives, examples.negatives))
        before = (hits + 0.5) / (hits + false_alarms + 1)
        return kept * np.log((kept + 0.5) / (kept + wrong + 1) / before), kept

    def _prune(self, rule: Conditions, held_out: PackedBags, everything: PackedBags) -> Conditions:
        """Drop conditions, and turn counts and orders into plain presence, until each one left pays."""
        while True:
            worth, tally = self._worth(rule, held_out), self._tally(rule, everything)
            simpler = [
                other
                for other in self._simplifications(rule)
                if self._worth(other, held_out) >= worth
                or _chance(tally, self._tally(other, everything)) > _CONDITION_CHANCE
            ]
            if not simpler:
                return rule
            rule = max(simpler, key=lambda other: self._worth(other, held_out))

    def _simplifications(self, rule: Conditions) -> Iterator[Conditions]:
        for at in reversed(range(len(rule))):
            for stand_ins in dict.fromkeys([(), self._vocabulary.implied(rule[at])]):
                simpler = self._tidy((*rule[:at], *stand_ins, *rule[at + 1 :]))
                if self._vocabulary.required[list(simpler)].any() and len(simpler) <= self._longest:
                    yield simpler

    def _tidy(self, rule: Conditions) -> Conditions:
        implied = {plain for condition in rule for plain in self._vocabulary.implied(condition)}
        return tuple(condition for condition in dict.fromkeys(rule) if condition not in implied)

    def _earns(self, tally: tuple[int, int], among: PackedBags, chance: float) -> bool:
        return _worth(tally) > 0 and _chance(tally, self._tally((), among)) <= chance

    def _worth(self, rule: Conditions, examples: PackedBags) -> float:
        return _worth(self._tally(rule, examples))

    def _tally(self, rule: Conditions, examples: PackedBags) -> tuple[int, int]:
        """(hits, false alarms)."""
        met = examples & self._met(rule)
        return self._coverage.examples(met.positives), self._coverage.examples(met.negatives)

    def _without(self, rules: list[Conditions], examples: PackedBags) -> PackedBags:
        for rule in rules:
            fired = self._met(rule) & (examples.positives | examples.negatives)
            examples = examples & ~self._coverage.whole_examples(fired)
        return examples

    def _met(self, rule: Conditions) -> np.ndarray:
        return np.bitwise_and.reduce(self._coverage.literals[:, list(rule)], axis=1)


def _worth(tally: tuple[int, int]) -> float:
    return tally[0] - _FALSE_ALARM_COST * tally[1]


def _chance(picked: tuple[int, int], among: tuple[int, int]) -> float:
    """How likely as many examples, picked at random, are to hold as many positives (Fisher's exact test).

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
