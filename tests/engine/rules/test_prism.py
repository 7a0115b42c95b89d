"""The published rule learner, against a plain version of the algorithm."""

from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from earmark.engine import Prism
from earmark.engine.rules.concept_matrix import ConceptMatrix
from support.tasks import Log


def prism(presence, truth, owners=None):
    owners = np.arange(len(presence)) if owners is None else np.array(owners)
    matrix = ConceptMatrix.of_presence(np.array(presence, bool))
    rules = next(Prism().learn(matrix, np.array(truth)[owners, None], owners, 0, Log()))
    return [tuple((condition.column, condition.present) for condition in rule) for rule in rules]


def plain_prism(presence, truth, owners):
    """The thesis's algorithm, one bag at a time."""
    bags = [(owner, truth[owner], row) for owner, row in zip(owners, presence, strict=True)]
    bags = [bag for bag in bags if bag[1] == 0 or (bag[1] == 1 and any(bag[2]))] + [
        (-1, 0, [0] * len(presence[0]))
    ]
    rules = []
    while any(state for _, state, _ in bags):
        rule, covered = [], bags
        while True:
            options = []
            for concept in range(len(presence[0])):
                for present in (True, False):
                    kept = [bag for bag in covered if bag[2][concept] == present]
                    hits = len({owner for owner, state, _ in kept if state})
                    if hits and sum(not bag[1] for bag in kept) < sum(not bag[1] for bag in covered):
                        options.append(
                            (Fraction(hits, len({bag[0] for bag in kept})), hits, -concept, present, kept)
                        )
            if not options:
                break
            *_, concept, present, covered = max(options)
            rule.append((-concept, present))
        rules.append(tuple(rule))
        bags = [bag for bag in bags if bag[0] not in {owner for owner, _, _ in covered}]
    return rules


@given(st.integers(0, 2**32 - 1), st.integers(1, 140), st.sampled_from([1, 3, 12]))
def test_packed_prism_equals_the_plain_algorithm(seed, examples, most_clips):
    random = np.random.default_rng(seed)
    owners = random.permutation(np.repeat(np.arange(examples), random.integers(1, most_clips + 1, examples)))
    presence = random.random((len(owners), 6)) < 0.3
    truth = random.choice([1, 0, -1], examples, p=[0.3, 0.6, 0.1])
    assert prism(presence, truth, owners) == plain_prism(presence.tolist(), truth.tolist(), owners.tolist())


def test_true_xor_is_solved_although_no_first_condition_raises_precision():
    rules = prism([[0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]], [0, 1, 1, 0])
    assert {frozenset(rule) - {(2, True)} for rule in rules} == {
        frozenset({(0, True), (1, False)}),
        frozenset({(0, False), (1, True)}),
    }


def test_a_label_on_a_file_is_not_copied_to_each_of_its_clips():
    presence = [[1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 1]]
    assert prism(presence, [1, 1, 0], owners=[0, 0, 1, 1, 2]) == [((0, True),)]


def test_a_positive_with_no_sounds_gives_no_rule_that_fires_on_silence():
    assert prism([[0, 0], [1, 0], [0, 1]], [1, 1, 0]) == [((0, True),)]
