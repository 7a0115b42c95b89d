"""Fitted concepts and the rules over them."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from ..concepts.bank import ConceptBank
from ..core.bags import Bag, runs
from ..core.evidence import Evidence
from ..core.rule import RuleSet
from ..rules.batch import MatchBatch
from ..rules.matching import Matcher
from ..runtime.progress import Progress

_CELLS_PER_BATCH = 2_000_000
_MOST_PER_BATCH = 8192


class RuleModel:
    """A bank of concepts and the rules over them, which together score and explain bags.

    It is multi-label throughout, and is not changed once made, so threads may share it.
    """

    def __init__(
        self,
        bank: ConceptBank,
        made_for: Mapping[str, Hashable | None],
        labels: Sequence[Hashable],
        rules: RuleSet,
    ) -> None:
        """``made_for`` has each concept's id, in the bank's order, and the label it is a call type of."""
        self.bank = bank
        self.made_for = dict(made_for)
        self.concept_ids = tuple(made_for)
        self.labels = tuple(labels)
        self.rules = rules
        self.matcher = Matcher(rules, self.labels, self.concept_ids)

    def batch(self, bag: Bag) -> MatchBatch:
        """Return one bag's concept matches, as a batch for the `matcher`."""
        return MatchBatch(self.bank.match(bag.features), [bag])

    def scores(self, bags: Sequence[Bag], progress: Progress) -> np.ndarray:
        """Return (bags, labels) scores in 0..1, above one half where a rule fires."""
        batches = match_batches(self.bank, bags, progress)
        scores = [self.matcher.label_scores(self.matcher.rule_scores(batch)) for batch in batches]
        return np.concatenate([np.zeros((0, len(self.labels)), np.float32), *scores])

    def explain(self, bag: Bag, labels: Sequence[Hashable] | None = None) -> tuple[Evidence, ...]:
        """Return the evidence in one bag for each of ``labels``, or for every label."""
        return self.matcher.explain(self.batch(bag), self.labels if labels is None else labels)


def match_batches(bank: ConceptBank, bags: Sequence[Bag], progress: Progress) -> Iterator[MatchBatch]:
    """Yield the concept matches of one run of bags after another, so that memory stays bounded."""
    per_batch = int(np.clip(_CELLS_PER_BATCH // max(bank.width, 1), 1, _MOST_PER_BATCH))
    for part in runs([len(bag) + 1 for bag in bags], per_batch):
        progress.check()
        run = bags[part]
        yield MatchBatch(bank.match(np.concatenate([bag.features for bag in run])), run)
