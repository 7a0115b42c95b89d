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
from .core.rule import CANNOT_BE_ESTIMATED, Condition, Rule, RuleSet
from .core.species import label_order
from .runtime.phrases import counted, first_few

EDITED, IMPORTED = "edited", "imported"


@dataclass(frozen=True, eq=False)
class Model:
    """A method, with the concepts and rules that it learnt and a person's corrections to them.

    It never changes. The methods that revise it return a copy.
    """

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
    without_negatives: frozenset[str] = frozenset()
    """The labels that no checked recording lacked, so that their rules could not be wrong in training."""

    @property
    def rules(self) -> RuleSet:
        """Every label's rules, whether switched on or off."""
        return self.classifier.rules

    @property
    def bank(self) -> ConceptBank:
        """The shapes against which instances are matched, one for each concept."""
        return self.classifier.bank

    @property
    def labels(self) -> tuple[str, ...]:
        """Every label that the model knows, with or without a rule."""
        return tuple(self.examples)

    @property
    def labels_in_force(self) -> tuple[str, ...]:
        """The labels that have a rule which is switched on, and that a scan therefore looks for."""
        return tuple(label for label in self.labels if self.rules.in_force(label))

    @property
    def thresholds(self) -> dict[str, float]:
        """The threshold of each label for which a person has moved it."""
        return {
            str(rule.label): condition.boundary
            for rule in self.rules
            for condition in rule.conditions
            if condition.present and condition.boundary != MEMBERSHIP
        }

    @property
    def clusters(self) -> dict[str, Ball]:
        """The shapes, by id, of the concepts that clustering made and that nobody has taken up yet."""
        return {
            id_: shape
            for id_, shape in self.bank.shapes.items()
            if isinstance(shape, Ball)
            and replace(self.concepts[id_], description="", song="") == Concept(id_)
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
        """Return a copy with the given parts in place of its own.

        A label that a rule brings in has no examples until it is measured.
        """
        by_id = self.concepts if concepts is None else {concept.id: concept for concept in concepts}
        rules = sorted(self.rules if rules is None else rules, key=lambda rule: label_order(str(rule.label)))
        counts = {
            **{str(rule.label): 0 for rule in rules},
            **(self.examples if examples is None else examples),
        }
        counts = {label: counts[label] for label in sorted(counts, key=label_order)}
        made_for = {id_: concept.label for id_, concept in by_id.items()}
        rule_set = RuleSet(rules, self.without_negatives)
        classifier = RuleModel((bank or self.bank).only(by_id), made_for, list(counts), rule_set)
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
        """Raise `SettingError` unless the model has a label."""
        if label not in self.labels:
            raise SettingError(f"there is no label {label!r}; choose from: {first_few(self.labels)}")

    def concept(self, id_: str) -> Concept:
        """Return the concept with an id, or raise `SettingError`."""
        if id_ not in self.concepts:
            raise SettingError(f"there is no concept {id_!r}; choose from: {first_few(list(self.concepts))}")
        return self.concepts[id_]

    def rule(self, id_: str) -> Rule:
        """Return the rule with an id, or raise `SettingError`."""
        if (rule := self.rules.get(id_)) is None:
            raise SettingError(
                f"there is no rule {id_!r}; choose from: {first_few([r.id for r in self.rules])}"
            )
        return rule

    def wording(self, rule: Rule) -> str:
        """Return a rule's text, with each required concept's name or description after its id."""
        return rule.worded({concept: self.concepts[concept].gloss for concept in rule.concepts})

    def precision(self, rule: Rule) -> float | None:
        """Return a rule's precision in training, or None if no recording could have shown it wrong."""
        return None if rule.label in self.without_negatives else rule.precision

    def precision_text(self, rule: Rule, form: str = ".2f") -> str:
        """Return a rule's `precision` in some format, or say that it cannot be estimated."""
        precision = self.precision(rule)
        return CANNOT_BE_ESTIMATED if precision is None else format(precision, form)

    @property
    def unit(self) -> str:
        """The word for one of its examples, such as ``recording`` or ``image``."""
        return self.method.medium.unit

    def summary(self) -> str:
        """Sum up the model in a line, such as ``4 rules for 3 labels from 9 concepts in 80 recordings``."""
        enabled = sum(rule.enabled for rule in self.rules)
        return (
            f"{counted(enabled, 'rule')} for {counted(len(self.labels), 'label')} from "
            f"{counted(len(self.concepts), 'concept')} in {counted(self.recordings, self.unit)}"
        )


def with_threshold(rule: Rule, threshold: float) -> Rule:
    """Return the rule with each required concept's threshold set to a value from 0 to 1.

    Absence conditions keep theirs, so that a stricter rule does not also veto less.
    """

    def moved(condition: Condition) -> Condition:
        stays_unprinted = condition.threshold is None and threshold == MEMBERSHIP
        if not condition.present or stays_unprinted:
            return condition
        return replace(condition, threshold=threshold)

    return replace(rule, conditions=tuple(map(moved, rule.conditions)))
