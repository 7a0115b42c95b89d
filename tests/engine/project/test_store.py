import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.project import schema
from earmark.engine.project.store import Project
from earmark.engine.workflows.analysis import analyse
from earmark.engine.workflows.create import create_project
from earmark.engine.workflows.models import current_model
from support.tasks import Log

SAVED = Path(__file__).parent / "saved"


def pragma(project, name):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as database:
        return database.execute(f"PRAGMA {name}").fetchone()[0]


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_project_saved_in_each_format_opens_whole_and_finds_the_same_birds(version, own_survey):
    """The folders under saved/ are the tone survey as each format stored it. They are never regenerated."""
    folder = Path(shutil.copytree(SAVED / f"format-{version}", own_survey / "tones.earmark"))
    with closing(sqlite3.connect(folder / "project.sqlite")) as database:
        database.executescript((folder / "project.sql").read_text())
    project = Project.open(folder)
    assert project.recordings()[5].labels == ("High", "Low") and project.recordings()[0].labels == ()
    analysis = analyse(project, current_model(project), Log())
    assert len(analysis.model.rules) == 4
    for rule in analysis.model.rules:
        assert list(analysis.outcomes(rule).values()) == ["Hit"] * rule.support
    # Far from its centre a sound would still be a member, so check that the features have not drifted.
    assert all(members.match[0] > 0.8 for members in analysis.findings.members.values())


def test_an_older_project_is_backed_up_and_migrated(project, monkeypatch):
    before, version = project.recordings(), len(schema.MIGRATIONS)
    monkeypatch.setattr(
        schema, "MIGRATIONS", (*schema.MIGRATIONS, "ALTER TABLE labels ADD COLUMN family TEXT;")
    )
    assert Project.open(project.folder).recordings() == before
    assert (pragma(project, "user_version"), pragma(project, "journal_mode")) == (version + 1, "delete")
    assert (project.folder / f"project.format-{version}.sqlite").exists()
    monkeypatch.undo()
    with pytest.raises(InputError, match="newer Earmark"):
        Project.open(project.folder)


def test_a_failed_migration_changes_nothing(project, monkeypatch):
    before = project.recordings()
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "DELETE FROM source_labels; NONSENSE;"))
    with pytest.raises(InputError):
        Project.open(project.folder)
    assert project.recordings() == before


def test_a_damaged_database_is_named(project):
    (project.folder / "project.sqlite").write_bytes(b"rubbish" * 99)
    with pytest.raises(InputError, match=r"project\.sqlite: cannot be used"):
        Project.open(project.folder)


def test_the_audio_is_found_after_moving_the_project_with_it_or_without(own_survey, tmp_path):
    create_project(own_survey / "p", own_survey / "audio", None, Log())
    alone = Path(shutil.copytree(own_survey / "p", tmp_path / "elsewhere" / "p"))
    assert Project.open(alone).audio_folder() == (own_survey / "audio").resolve()
    moved = own_survey.rename(tmp_path / "moved")
    assert Project.open(moved / "p").audio_folder() == (moved / "audio").resolve()
