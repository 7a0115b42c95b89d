"""Scanning a season: blocks, workers, resuming, and files or drives that fail."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from earmark.engine.core.errors import Cancelled, InputError
from earmark.engine.formats.scans import reading
from earmark.engine.formats.scans.writing import table_digest
from earmark.engine.instances.scenes import scene_changes
from earmark.engine.instances.stretches import Stretches
from earmark.engine.runtime.lock import locked
from earmark.engine.workflows.season.scanning import tasks
from support.scans import calls, fatal_blocks, tables
from support.sounds import PITCHES, recording, write
from support.tasks import Log, read_csv

SMALL = 20 * 22_050
"""A block of one stretch."""


class StopAfter(Log):
    def __init__(self, seconds):
        super().__init__()
        self.seconds, self.details = seconds, []

    def show(self, stage, done, total):
        if stage == "Scanning" and total:
            self.details.append(self.detail)
            if done >= self.seconds:
                self.cancel()


@pytest.fixture
def scanned(monkeypatch):
    """The blocks that are scanned, as (path, first stretch)."""
    blocks = []

    def spy(job, batch):
        blocks.extend((block.file.path, block.stretches.start) for block in batch)
        return tasks.scan_blocks(job, batch)

    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.scan_blocks", spy)
    return blocks


def statuses(out):
    return {row["file"]: row["status"] for row in read_csv(out / "files.csv")}


@pytest.mark.parametrize("learnt", ["analysis", "published_analysis"])
def test_a_call_on_an_edge_is_found_once_whatever_the_blocks(run_scan, tmp_path, request, learnt):
    model = request.getfixturevalue(learnt).model
    starts_s = [0.3, 19.7, 39.85, 60.0, 79.8, 99.9, 118.9, 140.9, 169.4]
    calls(tmp_path / "season" / "long.wav", starts_s, 170)
    for frames in (SMALL, 3 * SMALL, 100 * SMALL):
        run_scan(str(frames), model=model, block_frames=frames)
        assert tables(tmp_path / str(frames)) == tables(tmp_path / str(SMALL))
    found = [row for row in read_csv(tmp_path / str(SMALL) / "detections.csv") if row["label"] == "Low"]
    assert [float(row["start"]) for row in found] == pytest.approx(starts_s, abs=0.06)
    assert [float(row["end"]) - 0.3 for row in found] == pytest.approx(starts_s, abs=0.06)


def alone_starts(run_scan, tmp_path, notes):
    """Scan some tones, and return the seconds at which the high one is said to be without the low one."""
    write(tmp_path / "season" / "a.wav", [(at, at + 0.3, PITCHES[name]) for at, name in notes], 60)
    run_scan(block_frames=SMALL)
    rows = read_csv(tmp_path / "out" / "detections.csv")
    return [round(float(row["start"])) for row in rows if row["label"] == "Alone"]


def test_an_absent_condition_holds_over_a_window_of_the_learnt_length(run_scan, tmp_path):
    notes = [(20.1, "Low"), (20.45, "High"), (40, "High"), (44, "Low")]
    assert alone_starts(run_scan, tmp_path, notes) == [40]


@pytest.mark.xfail(strict=True, reason="a window's edge can fall between a sound and the one that vetoes it")
def test_a_veto_holds_wherever_the_windows_fall(run_scan, tmp_path):
    assert alone_starts(run_scan, tmp_path, [(9.8, "Low"), (9.9, "High")]) == []


def test_workers_share_one_file_and_change_nothing(run_scan, season, tmp_path):
    calls(season / "lossy.mp3", [3, 30], 50)
    run_scan("one")
    run_scan("three", jobs=3, block_frames=SMALL)
    assert tables(tmp_path / "one") == tables(tmp_path / "three")
    assert not multiprocessing.active_children()


def test_a_cancelled_scan_goes_on_from_where_it_stopped(run_scan, season, tmp_path, scanned):
    with pytest.raises(Cancelled):
        run_scan(progress=(log := StopAfter(60)), block_frames=SMALL)
    assert (
        "0.02 of 0.07 h" in log.details[-1] and "× real time" in log.details[-1] and "left" in log.details[-1]
    )
    assert not list((tmp_path / "out").glob("*.*[vn]"))
    run_scan(block_frames=SMALL)
    assert len(scanned) == len(set(scanned)) == 12
    run_scan("whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


def test_a_killed_scan_ends_with_the_same_tables(run_scan, season, tmp_path, project, scanned):
    script = f"""
import os, signal
from pathlib import Path
from earmark.engine.runtime.progress import Progress
from earmark.engine.project.models import open_model
from earmark.engine.workflows.season.scanning import ledger, run
class Fatal(Progress):
    def show(self, stage, done, total):
        if stage == "Scanning" and done >= 100:
            os.kill(os.getpid(), 9) if os.name == "nt" else os.killpg(0, signal.SIGKILL)
ledger._SAVE_EVERY_S = 0
model = open_model(Path({str(project.folder)!r}))
run.scan(model, Path("season"), Path("out"), Fatal(), 2, block_frames={SMALL})
"""
    killed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, start_new_session=True, check=False)
    assert abs(killed.returncode) == 9
    run_scan(block_frames=SMALL)
    assert len(scanned) == 7
    run_scan("whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


def test_a_damaged_record_of_progress_starts_the_scan_afresh(run_scan, season, tmp_path):
    run_scan()
    before = tables(tmp_path / "out")
    (tmp_path / "out" / ".progress" / "ledger.sqlite").write_bytes(b"torn" * 999)
    assert run_scan(progress=(log := Log())).reused == 0
    assert "starts afresh" in log.text and tables(tmp_path / "out") == before


def test_only_new_and_changed_files_are_scanned_again(run_scan, season, tmp_path, scanned):
    run_scan()
    scanned.clear()
    calls(season / "new.wav", [1], 5)
    calls(season / "Wood" / "W_20240501_060000.wav", [40], 60, "Middle")
    (season / "Marsh" / "M_20240504_060000.flac").unlink()
    assert run_scan().reused == 1
    assert {path for path, _ in scanned} == {"new.wav", "Wood/W_20240501_060000.wav"}
    run_scan("fresh")
    assert tables(tmp_path / "out") == tables(tmp_path / "fresh")


def test_other_rules_never_meet_old_results(run_scan, season, tmp_path, analysis):
    run_scan()
    rules = [replace(rule, enabled=rule.label != "Low") for rule in analysis.model.rules]
    assert run_scan(model=analysis.model.revised(rules=rules)).reused == 0
    assert {row["label"] for row in read_csv(tmp_path / "out" / "detections.csv")} == {"Middle"}
    assert run_scan(model=analysis.model.revised(rules=[])).detections == 0


def test_bad_files_are_listed_and_never_scored(run_scan, season, tmp_path):
    (season / "empty.wav").touch()
    (season / "text.flac").write_text("no sound")
    write(season / "silent.wav", seconds=0)
    for name in ("cut.wav", "cut.flac"):
        whole = calls(season / name, [5, 85], 90).read_bytes()
        (season / name).write_bytes(whole[: len(whole) // 2])
    run_scan(progress=(log := Log()), block_frames=SMALL)
    assert {name: status for name, status in statuses(tmp_path / "out").items() if status != "ok"} == {
        **dict.fromkeys(("empty.wav", "text.flac", "silent.wav"), "failed"),
        **dict.fromkeys(("cut.wav", "cut.flac"), "partial"),
    }
    cut = [row for row in read_csv(tmp_path / "out" / "files.csv") if row["status"] == "partial"]
    assert [float(row["seconds"]) for row in cut] == pytest.approx([45, 45], abs=1)
    scored = {row["file"] for row in read_csv(tmp_path / "out" / "scores.csv")}
    assert len(scored) == 5 and "text.flac: skipped" in log.text
    assert sum("cut" in row["file"] for row in read_csv(tmp_path / "out" / "detections.csv")) == 2
    run_scan("whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


def test_a_file_that_crashes_its_worker_takes_no_other_with_it(run_scan, season, tmp_path, monkeypatch):
    calls(season / "Marsh" / "fatal.wav", [1], 5)
    with monkeypatch.context() as patch:
        patch.setattr("earmark.engine.workflows.season.scanning.run.scan_blocks", fatal_blocks)
        run_scan(jobs=2)
    rows = read_csv(tmp_path / "out" / "files.csv")
    assert [(row["file"], row["message"]) for row in rows if row["status"] != "ok"] == [
        ("Marsh/fatal.wav", "crashed the worker that was reading it")
    ]
    assert run_scan().reused == 3 and set(statuses(tmp_path / "out").values()) == {"ok"}


def test_an_unexpected_error_fails_its_own_file_and_no_other(run_scan, season, tmp_path, monkeypatch):
    run_scan("without")
    calls(season / "Marsh" / "odd.wav", [5, 45], 60, rate=16_000)
    measure = Stretches.measure

    def measure_or_fail(self, extractor, index, *rest):
        if self.rate == 16_000 and index == 2:
            raise ValueError("unforeseen")
        return measure(self, extractor, index, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Stretches, "measure", measure_or_fail)
        run_scan(progress=(log := Log()), block_frames=SMALL)
    assert log.warnings == ["Marsh/odd.wav: skipped: could not be analysed (ValueError: unforeseen)"]
    assert statuses(tmp_path / "out") == {**statuses(tmp_path / "without"), "Marsh/odd.wav": "failed"}
    assert tables(tmp_path / "out")[1:] == tables(tmp_path / "without")[1:]
    assert run_scan().reused == 3 and set(statuses(tmp_path / "out").values()) == {"ok"}


@pytest.mark.parametrize("learnt", ["analysis", "published_analysis"])
def test_a_spike_hides_no_call_around_it(run_scan, tmp_path, request, learnt):
    model = request.getfixturevalue(learnt).model
    starts_s = [3, 12, 19, 21, 30, 44]
    samples = recording([(at, at + 0.3, PITCHES["Low"]) for at in starts_s], 50)
    (tmp_path / "season").mkdir()
    soundfile.write(tmp_path / "season" / "clean.wav", samples, 22_050, "FLOAT")
    samples[[10 * 22_050, round(20.5 * 22_050)]] = 1e5
    soundfile.write(tmp_path / "season" / "spiked.wav", samples, 22_050, "FLOAT")
    run_scan(model=model)
    rows = read_csv(tmp_path / "out" / "detections.csv")
    clean, spiked = (
        [(row["label"], row["start"], row["end"]) for row in rows if row["file"] == name]
        for name in ("clean.wav", "spiked.wav")
    )
    assert len(clean) >= len(starts_s) and spiked == clean


def test_a_drive_that_goes_stops_the_scan_and_fails_nothing(run_scan, season, tmp_path):
    class Unplug(Log):
        def show(self, stage, done, total):
            if stage == "Scanning" and done and season.exists():
                shutil.move(season, tmp_path / "away")

    with pytest.raises(InputError, match="connect its drive"):
        run_scan(progress=Unplug(), block_frames=SMALL)
    shutil.move(tmp_path / "away", season)
    run_scan()
    assert set(statuses(tmp_path / "out").values()) == {"ok"}


def test_a_file_that_grows_meanwhile_is_not_taken_as_done(run_scan, season, tmp_path):
    class Record(Log):
        def show(self, stage, done, total):
            if stage == "Scanning" and not done:
                os.utime(season / "Wood" / "W_20240501_060000.wav", (time.time(), time.time() + 9))

    run_scan(progress=(log := Record()))
    assert "changed while it was being scanned" in log.text
    assert statuses(tmp_path / "out")["Wood/W_20240501_060000.wav"] == "failed"


def test_a_table_is_digested_once_until_it_changes(run_scan, season, tmp_path, monkeypatch):
    run_scan()
    table, digested = tmp_path / "out" / "detections.csv", []
    os.utime(table, (time.time() - 60,) * 2)
    monkeypatch.setattr(reading, "table_digest", lambda path: digested.append(path) or table_digest(path))
    assert reading.scan_folder_of(table) == reading.scan_folder_of(table) == table.parent
    reading.read_scan(table.parent, Log())
    assert digested.count(table) == 1
    table.write_bytes(table.read_bytes().replace(b"Low", b"Owl"))
    os.utime(table, (time.time() - 30,) * 2)
    assert reading.scan_folder_of(table) is None


def test_two_scans_cannot_share_a_folder(run_scan, season, tmp_path):
    (tmp_path / "out" / ".progress").mkdir(parents=True)
    with locked(tmp_path / "out" / ".progress", ""), pytest.raises(InputError, match="another scan"):
        run_scan()


def test_a_splice_is_found_and_is_no_sound_but_a_long_call_is_no_splice(run_scan, tmp_path):
    quiet = recording([(3, 5, 2000, 7000)], 11)
    assert scene_changes(quiet, 512) == []
    spliced = np.concatenate([quiet, 20 * recording([], 11, seed=1)])
    assert scene_changes(spliced, 512) == pytest.approx([len(quiet)], abs=512)
    (tmp_path / "season").mkdir()
    samples = np.concatenate([recording([(10.4, 10.7, PITCHES["Low"])], 11), spliced[len(quiet) :]])
    soundfile.write(tmp_path / "season" / "a.wav", samples, 22_050)
    run_scan()
    found = read_csv(tmp_path / "out" / "detections.csv")
    assert [(row["label"], round(float(row["start"]), 1)) for row in found] == [("Low", 10.4)]


def test_neither_a_scan_nor_the_window_waits_for_scikit_learn(project, season, tmp_path):
    script = (
        "import sys, pathlib, earmark.gui.shell.main_window\n"
        "from earmark.engine.project.models import open_model\n"
        "open_model(pathlib.Path(sys.argv[1]))\n"
        "assert not {'sklearn', 'matplotlib', 'distributed'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, project.folder], check=True)
