"""What is said of a song, on made recordings whose notes are known."""

import re

import numpy as np
import pytest

from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.instances.songs.song import Song, clearest
from earmark.engine.instances.songs.song_words import describe_song
from support.sounds import recording, run_of

RATE = 22_050


def song_of(notes, marked_hz=None, samples=None):
    """Return all of a recording's sounds as a song, with those at a pitch marked, or else all."""
    sounds = PatternExtractor().measure(recording(notes, 6) if samples is None else samples, RATE)
    low_hz, high_hz = sounds.boxes[:, 2:].T
    marked = (low_hz < marked_hz) & (marked_hz < high_hz) if marked_hz else np.ones(len(low_hz), bool)
    return Song.of(sounds.boxes, sounds.traits, marked)


def assert_reads(words, wording, numbers):
    """``wording`` has # for each number."""
    assert re.sub(r"\d+(\.\d+)?", "#", words) == wording
    assert list(map(float, re.findall(r"\d+(?:\.\d+)?", words))) == pytest.approx(numbers, rel=0.13)


def at_pitches(*hz):
    return [(0.5 + 0.25 * at, 0.62 + 0.25 * at, pitch) for at, pitch in enumerate(hz)]


@pytest.mark.parametrize(
    ("notes", "wording", "numbers"),
    [
        (
            run_of(8, 0.5, 0.27, 0.1, 8000, 2500),
            "song of about # s: # loud notes, each falling from # to # kHz",
            [2, 8, 8, 2.5],
        ),
        (
            run_of(5, 0.5, 0.33, 0.15, 4000),
            "song of about # s: # loud whistles at # kHz, about # times a second",
            [1.5, 5, 4, 3],
        ),
        (
            run_of(20, 0.5, 0.07, 0.03, 5000),
            "song of about # s: a trill of about # loud notes at # kHz",
            [1.5, 20, 5],
        ),
        (
            at_pitches(*[5200, 3500] * 4),
            "song of about # s: # loud whistles, high and low in turn, at # and # kHz",
            [2, 8, 5.2, 3.5],
        ),
        (
            at_pitches(6000, 6000, 4500, 4500, 3000, 3000, 7000),
            "song of about # s: # loud whistles that step down from # to # kHz, ending in a flourish",
            [1.5, 7, 6, 3],
        ),
        (
            at_pitches(3000, 8000, 5000, 2200, 6500, 4000),
            "song of about # s: # loud, varied whistles leaping between # and # kHz",
            [1.5, 6, 2.2, 8],
        ),
        (at_pitches(3000, 3000), "phrase of about # s: # loud whistles at # kHz", [0.4, 2, 3]),
    ],
)
def test_the_words_give_back_the_song_that_was_made(notes, wording, numbers):
    assert_reads(describe_song(song_of(notes)), wording, numbers)


def test_where_only_some_notes_are_marked_they_are_described_too():
    words = describe_song(song_of(at_pitches(*[5200, 3500] * 4), marked_hz=3500))
    assert_reads(words.partition("; ")[2], "marked: level whistle, # kHz, # ms", [3.5, 120])


def test_a_lone_call_gets_no_words_even_with_its_overtone():
    call = recording([(1, 1.3, 3000)], 6) + 0.3 * recording([(1, 1.3, 6000)], 6)
    song = song_of((), marked_hz=3000, samples=call)
    assert len(song) == 1 and song.box.high_hz < 4000 and describe_song(song) == ""


def test_a_label_that_names_calls_is_never_said_to_sing():
    assert describe_song(song_of(at_pitches(*[4000] * 4)), "Wren_call").startswith("series of")
    assert describe_song(song_of(at_pitches(*[4000] * 4)), "Calliope").startswith(("song of", "phrase of"))
    assert describe_song(song_of(at_pitches(4000, 4000)), "Wren alarm") == ""
    assert describe_song(song_of(at_pitches(3000, 8000, 5000, 2200), marked_hz=5000), "Wren call") == ""


def test_a_whole_song_is_shown_before_a_scrap_that_matches_better_unless_most_are_lone_calls():
    call, scrap, whole = (song_of(at_pitches(*[4000] * count)) for count in (1, 2, 8))
    assert clearest([scrap, call, whole, whole]) == 2
    assert clearest([whole, call, call, call]) == 1
