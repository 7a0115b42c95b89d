"""Which notes make one song, on made recordings."""

import numpy as np
import pytest

from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.instances.shape_extractor import ShapeExtractor
from earmark.engine.instances.songs.grouping import group_songs
from support.sounds import recording, run_of

RATE = 22_050
each_extractor = pytest.mark.parametrize(
    "extractor", [PatternExtractor(), ShapeExtractor()], ids=["pattern", "shape"]
)


def songs_in(samples, extractor=None, rate=RATE):
    """Return the boxes of each song."""
    extractor = extractor or PatternExtractor()
    sounds = extractor.measure(samples, rate)
    songs = sounds.songs(extractor.segmenter.window_s)
    return [sounds.boxes[songs == song] for song in range(songs.max(initial=-1) + 1)]


def spans(songs):
    return np.array([(boxes[:, 0].min(), boxes[:, 1].max()) for boxes in songs])


@each_extractor
def test_a_pause_parts_two_songs_and_a_lone_call_is_a_song_of_one_note(extractor):
    notes = [*run_of(5, 0.5, 0.25, 0.1, 4000), *run_of(4, 3, 0.25, 0.1, 4000), (6, 6.2, 4000)]
    songs = songs_in(recording(notes, 8), extractor)
    assert list(map(len, songs)) == [5, 4, 1]
    assert spans(songs) == pytest.approx(np.array([(0.5, 1.6), (3, 3.85), (6, 6.2)]), abs=0.05)


def test_phrases_at_different_pitches_that_follow_each_other_are_one_song():
    notes = [
        *run_of(4, 0.5, 0.2, 0.1, 5500, 4500),
        *run_of(12, 1.35, 0.06, 0.03, 3500),
        (2.15, 2.4, 6000, 2500),
    ]
    assert spans(songs_in(recording(notes, 4))) == pytest.approx(np.array([(0.5, 2.4)]), abs=0.05)


def test_two_notes_in_turn_are_one_song():
    notes = [*run_of(5, 0.5, 0.4, 0.12, 5200), *run_of(5, 0.7, 0.4, 0.12, 3600)]
    assert list(map(len, songs_in(recording(notes, 4)))) == [10]


@each_extractor
@pytest.mark.parametrize("delay_s", [0.03, 0.1, 0.17])
def test_two_birds_that_overlap_in_different_bands_stay_apart(extractor, delay_s):
    notes = [*run_of(8, 0.5, 0.3, 0.15, 2000), *run_of(9, 0.5 + delay_s, 0.23, 0.12, 7300)]
    low, high = sorted(songs_in(recording(notes, 4), extractor), key=lambda boxes: boxes[0, 2])
    assert (len(low), len(high)) == (8, 9) and low[:, 3].max() < 3000 < 6000 < high[:, 2].min()


def test_a_far_bird_is_not_part_of_a_near_ones_song():
    near, far = (
        recording(run_of(5, start_s, 0.25, 0.1, 4000), 4, seed=seed)
        for seed, start_s in enumerate((0.5, 1.8))
    )
    assert list(map(len, songs_in(near + 0.04 * far))) == [5, 5]


def test_overtones_go_with_their_note():
    notes = [*run_of(4, 0.5, 0.3, 0.15, 2500), *run_of(4, 0.5, 0.3, 0.15, 5000)]
    assert list(map(len, songs_in(recording(notes, 3)))) == [8]


def test_a_steady_sound_stays_alone():
    songs = songs_in(recording([(0, 8, 8000), *run_of(5, 2, 0.25, 0.1, 6500)], 8))
    steady = [boxes for boxes in songs if boxes[0, 1] - boxes[0, 0] > 1.5]
    assert len(steady) > 1 and all(len(boxes) == 1 for boxes in steady) and 5 in map(len, songs)


def test_a_chorus_is_not_one_song():
    random = np.random.default_rng(0)
    start_s, low_hz = np.sort(random.uniform(0, 10, 140)), random.uniform(1500, 7000, 140)
    boxes = np.column_stack([start_s, start_s + random.uniform(0.08, 0.3, 140), low_hz, 1.3 * low_hz])
    assert np.bincount(group_songs(boxes, random.uniform(6, 22, 140), 0.0116)).max() < 140 / 3


def test_songs_scale_with_the_window():
    samples = recording([*run_of(5, 0.5, 0.25, 0.1, 4000), *run_of(4, 3, 0.25, 0.1, 4000)], 5)
    bats = PatternExtractor(window_s=0.00116, low_hz=1500, high_hz=220_000)
    assert list(map(len, songs_in(samples, bats, 10 * RATE))) == [5, 4]


def test_silence_has_no_songs():
    assert songs_in(recording([])) == []
