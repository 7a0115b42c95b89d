"""The default rule learner: wrong labels, rare labels, absences, counts and orders."""

import numpy as np
import pytest

from earmark.engine import CallTypeConcepts, CRIClassifier, KMeansConcepts, PrunedRules
from earmark.engine.core.bags import Bag
from earmark.engine.core.concept import ANY_LABEL
from earmark.engine.rules.batch import MatchBatch
from earmark.engine.rules.concept_matrix import ConceptMatrix, build_concept_matrix
from support.planted import counted_bags, ordered_bags
from support.tasks import Log


def pruned(presence, truth, owners=None, made_for=None, **settings):
    owners = np.arange(len(presence)) if owners is None else owners
    matrix = ConceptMatrix.of_presence(presence)
    matrix.made_for[:] = ANY_LABEL if made_for is None else made_for
    rules = next(PrunedRules(**settings).learn(matrix, truth.astype(np.int8)[owners, None], owners, 0, Log()))
    return {frozenset((condition.column, condition.present) for condition in rule) for rule in rules}


def noisy(seed, rows=3000):
    random = np.random.default_rng(seed)
    x = random.random((rows, 60)) < 0.3
    return x, ((x[:, 0] & x[:, 1]) | (x[:, 2] & x[:, 3] & ~x[:, 4])) ^ (random.random(rows) < 0.05)


@pytest.mark.parametrize("seed", range(5))
def test_wrong_labels_add_no_rule_and_no_condition(seed):
    assert pruned(*noisy(seed)) == {
        frozenset({(0, True), (1, True)}),
        frozenset({(2, True), (3, True), (4, False)}),
    }


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_labels_that_mean_nothing_seldom_get_a_rule(share):
    random = np.random.default_rng(0)
    found = [pruned(random.random((300, 80)) < 0.2, random.random(300) < share) for _ in range(30)]
    assert sum(map(bool, found)) <= 4


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_label_keeps_the_concept_that_half_of_its_examples_have(seed):
    x = np.random.default_rng(seed).random((440, 500)) < 0.03
    x[:, 7] = np.isin(np.arange(440), [0, 1, 2, 3, 4, 100, 200])
    assert frozenset({(7, True)}) in pruned(x, np.arange(440) < 9)


def test_absences_can_be_turned_off_and_the_limits_hold():
    assert all(present for rule in pruned(*noisy(0), absent="off") for _, present in rule)
    assert pruned(*noisy(0), most_rules=1) == {frozenset({(0, True), (1, True)})}
    assert max(map(len, pruned(*noisy(0), most_conditions=2))) == 2


def test_a_label_on_a_file_is_not_copied_to_its_clips_and_unchecked_files_are_ignored():
    random = np.random.default_rng(0)
    owners, presence = np.repeat(np.arange(300), 5), random.random((1500, 10)) < 0.25
    truth = np.bincount(owners, presence[:, 0] & presence[:, 1]) > 0
    truth = np.where(np.arange(300) % 2, -1, truth)
    assert pruned(presence, truth, owners) == {frozenset({(0, True), (1, True)})}


def test_another_labels_call_type_may_veto_a_rule_but_not_support_it():
    x = np.random.default_rng(0).random((400, 3)) < 0.4
    assert pruned(x, x[:, 1], made_for=[0, 5, ANY_LABEL]) <= {frozenset({(0, True)})}
    assert pruned(x, x[:, 0] & ~x[:, 1], made_for=[0, 5, ANY_LABEL]) == {frozenset({(0, True), (1, False)})}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("concepts", [CallTypeConcepts(), KMeansConcepts(k=3)])
def test_a_count_separates_what_presence_cannot(concepts, seed):
    model = CRIClassifier(concepts, random_state=seed).fit(*counted_bags(seed))
    (rule,) = model.rules_
    assert rule.text == f"at least 3 of {rule.conditions[0].concept} above 0.50"
    assert model.score(*counted_bags(seed + 10)) >= 0.97
    without = CRIClassifier(concepts, PrunedRules(counts=False), seed).fit(*counted_bags(seed))
    assert without.score(*counted_bags(seed + 10)) < 0.8


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("concepts", [CallTypeConcepts(), KMeansConcepts(k=3)])
def test_an_order_separates_what_presence_cannot(concepts, seed):
    model = CRIClassifier(concepts, random_state=seed, time_column=0).fit(*ordered_bags(seed))
    ((condition,),) = (rule.conditions for rule in model.rules_)
    assert model.rules_[0].text == f"{condition.concept}, then {condition.then} within 0.5 s, both above 0.50"
    bags, y = ordered_bags(seed + 10)
    assert model.score(bags, y) >= 0.97
    (part,) = model.explain(bags[y.argmax()])[0].rules[0].conditions
    assert (part.instances, part.then_instances) == ((0,), (1,))
    without = CRIClassifier(concepts, PrunedRules(order=False), seed, 0).fit(*ordered_bags(seed))
    assert without.score(bags, y) < 0.7


def test_orders_are_sought_only_among_as_many_wide_concepts_as_memory_allows():
    spans_s = np.arange(20.0).repeat(2).reshape(20, 2) / 10
    matches = np.ones((20, 300), np.float32)
    matches[2:, :2] = 0
    found = build_concept_matrix(
        [MatchBatch(matches, [Bag(np.zeros((20, 1)), spans_s)])], np.full(300, -1), instances=True
    )
    assert {0, 1} < set(found.successions[:, 1]) and len(found.successions) <= 36
    assert (found.counts[0] > 0).all()
