"""A project on a full disk, in use by another program, or with a damaged cache or model."""

import sqlite3
from contextlib import closing

import pytest

from earmark.engine.core.box import Box
from earmark.engine.core.errors import InputError
from earmark.engine.project import database
from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.editing.annotate import add_box
from earmark.engine.workflows.learning.analysis import analyse
from support.commands import run
from support.edits import saved_state
from support.tasks import Log

BOX = Box(0.2, 0.5, 1300, 1700)


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "the disk is full"), ("query_only = ON", "is read-only")]
)
def test_a_full_disk_or_a_read_only_folder_is_named_and_nothing_is_lost(
    project, tmp_path, monkeypatch, pragma, message
):
    before, connect = saved_state(project), sqlite3.connect
    (tmp_path / "00.txt").write_text("".join(f"{n / 1000}\t1.9\tOwl\n" for n in range(1000)))

    def limited(*arguments):
        connection = connect(*arguments)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    monkeypatch.setattr(sqlite3, "connect", limited)
    assert message in run("import", project.folder, tmp_path / "00.txt", status=1).stderr
    assert "R1" in run("rules", project.folder).stdout
    monkeypatch.undo()
    assert saved_state(project) == before


def test_a_project_that_another_program_is_changing_says_so(project, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_S", 0.01)
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(InputError, match="being changed by another program"):
            add_box(project, 1, BOX)


def test_a_damaged_cache_is_made_again_and_a_damaged_model_is_named(project, analysis):
    for path in project.cache_folder.rglob("*-*-*"):
        path.write_bytes(path.read_bytes()[:-9])
    again = analyse(project, current_model(project), Log())
    assert again.dataset.identities() == analysis.dataset.identities()
    project.model_path(1).with_suffix(".npz").write_bytes(b"PK\x03\x04 rubbish")
    assert "0001.json: is damaged" in run("rules", project.folder, status=1).stderr
    run("learn", project.folder)
    assert "R1" in run("rules", project.folder).stdout


def test_a_damaged_database_is_named(project):
    (project.folder / "project.sqlite").write_bytes(b"rubbish" * 99)
    with pytest.raises(InputError, match=r"project\.sqlite: cannot be used"):
        ProjectFolder.open(project.folder)
