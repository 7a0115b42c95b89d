"""Finding a project's files again after they or the project have moved."""

import shutil
from pathlib import Path

from earmark.engine.core.box import Box
from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.editing.annotate import add_box
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.setup.create import create_project
from support.commands import run
from support.sounds import write
from support.tasks import Log

BOX = Box(0.2, 0.5, 1300, 1700)


def test_relinking_finds_moved_and_renamed_files_by_fingerprint(own_survey, learn_own_survey, tmp_path):
    project = learn_own_survey()
    add_box(project, 2, BOX, "Low")
    moved = (own_survey / "audio").rename(tmp_path / "drive")
    assert "R1" in run("rules", project.folder).stdout
    assert "relink it" in run("learn", project.folder, status=1).stderr
    write(tmp_path / "other" / "00.wav", seed=99)
    assert "1 file there only share" in run("relink", project.folder, tmp_path / "other", status=1).stderr
    (moved / "may").mkdir()
    (moved / "01.wav").rename(moved / "may" / "dawn.wav")
    (moved / "02.wav").unlink()
    write(moved / "03.wav", seed=98)
    result = run("relink", project.folder, moved)
    assert "Found 22 of 24 recordings, 1 of them under another name" in result.stdout
    assert "not found: 02.wav" in result.stderr and "may not fit: 03.wav" in result.stderr
    (renamed,) = project.recordings([2])
    assert (renamed.path, renamed.annotations[0].box) == ("may/dawn.wav", BOX)
    assert len(analyse(project, current_model(project), Log()).dataset.recordings) == 23
    project.undo()
    assert project.recordings([2])[0].path == "01.wav" and not project.source_folder().exists()


def test_feature_bags_can_be_relinked_too(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "b.csv").write_text("bag,label,x\n1,1,0.5\n2,0,0.7\n")
    run("new", tmp_path / "p", tmp_path / "old" / "b.csv")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert "Found 2 bags" in run("relink", tmp_path / "p", tmp_path / "new").stdout
    assert ProjectFolder.open(tmp_path / "p").source().place.exists()


def test_the_audio_is_found_after_moving_the_project_with_it_or_without(own_survey, tmp_path):
    create_project(own_survey / "p", own_survey / "audio", None, Log())
    alone = Path(shutil.copytree(own_survey / "p", tmp_path / "elsewhere" / "p"))
    assert ProjectFolder.open(alone).source_folder() == (own_survey / "audio").resolve()
    moved = own_survey.rename(tmp_path / "moved")
    assert ProjectFolder.open(moved / "p").source_folder() == (moved / "audio").resolve()
