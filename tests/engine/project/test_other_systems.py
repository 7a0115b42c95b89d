"""A project that was made on another kind of system: on Windows if this is not, and else on a Mac."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.project.season_sounds import store_folder
from earmark.engine.workflows.learning import describe_background
from support.commands import run
from support.scans import calls, in_process, tables
from support.sounds import write

HOME, SLASH = ("/Users/Zoë", "/") if sys.platform == "win32" else ("C:\\Users\\Zoë", "\\")


def abroad(text, folder):
    """Return JSON with the paths in a folder changed to those in a home folder of the other system."""
    for name in ("audio", "season", "background", "store"):
        for escaped in (True, False):
            here, there = (
                json.dumps(path, ensure_ascii=escaped) for path in (str(folder / name), HOME + SLASH + name)
            )
            text = text.replace(here, there)
    return text


@pytest.fixture(scope="module")
def _made(survey, tmp_path_factory):
    home = tmp_path_factory.mktemp("home").resolve()
    shutil.copytree(survey / "audio", home / "audio")
    calls(home / "season" / "Forêt" / "20240501_050000.wav", [1, 5], 8)
    write(home / "background" / "wind.wav", [(1, 1.5, 9000)], 6)
    project = home / "tones.earmark"
    run("new", project, home / "audio", "--labels", survey / "labels.csv")
    run("learn", project, "--background", home / "background")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
        run("scan", project, home / "season", "--out", home / "scan", "--store", home / "store")
    shutil.copytree(project, home / "unscanned.earmark")
    run("import", project, home / "scan")
    rules = run("rules", project).stdout
    for path in (*home.glob("*.earmark/models/*.json"), home / "scan" / "scan.json"):
        path.write_text(abroad(path.read_text(encoding="utf-8"), home), encoding="utf-8")
    for path in home.glob("*.earmark/project.sqlite"):
        with closing(sqlite3.connect(path)) as database, database:
            database.create_function("abroad", 1, lambda text: abroad(text, home))
            database.execute("UPDATE settings SET value = abroad(value)")
    return home, rules


@pytest.fixture
def home(_made, tmp_path, monkeypatch):
    """A copy of the other computer's folder, with its projects, audio and scan, as the working one."""
    monkeypatch.chdir(shutil.copytree(_made[0], tmp_path / "home"))
    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
    return (tmp_path / "home").resolve()


def test_it_needs_no_relinking_if_its_audio_came_along(home, _made):
    project = ProjectFolder.open(home / "tones.earmark")
    assert all(project.library().file(each.path).is_file() for each in project.recordings())
    assert run("rules", project.folder).stdout == _made[1]
    method = current_model(project).method
    assert method.settings["background"] == f"{HOME}{SLASH}background"
    assert describe_background(project, method).endswith("from 1 file")
    assert store_folder(project).is_relative_to(project.folder)


def test_it_names_the_other_systems_folders_and_works_once_relinked(home):
    for name in ("audio", "season", "background"):
        (home / name).rename(home / f"my {name}")

    def refusal(*arguments):
        return run(*arguments, status=1).stderr.replace("\\", "/")

    there = HOME.replace("\\", "/")
    assert f"Error: {there}/audio: " in refusal("learn", "tones.earmark", "--background", "my background")
    assert "Found 24 of 24" in run("relink", "tones.earmark", "my audio").stdout
    assert "Found 1 of 1" in run("relink", "tones.earmark", "my season").stdout
    project = ProjectFolder.open(home / "tones.earmark")
    assert all(project.library().file(each.path).is_file() for each in project.recordings())
    assert len(project.run_results(project.runs()[0]).found) == 2

    before = set(home.iterdir())
    run("scan", "tones.earmark", "my season", "--out", "again")
    assert tables(home / "again") == tables(home / "scan")
    assert set(home.iterdir()) - before == {home / "again"}

    said = refusal("learn", "tones.earmark", "--label", "Low")
    assert f"Error: {there}/background: is missing" in said and "relink" in said
    assert run("relink", "tones.earmark", "my background").stdout == "Found the background audio.\n"
    assert str(home / "my background") in run("learn", "tones.earmark", "--label", "Low").stdout


@pytest.mark.parametrize(("added", "follows"), [(0, True), (1, False)])
def test_background_audio_within_a_relinked_folder_follows_only_if_it_is_the_same(home, added, follows):
    (home / "background").rename(home / "season" / "windy")
    for number in range(added):
        write(home / "season" / "windy" / f"{number}.wav")
    assert ("and the background audio" in run("relink", "tones.earmark", "season").stdout) == follows
    project = ProjectFolder.open(home / "tones.earmark")
    described = describe_background(project, current_model(project).method)
    assert described.startswith(str(home / "season" / "windy")) == follows


def test_a_scan_that_was_made_there_can_be_imported_and_relinked(home):
    run("import", "unscanned.earmark", "scan")
    run("relink", "unscanned.earmark", "season")
    project = ProjectFolder.open(home / "unscanned.earmark")
    assert project.recordings()[-1].path == "[season]/Forêt/20240501_050000.wav"
    assert project.library().file(project.recordings()[-1].path).is_file()
