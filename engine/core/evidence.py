"""Why a bag did or did not get a label, condition by condition."""

from collections.abc import Hashable
from dataclasses import dataclass

from .rule import Condition, Rule


@dataclass(frozen=True)
class ConditionEvidence:
    condition: Condition
    met: bool
    instances: tuple[int, ...]
    """The bag's rows that belong to the concept, best first. Under an absent condition these are vetoes."""
    matches: tuple[float, ...]
    """How well each of ``instances`` matches the concept, in 0..1."""
    then_instances: tuple[int, ...] = ()
    """Under an order, the rows that follow one of ``instances`` in time, best first."""
    then_matches: tuple[float, ...] = ()

    def sounds(self) -> list[tuple[str, int, float]]:
        """(concept, instance, match) for everything that meets or vetoes the condition."""
        parts = ((self.instances, self.matches), (self.then_instances, self.then_matches))
        return [
            (concept, instance, match)
            for concept, part in zip(self.condition.concepts, parts, strict=False)
            for instance, match in zip(*part, strict=True)
        ]


@dataclass(frozen=True)
class RuleEvidence:
    rule: Rule
    fired: bool
    score: float
    conditions: tuple[ConditionEvidence, ...]

    def sounds(self) -> list[tuple[str, int, float]]:
        """(concept, instance, match) for everything that meets or vetoes one of its conditions."""
        return list(dict.fromkeys(sound for part in self.conditions for sound in part.sounds()))


@dataclass(frozen=True)
class Evidence:
    """The verdict on one label for one bag, with every rule of that label, fired or not."""

    label: Hashable
    present: bool
    score: float
    rules: tuple[RuleEvidence, ...]

    def supporting(self) -> list[tuple[Rule, str, int, float]]:
        """(rule, concept, instance, match) for each instance that a fired rule requires."""
        return [(its.rule, *sound) for its in self.rules if its.fired for sound in its.sounds()]
