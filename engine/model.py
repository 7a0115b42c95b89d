"""A learnt model: everything needed to go from a new recording to evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .catalogue import Method
from .classifier.rule_model import RuleModel
from .concepts.bank import ConceptBank
from .concepts.shapes import Ball, Shape
from .core.concept import MEMBERSHIP, Concept
from .core.errors import SettingError
from .core.rule import Condition, Rule, RuleSet
from .core.species import label_order
from .runtime.phrases import counted, first_few

EDITED, IMPORTED = "edited", "imported"


@dataclass(frozen=True, eq=False)
class Model:
    method: Method
    classifier: RuleModel
    concepts: Mapping[str, Concept]
    """By id, in the order of the bank's columns."""
    examples: Mapping[str, int]
    """For each label, how many training recordings had it."""
    recordings: int
    """How many recordings it was trained on."""
    altered: Mapping[str, str] = field(default_factory=dict)
    """`EDITED` or `IMPORTED`, for each label whose rules are not what the method makes of the project.

    Cross-validation scores the method, so it says nothing about these rules.
    """
    stamp: tuple[Path, Mapping[tuple[str, str], str | None]] | None = None
    """The file and the edits that it was read from, if it is a project's."""
    clip_s: float | None = None
    """How long the clips that it was learnt on were, which is under the setting if the files were short."""

    @property
    def rules(self) -> RuleSet:
        return self.classifier.rules

    @property
    def bank(self) -> ConceptBank:
        return self.classifier.bank

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.examples)

    @property
    def labels_in_force(self) -> tuple[str, ...]:
        """The labels that have a rule which is switched on, and that a scan therefore looks for."""
        return tuple(label for label in self.labels if self.rules.in_force(label))

    @property
    def thresholds(self) -> dict[str, float]:
        """For each label whose threshold a person has moved, where it is now."""
        required = ((rule.label, c.boundary) for rule in self.rules for c in rule.conditions if c.present)
        return {str(label): threshold for label, threshold in required if threshold != MEMBERSHIP}

    @property
    def clusters(self) -> dict[str, Ball]:
        """The concepts that clustering made and that nobody has taken up yet."""
        return {
            id_: shape
            for id_, shape in self.bank.shapes.items()
            if isinstance(shape, Ball) and self.concepts[id_] == Concept(id_, self.concepts[id_].description)
        }

    @property
    def space(self) -> str:
        """The detector in whose space a person compares sounds and corrects concepts.

        While there are clusters it is theirs, since the newest may have seen only a few labelled recordings.
        """
        return next((ball.detector for ball in self.clusters.values()), self.bank.newest)

    def revised(
        self,
        *,
        concepts: Iterable[Concept] | None = None,
        bank: ConceptBank | None = None,
        rules: Iterable[Rule] | None = None,
        examples: Mapping[str, int] | None = None,
    ) -> "Model":
        """A copy with other parts. A label that a rule brings in has no examples until it is measured."""
        by_id = self.concepts if concepts is None else {concept.id: concept for concept in concepts}
        rules = sorted(self.rules if rules is None else rules, key=lambda rule: label_order(str(rule.label)))
        counts = {
            **{str(rule.label): 0 for rule in rules},
            **(self.examples if examples is None else examples),
        }
        counts = {label: counts[label] for label in sorted(counts, key=label_order)}
        made_for = {id_: concept.label for id_, concept in by_id.items()}
        classifier = RuleModel((bank or self.bank).only(by_id), made_for, list(counts), RuleSet(rules))
        return replace(self, classifier=classifier, concepts=by_id, examples=counts)

    def with_rules(self, rules: Iterable[Rule]) -> "Model":
        """Return a copy with some rules added, or in place of those with their ids."""
        return self.revised(rules={rule.id: rule for rule in (*self.rules, *rules)}.values())

    def with_concepts(
        self, concepts: Iterable[Concept], shapes: Mapping[str, Shape] | None = None
    ) -> "Model":
        """Return a copy with some concepts and shapes added, or in place of those with their ids."""
        return self.revised(
            concepts={concept.id: concept for concept in (*self.concepts.values(), *concepts)}.values(),
            bank=self.bank.with_shapes({**self.bank.shapes, **(shapes or {})}),
        )

    def check_label(self, label: str) -> None:
        if label not in self.labels:
            raise SettingError(f"there is no label {label!r}; choose from: {first_few(self.labels)}")

    def concept(self, id_: str) -> Concept:
        if id_ not in self.concepts:
            raise SettingError(f"there is no concept {id_!r}; choose from: {first_few(list(self.concepts))}")
        return self.concepts[id_]

    def rule(self, id_: str) -> Rule:
        if (rule := self.rules.get(id_)) is None:
            raise SettingError(
                f"there is no rule {id_!r}; choose from: {first_few([r.id for r in self.rules])}"
            )
        return rule

    def wording(self, rule: Rule) -> str:
        return rule.worded({concept: self.concepts[concept].gloss for concept in rule.concepts})

    @property
    def unit(self) -> str:
        """What its examples are called."""
        return self.method.medium.unit

    def summary(self) -> str:
        rules = sum(rule.enabled for rule in self.rules)
        return (
            f"{counted(rules, 'rule')} for {counted(len(self.labels), 'label')} from "
            f"{counted(len(self.concepts), 'concept')} in {counted(self.recordings, self.unit)}"
        )


def with_threshold(rule: Rule, threshold: float) -> Rule:
    """Return the rule with each required concept's threshold set to a value from 0 to 1.

    Absence conditions keep theirs, so that a stricter rule does not also veto less.
    """

    def moved(condition: Condition) -> Condition:
        stays_unprinted = condition.threshold is None and threshold == MEMBERSHIP
        return (
            replace(condition, threshold=threshold)
            if condition.present and not stays_unprinted
            else condition
        )

    return replace(rule, conditions=tuple(map(moved, rule.conditions)))
