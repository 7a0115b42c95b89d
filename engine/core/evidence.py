"""Why a bag did or did not get a label, condition by condition."""

from collections.abc import Hashable
from dataclasses import dataclass

from .rule import Condition, Rule


@dataclass(frozen=True)
class ConditionEvidence:
    """Whether a bag meets one condition, and which of its instances decide that.

    Parameters
    ----------
    condition
        The condition that was tested.
    met
        Whether the bag meets it.
    instances
        The bag's rows that belong to the concept, best first. Under an absent condition these are vetoes.
    matches
        How well each of ``instances`` matches the concept, in 0..1.
    then_instances, then_matches
        Under an order, the same for the rows that follow one of ``instances`` in time.
    songs
        Under a count or an order of songs, how many songs ``instances`` are in.

    Examples
    --------
    >>> from earmark.engine import Condition, ConditionEvidence
    >>> ConditionEvidence(Condition("C3"), met=True, instances=(4,), matches=(0.9,)).sounds()
    [('C3', 4, 0.9)]
    """

    condition: Condition
    met: bool
    instances: tuple[int, ...]
    matches: tuple[float, ...]
    then_instances: tuple[int, ...] = ()
    then_matches: tuple[float, ...] = ()
    songs: int = 0

    @property
    def amount(self) -> str:
        """How many there are of what the condition counts, such as ``3 × C4`` or ``2 songs of C4``."""
        if self.condition.songs:
            return f"{self.songs} song{'' if self.songs == 1 else 's'} of {self.condition.concept}"
        return f"{len(self.instances)} × {self.condition.concept}"

    def sounds(self) -> list[tuple[str, int, float]]:
        """Return (concept, instance, match) for everything that meets or vetoes the condition."""
        parts = ((self.instances, self.matches), (self.then_instances, self.then_matches))
        return [
            (concept, instance, match)
            for concept, part in zip(self.condition.concepts, parts, strict=False)
            for instance, match in zip(*part, strict=True)
        ]


@dataclass(frozen=True)
class RuleEvidence:
    """Whether one rule fires on a bag, with the evidence for each of its conditions.

    Parameters
    ----------
    rule
        The rule that was tested.
    fired
        Whether the bag meets all of its conditions.
    score
        That of its weakest condition, in 0..1. It exceeds 0.5 exactly when the rule fires.
    conditions
        The evidence for each of the rule's conditions, in order.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, make_toy
    >>> model = CRIClassifier(KMeansConcepts(k=2), random_state=0).fit(*make_toy("trivial", 0))
    >>> (rule_evidence,) = model.explain([[-1, 0], [1, 0]])[0].rules
    >>> rule_evidence.fired, rule_evidence.conditions[0].instances
    (True, (1,))
    """

    rule: Rule
    fired: bool
    score: float
    conditions: tuple[ConditionEvidence, ...]

    def sounds(self) -> list[tuple[str, int, float]]:
        """Return (concept, instance, match) for everything that meets or vetoes one of its conditions."""
        return list(dict.fromkeys(sound for part in self.conditions for sound in part.sounds()))


@dataclass(frozen=True)
class Evidence:
    """Whether one label is predicted for a bag, and why. `CRIClassifier.explain` gives one for each label.

    Parameters
    ----------
    label
        The label in question.
    present
        Whether any of its rules fires.
    score
        That of its strongest rule, in 0..1, or 0 if it has none.
    rules
        The evidence for each of its rules that is switched on, fired or not.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, make_toy
    >>> model = CRIClassifier(KMeansConcepts(k=2), random_state=0).fit(*make_toy("trivial", 0))
    >>> (evidence,) = model.explain([[-1, 0], [1, 0]])
    >>> evidence.present, [instance for _, _, instance, _ in evidence.supporting()]
    (True, [1])
    """

    label: Hashable
    present: bool
    score: float
    rules: tuple[RuleEvidence, ...]

    def supporting(self) -> list[tuple[Rule, str, int, float]]:
        """Return (rule, concept, instance, match) for each instance that a fired rule requires."""
        return [(tested.rule, *sound) for tested in self.rules if tested.fired for sound in tested.sounds()]
