"""Rules as data. Their text is a rendering."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import overload


@dataclass(frozen=True)
class Condition:
    """A concept must be present in the bag, or must be absent from it."""

    concept: str
    present: bool = True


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

    @property
    def text(self) -> str:
        """The conditions in words, such as ``C3 and C8 are present, and C5 is absent``."""
        return self.worded({})

    def worded(self, descriptions: Mapping[str, str]) -> str:
        """`text`, with what each required concept sounds like in brackets after it."""
        names = [c.concept for c in self.conditions if c.present]
        required = _clause(
            [f"{n} ({descriptions[n]})" if descriptions.get(n) else n for n in names], "present"
        )
        forbidden = _clause([c.concept for c in self.conditions if not c.present], "absent")
        return ", and ".join(filter(None, (required, forbidden)))

    def __str__(self) -> str:
        return f"{self.label} if {self.text}"


def _clause(concepts: list[str], state: str) -> str:
    if len(concepts) > 1:
        return f"{', '.join(concepts[:-1])} and {concepts[-1]} are {state}"
    return f"{concepts[0]} is {state}" if concepts else ""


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
        lines = [f"{rule} (support {rule.support}, precision {rule.precision:.2f})" for rule in self]
        return "\n".join(lines) or "No rules"

    def __repr__(self) -> str:
        return f"RuleSet({list(self._rules)!r})"
