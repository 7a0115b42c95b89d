"""Rules as data, and their rendering as text."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import overload

from .concept import MEMBERSHIP

CANNOT_BE_ESTIMATED = "cannot be estimated"
"""What stands for a figure that needs recordings without the label, if there are none."""


@dataclass(frozen=True)
class Condition:
    """One demand of a rule: a concept is present, perhaps several times or before another, or is absent.

    Parameters
    ----------
    concept
        The concept's id.
    present
        False demands that the bag has no instance of it.
    threshold
        The match that an instance must exceed. None is the concept's own boundary, and is not printed.
    count
        How many instances there must be. Those that overlap in time count once.
    then, within_s
        A concept that must follow this one, and the longest pause between them in seconds.
    songs
        Whether a count or an order is of whole songs, and not of single notes. A song is of a concept if any
        of its notes is. Where instances are not grouped into songs, each is a song by itself.

    Examples
    --------
    >>> from earmark.engine import Condition
    >>> Condition("C1", then="C2", within_s=0.5).concepts
    ('C1', 'C2')
    """

    concept: str
    present: bool = True
    threshold: float | None = None
    count: int = 1
    then: str | None = None
    within_s: float | None = None
    songs: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.present, bool):
            raise ValueError("a condition is neither present nor absent")
        if not 0 < self.boundary < 1:
            raise ValueError("a condition's threshold must lie between 0 and 1")
        if not isinstance(self.count, int) or self.count < 1:
            raise ValueError("a condition's count must be a whole number from 1 up")
        if (self.then is None) != (self.within_s is None) or not (self.within_s or 0) >= 0:
            raise ValueError("an order needs both a second concept and a pause")
        kinds = [not self.present, self.count > 1, self.then is not None]
        if sum(kinds) > 1:
            raise ValueError("a condition is an absence, a count or an order, but only one of them")
        if not isinstance(self.songs, bool) or (self.songs and self.count == 1 and self.then is None):
            raise ValueError("only a count or an order can be of songs")

    @property
    def boundary(self) -> float:
        """The match that an instance must exceed, whether or not there is a ``threshold``."""
        return MEMBERSHIP if self.threshold is None else self.threshold

    @property
    def concepts(self) -> tuple[str, ...]:
        """The concept, and then the one that must follow it, if any."""
        return (self.concept,) if self.then is None else (self.concept, self.then)


@dataclass(frozen=True)
class Rule:
    """A reason to give a label: it applies to any bag that meets all of the conditions.

    Parameters
    ----------
    id
        Its name within a model, such as ``R1``.
    label
        What it predicts.
    conditions
        What a bag must meet.
    support
        How many training examples have the label and fire the rule.
    precision
        ``support`` as a share of all the training examples that fire the rule.
    enabled
        A rule that is switched off is kept, but predicts nothing.
    pinned
        Whether learning again leaves it exactly as it is.
    edited
        Whether a person wrote it, or changed it or one of its concepts.

    Examples
    --------
    >>> from earmark.engine import Condition, Rule
    >>> conditions = (Condition("C3", count=2), Condition("C5", present=False))
    >>> print(Rule("R1", "Wren", conditions, support=12, precision=0.8))
    Wren if at least 2 of C3, and C5 is absent
    """

    id: str
    label: Hashable
    conditions: tuple[Condition, ...]
    support: int
    precision: float
    enabled: bool = True
    pinned: bool = False
    edited: bool = False

    @property
    def marks(self) -> tuple[str, ...]:
        """Whichever of the words "off", "edited" and "pinned" apply to it."""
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
        """Return `text`, with each required concept's description in brackets after its id."""

        def named(concept: str) -> str:
            return f"{concept} ({descriptions[concept]})" if descriptions.get(concept) else concept

        clauses = []
        ordered = sorted(self.conditions, key=lambda c: not c.present)
        for (present, threshold), alike in groupby(ordered, lambda c: (c.present, c.threshold)):
            above = "" if threshold is None else f" above {threshold:.2f}"
            plain = []
            for c in alike:
                if c.then is not None:
                    both = f", both{above}" if above else ""
                    unit = "a song of " if c.songs else ""
                    pair = f"{unit}{named(c.concept)}, then {unit}{named(c.then)}"
                    clauses.append(f"{pair} within {c.within_s:g} s{both}")
                elif c.count > 1:
                    amount = f"{c.count} songs" if c.songs else c.count
                    clauses.append(f"at least {amount} of {named(c.concept)}{above}")
                else:
                    plain.append(named(c.concept) if present else c.concept)
            if plain:
                subject = (
                    f"{', '.join(plain[:-1])} and {plain[-1]} are" if len(plain) > 1 else f"{plain[0]} is"
                )
                clauses.append(f"{subject} {'present' if present else 'absent'}{above}")
        return ", and ".join(clauses)

    def __str__(self) -> str:
        return f"{self.label} if {self.text}"


def renamed(rule: Rule, ids: Mapping[str, str]) -> Rule:
    """Return the rule with some of its concepts under other ids. Conditions that become equal are merged."""
    conditions = (
        replace(c, concept=ids.get(c.concept, c.concept), then=ids.get(c.then, c.then) if c.then else c.then)
        for c in rule.conditions
    )
    return replace(rule, conditions=tuple(dict.fromkeys(conditions)))


def captioned(rule: Rule) -> list[tuple[str, str, bool]]:
    """Return (concept, caption, whether it is required) for each picture that illustrates a rule."""
    pictures = []
    for condition in rule.conditions:
        if not condition.present:
            prefix = "not "
        elif condition.count > 1:
            prefix = f"{condition.count} songs of " if condition.songs else f"{condition.count} × "
        else:
            prefix = ""
        pictures.append((condition.concept, prefix + condition.concept, condition.present))
        if condition.then is not None:
            pictures.append((condition.then, f"then {condition.then}", True))
    return pictures


class RuleSet(Sequence[Rule]):
    """All the rules of a model. A label is present when any one of its rules fires.

    Parameters
    ----------
    rules
        The rules in order, each with an id of its own.
    without_negatives
        The labels that no training example lacked. No precision is printed for their rules.

    Examples
    --------
    >>> from earmark.engine import Condition, Rule, RuleSet
    >>> rules = RuleSet([Rule("R1", "Wren", (Condition("C3"),), support=12, precision=0.8)])
    >>> print(rules)
    Wren if C3 is present (support 12, precision 0.80) in training
    >>> rules.for_label("Robin")
    ()
    """

    without_negatives: frozenset[Hashable] = frozenset()  # A set that was pickled may not have its own.

    def __init__(self, rules: Iterable[Rule] = (), without_negatives: Iterable[Hashable] = ()) -> None:
        self.without_negatives = frozenset(without_negatives)
        self._rules = tuple(rules)
        self._positions = {rule.id: position for position, rule in enumerate(self._rules)}
        self._by_label: dict[Hashable, list[Rule]] = {}
        for rule in self._rules:
            self._by_label.setdefault(rule.label, []).append(rule)

    def for_label(self, label: Hashable) -> tuple[Rule, ...]:
        """Return a label's rules, whether switched on or off."""
        return tuple(self._by_label.get(label, ()))

    def in_force(self, label: Hashable) -> tuple[Rule, ...]:
        """Return a label's rules, less those that are switched off."""
        return tuple(rule for rule in self.for_label(label) if rule.enabled)

    def position(self, rule_id: str) -> int:
        """Return a rule's index. Raises `KeyError` for an unknown id."""
        return self._positions[rule_id]

    def get(self, rule_id: str | None) -> Rule | None:
        """Return the rule with an id, or None if there is none."""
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
        lines = []
        for rule in self:
            unknown = rule.label in self.without_negatives
            precision = CANNOT_BE_ESTIMATED if unknown else f"{rule.precision:.2f}"
            lines.append(f"{rule} (support {rule.support}, precision {precision}) in training")
        return "\n".join(lines) or "No rules"

    def __repr__(self) -> str:
        return f"RuleSet({list(self._rules)!r})"
