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
    st.builds(Condition, concepts, threshold=thresholds, count=st.integers(2, 4), songs=st.booleans()),
    st.builds(
        Condition,
        concepts,
        threshold=thresholds,
        then=concepts,
        within_s=st.sampled_from(PAUSES_S),
        songs=st.booleans(),
    ),
)


def random_bags(seed):
    """Matches are tenths, so that many fall exactly on a threshold."""
    random = np.random.default_rng(seed)
    sizes = random.integers(0, 9, 12)
    starts = [random.uniform(0, 4, size) for size in sizes]
    spans = [np.column_stack([s, s + random.uniform(0.05, 0.6, len(s))]) for s in starts]
    return [
        Bag((random.integers(0, 11, (len(s), 3)) / 10).astype(np.float32), s, songs=2 * s[:, 0].astype(int))
        for s in spans
    ]


def batch_of(bags):
    return MatchBatch(np.concatenate([bag.features for bag in bags]), bags)


def holds(condition, bag):
    """As the rule reads."""
    if condition.songs:
        songs = [bag.songs == song for song in set(bag.songs.tolist())]
        matches = [bag.features[notes].max(axis=0) for notes in songs]
        spans = [(bag.spans_s[notes].min(), bag.spans_s[notes].max()) for notes in songs]
        bag = Bag(np.reshape(matches, (-1, 3)), np.reshape(spans, (-1, 2)))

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
        assert (seen.song_counts[at, 1] >= 2) == holds(Condition("B", count=2, songs=True), bag)
        pauses = [PAUSES_S[p] for *pair, p in seen.song_successions.tolist() if pair == [at, 0, 2]]
        orders = [Condition("A", then="C", within_s=s, songs=True) for s in PAUSES_S]
        assert pauses == [order.within_s for order in orders if holds(order, bag)][:1]


def test_the_evidence_for_songs_is_their_matching_notes():
    matches = np.array([[0.9, 0.6, 0.2, 0.7, 0.1]] * 3, np.float32).T
    starts = np.array([0, 0.2, 0.4, 3, 5])
    bag = Bag(matches, np.column_stack([starts, starts + 0.1]), songs=np.array([0, 0, 0, 1, 2]))
    rule = Rule("R1", "Wren", (Condition("A", count=3, songs=True),), 0, 0)
    (part,) = Matcher(RuleSet([rule]), ["Wren"], IDS).explain_rule(batch_of([bag]), rule).conditions
    assert (part.met, part.songs, part.instances) == (False, 2, (0, 3, 1))


def test_conditions_on_songs_say_so_and_must_count_or_order():
    conditions = (Condition("C3", count=3, songs=True), Condition("C3", then="C5", within_s=2, songs=True))
    text = "at least 3 songs of C3, and a song of C3, then a song of C5 within 2 s"
    assert Rule("R1", "Wren", conditions, 0, 0).text == text
    with pytest.raises(ValueError, match="only a count or an order"):
        Condition("C3", songs=True)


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
