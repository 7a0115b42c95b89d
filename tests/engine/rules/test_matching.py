"""That the printed rules, and nothing else, decide a prediction and its score."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.engine import Condition, Rule, RuleSet
from earmark.engine.core.bags import Bag
from earmark.engine.rules.batch import MatchBatch
from earmark.engine.rules.concept_matrix import PAUSES_S, build_concept_matrix
from earmark.engine.rules.matching import Matcher

IDS = ["A", "B", "C"]
concepts, thresholds = st.sampled_from(IDS), st.sampled_from([None, 0.3, 0.5, 0.7])
conditions = st.one_of(
    st.builds(Condition, concepts, st.booleans(), thresholds),
    st.builds(Condition, concepts, threshold=thresholds, count=st.integers(2, 4)),
    st.builds(Condition, concepts, threshold=thresholds, then=concepts, within_s=st.sampled_from(PAUSES_S)),
)


def random_bags(seed):
    """Matches are tenths, so that many fall exactly on a threshold."""
    random = np.random.default_rng(seed)
    sizes = random.integers(0, 9, 12)
    starts = [random.uniform(0, 4, size) for size in sizes]
    spans = [np.column_stack([s, s + random.uniform(0.05, 0.6, len(s))]) for s in starts]
    return [Bag((random.integers(0, 11, (len(s), 3)) / 10).astype(np.float32), s) for s in spans]


def batch_of(bags):
    return MatchBatch(np.concatenate([bag.features for bag in bags]), bags)


def holds(condition, bag):
    """As the rule reads."""

    def members(concept):
        column = bag.features[:, IDS.index(concept)]
        return [
            (m, *span)
            for m, span in zip(column, bag.spans_s, strict=True)
            if m > np.float32(condition.boundary)
        ]

    found = members(condition.concept)
    if condition.then:
        return any(
            (start + end) / 2 < later <= end + condition.within_s
            for _, start, end in found
            for _, later, _ in members(condition.then)
        )
    if condition.count > 1:
        found = [
            (m, start, end)
            for m, start, end in found
            if not any(
                (other, -first) > (m, -start)
                and (first < (start + end) / 2 < last or start < (first + last) / 2 < end)
                for other, first, last in found
            )
        ]
    return (len(found) >= condition.count) == condition.present


@given(st.integers(0, 2**32 - 1), st.lists(st.lists(conditions, min_size=1, max_size=3), max_size=3))
def test_a_label_is_present_exactly_when_a_printed_rule_holds(seed, drafts):
    rules = RuleSet(Rule(f"R{n}", "Wren", tuple(draft), 0, 0) for n, draft in enumerate(drafts))
    matcher, bags = Matcher(rules, ["Wren"], IDS), random_bags(seed)
    scores = matcher.label_scores(matcher.rule_scores(batch_of(bags)))[:, 0]
    for bag, score in zip(bags, scores, strict=True):
        (evidence,) = matcher.explain(batch_of([bag]), ["Wren"])
        met = [[holds(condition, bag) for condition in draft] for draft in drafts]
        assert [[part.met for part in rule.conditions] for rule in evidence.rules] == met
        assert evidence.present == any(map(all, met)) == (score > 0.5)
        assert 0 <= evidence.score == score <= 1


@given(st.integers(0, 2**32 - 1))
def test_the_learner_sees_the_counts_and_orders_that_the_rules_will(seed):
    bags = random_bags(seed)
    seen = build_concept_matrix([batch_of(bags[:5]), batch_of(bags[5:])], np.zeros(3), instances=True)
    for at, bag in enumerate(bags):
        assert (seen.counts[at, 1] >= 2) == holds(Condition("B", count=2), bag)
        pauses = [PAUSES_S[p] for *pair, p in seen.successions.tolist() if pair == [at, 0, 2]]
        assert pauses == [s for s in PAUSES_S if holds(Condition("A", then="C", within_s=s), bag)][:1]


def test_a_score_comes_from_the_rules_own_concepts_alone():
    rules = RuleSet([Rule("R1", "Wren", (Condition("A", threshold=0.6), Condition("B", False)), 0, 0)])
    matches = np.array([[0.8, 0.1, 0], [0.8, 0.1, 1], [0.8, 0.4, 0], [0.3, 0.1, 1]], np.float32)
    scores = Matcher(rules, ["Wren"], IDS).rule_scores(batch_of([Bag(row[None]) for row in matches]))
    assert scores[:, 0] == pytest.approx([0.75, 0.75, 0.6, 0.25])


@pytest.mark.parametrize(
    "wrong",
    [
        {"count": 0},
        {"count": 2.5},
        {"threshold": 1},
        {"then": "B"},
        {"present": False, "count": 2},
        {"present": 1},
    ],
)
def test_an_impossible_condition_is_refused(wrong):
    with pytest.raises(ValueError, match=r"condition|order"):
        Condition("A", **wrong)
