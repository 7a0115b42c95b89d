"""Songs in a scan: the column that says which a box is in, and rules that count them."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from earmark.engine.core.errors import Cancelled
from earmark.engine.core.rule import Condition
from earmark.engine.formats.scans.reading import read_scan
from earmark.engine.formats.scans.writing import WORK_FOLDER
from support.scans import calls, tables
from support.sounds import PITCHES, run_of, write
from support.tasks import Log, read_csv

ONE_STRETCH = 20 * 22_050


def songs_of(out, label="Low"):
    return [row["song"] for row in read_csv(out / "detections.csv") if row["label"] == label]


def test_the_boxes_of_a_song_share_a_number_even_across_the_edge_of_a_block(run_scan, tmp_path):
    calls(tmp_path / "season" / "a.wav", [3, 3.5, 4, 9, 18.7, 19.4, 20.1, 20.8, 38.2, 41.2], 60)
    run_scan("small", block_frames=ONE_STRETCH)
    run_scan("whole")
    assert songs_of(tmp_path / "small") == list("1112333345")
    assert tables(tmp_path / "small") == tables(tmp_path / "whole")
    assert list(read_csv(tmp_path / "whole" / "detections.csv")[0])[-2:] == ["concept", "song"]
    assert len(read_scan(tmp_path / "whole", Log()).found) == 10


def test_two_birds_that_sing_at_once_have_a_song_each(run_scan, tmp_path):
    notes = run_of(6, 18.2, 0.7, 0.3, PITCHES["Low"]) + run_of(6, 18.3, 0.7, 0.3, PITCHES["High"])
    write(tmp_path / "season" / "a.wav", notes, 40)
    run_scan()
    assert (songs_of(tmp_path / "out"), songs_of(tmp_path / "out", "High")) == (["1"] * 6, ["2"] * 6)


@pytest.mark.parametrize(("songs", "found"), [(False, {"run.wav", "apart.wav"}), (True, {"apart.wav"})])
def test_a_count_of_songs_is_not_met_by_the_notes_of_one(run_scan, analysis, tmp_path, songs, found):
    calls(tmp_path / "season" / "run.wav", [0.2, 0.7, 1.2], 2.5)
    calls(tmp_path / "season" / "apart.wav", [0.2, 1.9], 2.5)
    rule = analysis.model.rules.for_label("Low")[0]
    twice = replace(rule, conditions=(Condition(rule.concepts[0], count=2, songs=songs),))
    run_scan(model=analysis.model.revised(rules=[twice]))
    assert {row["file"] for row in read_csv(tmp_path / "out" / "detections.csv")} == found


def test_progress_that_was_saved_without_songs_is_kept_and_claims_none(run_scan, tmp_path):
    class Stop(Log):
        def show(self, stage, done, total):
            if stage == "Scanning" and done >= 20:
                self.cancel()

    calls(tmp_path / "season" / "a.wav", [3, 3.5, 50, 50.5], 60)
    with pytest.raises(Cancelled):
        run_scan(progress=Stop(), block_frames=ONE_STRETCH)
    (ledger,) = (tmp_path / "out" / WORK_FOLDER).glob("*.sqlite")
    with closing(sqlite3.connect(ledger)) as database:
        database.execute("ALTER TABLE blocks DROP COLUMN pieces")
    run_scan(block_frames=ONE_STRETCH)
    assert songs_of(tmp_path / "out") == ["", "", "1", "1"]
