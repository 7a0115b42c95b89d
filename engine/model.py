"""A learnt model: everything needed to go from a new recording to evidence."""

from collections.abc import Mapping
from dataclasses import dataclass

from .catalogue import Method
from .classifier.rule_model import RuleModel
from .core.concept import Concept
from .core.phrases import counted
from .core.rule import Rule, RuleSet


@dataclass(frozen=True, eq=False)
class Model:
    method: Method
    classifier: RuleModel
    concepts: Mapping[str, Concept]
    """By id, in the order of the detector's columns."""
    examples: Mapping[str, int]
    """For each label, how many training recordings had it."""
    recordings: int
    """How many recordings it was trained on."""

    @property
    def rules(self) -> RuleSet:
        return self.classifier.rules

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.examples)

    def wording(self, rule: Rule) -> str:
        return rule.worded({c.concept: self.concepts[c.concept].description for c in rule.conditions})

    def summary(self) -> str:
        return (
            f"{counted(len(self.rules), 'rule')} for {counted(len(self.labels), 'label')} from "
            f"{counted(len(self.concepts), 'concept')} in {counted(self.recordings, 'recording')}"
        )
