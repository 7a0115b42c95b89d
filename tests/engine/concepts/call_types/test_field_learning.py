"""Call types that are learnt with degraded copies, background audio, or an encoder's windows."""

from dataclasses import replace

import numpy as np
import pytest

from earmark.engine import CallTypeConcepts, PrunedRules
from earmark.engine.classifier.fitting import fit_rule_model
from earmark.engine.concepts.call_types.learning_bags import LearningBags
from earmark.engine.concepts.call_types.neighbours import label_shares
from earmark.engine.core.bags import Bag, Copy
from earmark.engine.core.feature_layout import FeatureLayout
from earmark.engine.core.recording import ABSENT, PRESENT, UNCHECKED
from earmark.engine.core.training_set import TrainingSet
from earmark.engine.runtime.progress import Progress

WIDTH = 40
NOTES = FeatureLayout(comparable=True, coordinates=1)
KINDS = np.random.default_rng(1).normal(size=(64, WIDTH))
CALL, FLOURISH, OTHER_CALL, HAZE = KINDS[:4]


def sounds(random, *kinds, others=4):
    """Return the features of some kinds of sound, and then of a few common ones, all at one pitch."""
    patterns = np.vstack([*kinds, *KINDS[random.integers(4, len(KINDS), others)]])
    return np.pad(patterns + random.normal(0, 0.3, patterns.shape), ((0, 0), (0, 1))).astype(np.float32)


def faded(features):
    """Return sounds as they are from afar, where all are drawn towards one haze."""
    return (0.5 * features + 0.75 * np.append(HAZE, 0)).astype(np.float32)


def copied(bag):
    return replace(bag, copies=(Copy(faded(bag.features), np.arange(len(bag))),))


def learnt(bags, truth, layout=NOTES, **parts):
    truth = np.reshape(truth, (len(bags), -1)).astype(np.int8)
    training = TrainingSet(bags, np.arange(len(bags)), truth, range(truth.shape[1]), layout, **parts)
    return fit_rule_model(CallTypeConcepts(), PrunedRules(), training, 0, Progress())


def share_found(model, features, label=0):
    return (model.scores([Bag(each) for each in features], Progress())[:, label] > 0.5).mean()


def survey(random, *kinds, size=80):
    present = np.arange(size) % 5 == 0
    return [Bag(sounds(random, *kinds * int(each))) for each in present], present


def test_copies_teach_what_a_bird_sounds_like_from_afar():
    random = np.random.default_rng(0)
    bags, present = survey(random, CALL)
    far = [faded(sounds(random, CALL)) for _ in range(40)]
    with_copies = learnt(list(map(copied, bags)), present)
    assert share_found(learnt(bags, present), far) < 0.2
    assert share_found(with_copies, far) > 0.8
    assert share_found(with_copies, [sounds(random, CALL) for _ in range(40)]) == 1
    assert share_found(with_copies, [faded(sounds(random)) for _ in range(100)]) < 0.05


def test_a_copy_is_left_out_with_its_original_and_a_stranger_is_no_example_of_its_own_bird():
    random = np.random.default_rng(0)
    bag = Bag(sounds(random))
    bag = replace(bag, copies=(*copied(bag).copies, Copy(bag.features, np.full(4, -1), stranger=True)))
    truth = np.array([[PRESENT, ABSENT], [ABSENT, UNCHECKED]], np.int8)
    bags = LearningBags.of(TrainingSet([bag, bag], np.arange(2), truth, "ab", NOTES, background=[bag]))
    assert bags.owners.tolist() == [0, 1, 0, 0, 1, 1, 2]
    assert bags.states[[2, 3, 6]].tolist() == [[PRESENT, ABSENT], [UNCHECKED, ABSENT], [ABSENT, ABSENT]]
    assert bags.with_twins(np.array([5])).tolist() == [5, 17]


def lookalike(random):
    return sounds(random, 0.75 * CALL + 0.66 * OTHER_CALL)


def test_background_audio_stops_a_rule_from_firing_on_a_lookalike():
    random = np.random.default_rng(0)
    bags, present = survey(random, CALL)
    bags = list(map(copied, bags))
    background = [Bag(lookalike(random) if row % 4 == 0 else sounds(random)) for row in range(120)]
    strangers = [lookalike(random) for _ in range(50)]
    helped = learnt(bags, present, background=background)
    assert share_found(learnt(bags, present), strangers) > 0.8
    assert share_found(helped, strangers) < 0.2
    assert share_found(helped, [sounds(random, CALL) for _ in range(50)]) > 0.9


@pytest.mark.parametrize("every", [30, 5])
def test_a_bird_that_is_in_the_background_too_is_not_learnt_away(every):
    random = np.random.default_rng(0)
    bags, present = survey(random, CALL)
    background = [Bag(sounds(random, *[CALL] * (row % every == 0))) for row in range(150)]
    model = learnt(list(map(copied, bags)), present, background=background)
    assert share_found(model, [sounds(random, CALL) for _ in range(50)]) > 0.9


@pytest.mark.parametrize(("one_song", "rules"), [(True, 1), (False, 2)])
def test_the_notes_of_one_song_are_one_concept_and_two_calls_stay_two(one_song, rules):
    random = np.random.default_rng(0)
    heard = [(CALL, FLOURISH)] * 12 + [(CALL,)] * 4 + [(FLOURISH,)] * 4 + [()] * 80
    bags = []
    for kinds in heard:
        features = sounds(random, *kinds)
        songs = np.arange(len(features))
        songs[: len(kinds)] *= not one_song
        bags.append(copied(Bag(features, songs=songs)))
    model = learnt(bags, [bool(kinds) for kinds in heard])
    assert len(model.rules) == rules
    for kind in (CALL, FLOURISH):
        assert share_found(model, [sounds(random, kind) for _ in range(20)]) == 1


def test_a_sound_in_all_of_a_neighbours_clips_and_few_of_the_labels_goes_to_the_neighbour():
    listed = np.array([[1, 1]] * 4 + [[1, 0]] * 12 + [[0, 0]] * 20)
    found = np.array([listed[:, 1], listed[:, 0]], float)
    neighbours_sound, own_sound = label_shares(found, listed, label=0)[:, 0]
    assert neighbours_sound < 0.05 < 0.8 < own_sound


@pytest.mark.parametrize("alone", [False, True])
def test_no_rule_rests_on_a_neighbour_that_is_heard_only_beside_the_label(alone):
    random = np.random.default_rng(0)
    # Where the woodpecker calls, the robin is listed but too faint to be boxed.
    bags = [sounds(random, kind) for kind in [CALL] * 14 + [OTHER_CALL] * 5] + [
        sounds(random) for _ in range(80)
    ]
    truth = np.array([[1, 0]] * 14 + [[1, 1]] * 5 + [[0, 0]] * 80, np.int8)
    training = TrainingSet([copied(Bag(each)) for each in bags], np.arange(99), truth, range(2), NOTES)
    training = training.of_label(0) if alone else training
    model = fit_rule_model(CallTypeConcepts(), PrunedRules(), training, 0, Progress())
    assert share_found(model, [sounds(random, CALL) for _ in range(20)]) == 1
    assert share_found(model, [sounds(random, OTHER_CALL) for _ in range(20)]) == 0


def banded(random, kinds, top_hz):
    """Return a bag whose `CALL` is at 11 kHz and whose other sounds are at 2.7, within its band."""
    kinds = [kind for kind in kinds if kind is not CALL or top_hz > 11_000]
    features = sounds(random, *kinds)
    bands_hz = np.full((len(features), 2), 2700.0)
    bands_hz[: len(kinds)][[kind is CALL for kind in kinds]] = 11_000
    return copied(Bag(features, top_hz=top_hz, bands_hz=bands_hz))


def test_a_recording_is_no_example_of_a_sound_above_its_band():
    random = np.random.default_rng(0)
    # An unlisted whistler happens to live where the 8 kHz recorder heard nothing of the bird.
    bags = [banded(random, [CALL], 22_050) for _ in range(14)]
    bags += [banded(random, [CALL, OTHER_CALL], 4000) for _ in range(7)]
    bags += [banded(random, [], top_hz) for top_hz in (4000, 22_050, 22_050) * 25]
    present = np.arange(len(bags)) < 21
    whistles = [sounds(random, OTHER_CALL) for _ in range(20)]
    assert share_found(learnt([replace(bag, top_hz=np.inf) for bag in bags], present), whistles) == 1
    model = learnt(bags, present)
    assert share_found(model, whistles) == 0
    assert share_found(model, [sounds(random, CALL) for _ in range(20)]) == 1


def test_a_narrow_recording_still_teaches_a_low_call_of_the_same_bird():
    random = np.random.default_rng(0)
    bags = [banded(random, [CALL, *[OTHER_CALL] * (row % 2)], 22_050) for row in range(14)]
    bags += [banded(random, [OTHER_CALL], top_hz) for top_hz in (4000, 4000, 22_050) * 3]
    bags += [banded(random, [], top_hz) for top_hz in (4000, 22_050, 22_050) * 25]
    model = learnt(bags, np.arange(len(bags)) < 23)
    assert share_found(model, [sounds(random, OTHER_CALL) for _ in range(20)]) == 1


def windowed(random, window, *kinds):
    """Return one window's sounds, each with the window's embedding before its own features."""
    own = sounds(random, *kinds)
    embedding = window + random.normal(0, 0.3, WIDTH)
    return np.hstack([np.tile(embedding, (len(own), 1)), own]).astype(np.float32)


@pytest.fixture(scope="module")
def encoder_model():
    random = np.random.default_rng(0)
    present = np.arange(100) % 5 == 0
    bags = [
        Bag(
            windowed(random, FLOURISH, CALL)
            if each
            else windowed(random, KINDS[4 + row % 60], *[CALL] * (row % 25 == 1))
        )
        for row, each in enumerate(present)
    ]
    return learnt(bags, present, replace(NOTES, own_features=WIDTH + 1))


def test_the_window_says_which_bird_it_is_and_the_note_says_where(encoder_model):
    random = np.random.default_rng(2)
    assert share_found(encoder_model, [windowed(random, KINDS[9], CALL) for _ in range(30)]) == 0
    columns = [encoder_model.concept_ids.index(id_) for rule in encoder_model.rules for id_ in rule.concepts]
    windows = [windowed(random, FLOURISH, CALL) for _ in range(30)]
    matches = np.array([encoder_model.bank.match(each)[:, columns].max(axis=1) for each in windows])
    assert (matches.argmax(axis=1) == 0).all() and (matches[:, 0] > 0.5).all()
    assert (matches[:, 1:] > 0.5).mean() < 0.35


def test_an_encoders_concepts_match_the_same_however_sounds_are_batched_and_once_restored(encoder_model):
    random = np.random.default_rng(3)
    features = np.vstack([windowed(random, window, CALL) for window in (FLOURISH, HAZE, FLOURISH)])
    detector = encoder_model.bank.detectors[encoder_model.bank.newest]
    restored = CallTypeConcepts().restore(detector.arrays())
    one_by_one = np.vstack([restored.match(row[None]) for row in features])
    np.testing.assert_allclose(one_by_one, detector.match(features), atol=1e-6)
    assert detector.match(features[:0]).shape == (0, detector.shape[0])
