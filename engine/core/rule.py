"""Rules as data. Their text is a rendering."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import overload

from .concept import MEMBERSHIP


@dataclass(frozen=True)
class Condition:
    """A concept must be present in the bag, perhaps several times or before another, or must be absent."""

    concept: str
    present: bool = True
    threshold: float | None = None
    """The match that an instance must exceed. None is the concept's own boundary, and is not printed."""
    count: int = 1
    """How many instances there must be. Those that overlap in time count once."""
    then: str | None = None
    """A concept that must follow this one..."""
    within_s: float | None = None
    """...after a pause of at most this."""

    def __post_init__(self) -> None:
        if not isinstance(self.present, bool):
            raise ValueError("a condition is neither present nor absent")
        if not 0 < self.boundary < 1:
            raise ValueError("a condition's threshold must lie between 0 and 1")
        if not isinstance(self.count, int) or self.count < 1:
            raise ValueError("a condition's count must be a whole number from 1 up")
        if (self.then is None) != (self.within_s is None) or not (self.within_s or 0) >= 0:
            raise ValueError("an order needs both a second concept and a pause")
        if (not self.present) + (self.count > 1) + (self.then is not None) > 1:
            raise ValueError("a condition is an absence, a count or an order, but only one of them")

    @property
    def boundary(self) -> float:
        return MEMBERSHIP if self.threshold is None else self.threshold

    @property
    def concepts(self) -> tuple[str, ...]:
        return (self.concept,) if self.then is None else (self.concept, self.then)


@dataclass(frozen=True)
class Rule:
    """The label applies to a bag that meets all of the conditions."""

    id: str
    label: Hashable
    conditions: tuple[Condition, ...]
    support: int
    """Training examples that have the label and on which the rule fires."""
    precision: float
    """``support`` as a share of all training examples on which the rule fires."""
    enabled: bool = True
    """A rule that is switched off is kept, but predicts nothing."""
    pinned: bool = False
    """Learning again leaves it exactly as it is."""
    edited: bool = False
    """A person wrote it, or changed it or one of its concepts."""

    @property
    def marks(self) -> tuple[str, ...]:
        marks = {"off": not self.enabled, "edited": self.edited, "pinned": self.pinned}
        return tuple(mark for mark, applies in marks.items() if applies)

    @property
    def required(self) -> tuple[str, ...]:
        """The concepts that must be present, once each."""
        return tuple(dict.fromkeys(concept for c in self.conditions if c.present for concept in c.concepts))

    @property
    def text(self) -> str:
        """The conditions in words, such as ``C3 and C8 are present, and C5 is absent``."""
        return self.worded({})

    @property
    def concepts(self) -> tuple[str, ...]:
        """Every concept that it names, once."""
        return tuple(dict.fromkeys(concept for c in self.conditions for concept in c.concepts))

    def worded(self, descriptions: Mapping[str, str]) -> str:
        """`text`, with what each required concept sounds like in brackets after it."""

        def named(concept: str) -> str:
            return f"{concept} ({descriptions[concept]})" if descriptions.get(concept) else concept

        clauses = []
        ordered = sorted(self.conditions, key=lambda c: not c.present)
        for (present, threshold), alike in groupby(ordered, lambda c: (c.present, c.threshold)):
            above = "" if threshold is None else f" above {threshold:.2f}"
            plain = []
            for c in alike:
                if c.then is not None:
                    both = above and f", both{above}"
                    clauses.append(f"{named(c.concept)}, then {named(c.then)} within {c.within_s:g} s{both}")
                elif c.count > 1:
                    clauses.append(f"at least {c.count} of {named(c.concept)}{above}")
                else:
                    plain.append(named(c.concept) if present else c.concept)
            if plain:
                subject = f"{', '.join(plain[:-1])} and {plain[-1]} are" if plain[1:] else f"{plain[0]} is"
                clauses.append(f"{subject} {'present' if present else 'absent'}{above}")
        return ", and ".join(clauses)

    def __str__(self) -> str:
        return f"{self.label} if {self.text}"


def renamed(rule: Rule, ids: Mapping[str, str]) -> Rule:
    """The rule with some of its concepts under other ids."""
    conditions = (
        replace(c, concept=ids.get(c.concept, c.concept), then=c.then and ids.get(c.then, c.then))
        for c in rule.conditions
    )
    return replace(rule, conditions=tuple(dict.fromkeys(conditions)))


def captioned(rule: Rule) -> list[tuple[str, str, bool]]:
    """(concept, caption, whether it is required) for each picture that illustrates a rule."""
    pictures = []
    for condition in rule.conditions:
        prefix = "not " if not condition.present else f"{condition.count} × " if condition.count > 1 else ""
        pictures.append((condition.concept, prefix + condition.concept, condition.present))
        if condition.then is not None:
            pictures.append((condition.then, f"then {condition.then}", True))
    return pictures


class RuleSet(Sequence[Rule]):
    """All the rules of a model. A label is present when any one of its rules fires."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules = tuple(rules)
        self._positions = {rule.id: position for position, rule in enumerate(self._rules)}
        self._by_label: dict[Hashable, list[Rule]] = {}
        for rule in self._rules:
            self._by_label.setdefault(rule.label, []).append(rule)

    def for_label(self, label: Hashable) -> tuple[Rule, ...]:
        return tuple(self._by_label.get(label, ()))

    def in_force(self, label: Hashable) -> tuple[Rule, ...]:
        """A label's rules, less those that are switched off."""
        return tuple(rule for rule in self.for_label(label) if rule.enabled)

    def position(self, rule_id: str) -> int:
        return self._positions[rule_id]

    def get(self, rule_id: str | None) -> Rule | None:
        return self._rules[self._positions[rule_id]] if rule_id in self._positions else None

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self._rules[index]

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._rules)

    def __str__(self) -> str:
        lines = [
            f"{rule} (support {rule.support}, precision {rule.precision:.2f}) in training" for rule in self
        ]
        return "\n".join(lines) or "No rules"

    def __repr__(self) -> str:
        return f"RuleSet({list(self._rules)!r})"
