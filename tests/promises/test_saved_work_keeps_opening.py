"""Tests that the projects, models and scan folders of a release open whole and give the same results."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.commands import run

from .likeness import differences
from .outputs import outputs_of, read_output
from .releases import RELEASES, recorded

each_release = pytest.mark.parametrize("release", RELEASES)
SCAN_TABLES = ("scan/files.csv", "scan/scores.csv", "scan/detections.csv")


def replay(release, claim):
    for step in recorded(release, "results")[claim]:
        command = step["command"]
        if release == "0.1.0" and command == "learn fresh.earmark":
            command += " --training plain"  # That release's default.
        assert_alike(step["outputs"], outputs_of(command), f"earmark {command}")


def assert_alike(released, today, where):
    found = list(differences(released, today, where))
    assert not found, "\n".join(found[:20])


@pytest.mark.parametrize(
    ("release", "claim"), [(release, claim) for release in RELEASES for claim in recorded(release, "results")]
)
def test_saved_work_gives_what_it_gave_in_the_release(release, claim, saved_survey):
    replay(release, claim)


@each_release
def test_the_project_finds_the_same_sounds_without_its_cache(release, saved_survey):
    shutil.rmtree("birds.earmark/cache")
    replay(release, "the project's rules find the same sounds")


@each_release
def test_the_held_out_scores_are_recalled_and_not_worked_out_again(release, saved_survey):
    (scores,) = Path("birds.earmark/models").glob("*.scores")
    saved_at = scores.stat().st_mtime_ns
    run("report", "birds.earmark", "--label", "LOW", "--out", "report.xlsx")
    assert scores.stat().st_mtime_ns == saved_at


@each_release
@pytest.mark.parametrize("project", ["birds.earmark", "images.earmark", "bags.earmark"])
def test_opening_a_project_loses_no_row_of_its_database(release, project, saved_survey):
    """This sees what no command prints. A migration that moves or rewrites rows must be allowed for here."""
    with closing(sqlite3.connect(Path(project, "project.sqlite"))) as database:
        queries = []
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            queries.append(f"SELECT {', '.join(columns)} FROM {table}")
        saved = {query: set(database.execute(query)) for query in queries}
    run("rules", project)
    with closing(sqlite3.connect(Path(project, "project.sqlite"))) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        for query, rows in saved.items():
            assert rows <= set(database.execute(query)), query


def scan_into_the_saved_folder():
    tables = outputs_of("scan birds.earmark season --out scan --jobs 1")
    assert json.loads(run("inspect", "scan", "--json").stdout)["kind"] == "scan"
    return {name: tables[name] for name in SCAN_TABLES}


def saved_tables():
    return {name: read_output(Path(name))[name] for name in SCAN_TABLES}


@each_release
def test_a_scan_into_the_saved_folder_gives_the_same_tables(release, saved_survey):
    """It resumes in the version that saved it, and starts afresh in any other."""
    assert_alike(saved_tables(), scan_into_the_saved_folder(), "the scan")


@each_release
def test_a_scan_into_the_saved_folder_redoes_a_recording_that_has_changed(release, saved_survey):
    singing, silent = sorted(Path("season/Heath").iterdir())
    before = saved_tables()["scan/detections.csv"]
    singing.replace(silent)
    moved = [[cell.replace(singing.name, silent.name) for cell in row] for row in before]
    assert moved != before
    assert_alike(moved, scan_into_the_saved_folder()["scan/detections.csv"], "the detections")
