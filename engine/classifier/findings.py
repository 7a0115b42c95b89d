"""Where in a set of recordings each concept is found and each rule fires."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.grading import fires
from ..core.rule import Rule, RuleSet
from ..rules.batch import MatchBatch
from ..rules.matching import Matcher
from ..runtime.progress import Progress
from .instance_store import InstanceStore, RankedInstances
from .rule_model import RuleModel

_RULES_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Firings:
    """The clips in which one rule fires, in order."""

    recording: np.ndarray
    clip: np.ndarray
    scores: np.ndarray
    """Of every bag in the inventory, fired or not."""

    @property
    def recordings(self) -> np.ndarray:
        """Each once."""
        return np.unique(self.recording)


@dataclass(frozen=True, eq=False)
class Findings:
    model: RuleModel
    inventory: InstanceStore
    matches: Mapping[str, np.ndarray]
    """By concept id, for every instance. They are kept so that an edited rule is scored at once."""
    members: Mapping[str, RankedInstances]
    fired: Mapping[str, Firings]
    """By rule id, whether it is switched on or not."""

    def label_scores(self, label: str) -> np.ndarray:
        """Of every bag."""
        scores = [self.fired[rule.id].scores for rule in self.model.rules.in_force(label)]
        return np.max([np.zeros(len(self.inventory.bags), np.float32), *scores], axis=0)

    def predicted(self, label: str) -> np.ndarray:
        """The rows of the recordings in which any of a label's rules fires."""
        return np.unique(self.inventory.owners[fires(self.label_scores(label))])


def find_all(
    model: RuleModel, inventory: InstanceStore, progress: Progress, earlier: Findings | None = None
) -> Findings:
    """Whatever has not changed since ``earlier`` is taken from there."""
    matches, members, fired = {}, {}, {}
    if earlier and earlier.inventory is inventory:
        shared = model.bank.shared_with(earlier.model.bank)
        for id_, theirs in shared.items():
            matches[id_], members[id_] = earlier.matches[theirs], earlier.members[theirs]
        for rule in model.rules:
            before = earlier.model.rules.get(rule.id)
            if (
                before
                and before.conditions == rule.conditions
                and all(shared.get(c) == c for c in rule.concepts)
            ):
                fired[rule.id] = earlier.fired[rule.id]
    new = inventory.match(model.bank.only(id_ for id_ in model.concept_ids if id_ not in matches), progress)
    matches |= new
    members |= {id_: inventory.ranked(fires(its), its) for id_, its in new.items()}
    rules = [rule for rule in model.rules if rule.id not in fired]
    for first in range(0, len(rules), _RULES_AT_ONCE):
        progress.check()
        fired |= _firings(rules[first : first + _RULES_AT_ONCE], matches, inventory)
    return Findings(model, inventory, matches, members, fired)


def _firings(
    rules: Sequence[Rule], matches: Mapping[str, np.ndarray], inventory: InstanceStore
) -> dict[str, Firings]:
    concepts = list(dict.fromkeys(concept for rule in rules for concept in rule.concepts))
    batch = MatchBatch(np.column_stack([matches[concept] for concept in concepts]), inventory.bags)
    found = {}
    for rule, scores in zip(rules, Matcher(RuleSet(rules), (), concepts).rule_scores(batch).T, strict=True):
        bags = np.flatnonzero(fires(scores))
        found[rule.id] = Firings(
            inventory.owners[bags], bags - inventory.first_clip[inventory.owners[bags]], scores
        )
    return found
