"""Creating a project, and reloading its recordings."""

import json

import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import Cancelled, InputError
from earmark.engine.project.models import current_model
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.setup.create import create_project, reload_recordings
from support.commands import run
from support.sounds import write
from support.tasks import Log


def create(survey, log=None):
    return create_project(survey / "p.earmark", survey / "audio", survey / "labels.csv", log or Log())


def test_a_project_appears_whole_or_not_at_all_and_never_overwrites(own_survey):
    before = sorted(own_survey.iterdir())
    with pytest.raises(Cancelled):
        create(own_survey, Log(cancel_at="Checking recordings"))
    assert sorted(own_survey.iterdir()) == before
    create(own_survey)
    with pytest.raises(InputError, match="already exists"):
        create(own_survey)


def test_subfolders_give_labels(tmp_path):
    for name in ("Wren/a.wav", "Robin/2024/a.wav", "loose.wav"):
        write(tmp_path / "audio" / name)
    project = create_project(tmp_path / "p", tmp_path / "audio", None, Log())
    assert [recording.labels for recording in project.recordings()] == [("Robin",), ("Wren",), None]
    with pytest.raises(InputError, match="no sound was found"):
        learn(project, choose_method(), Log())


def test_a_changed_file_is_reported_until_it_is_reloaded(own_survey, learn_own_survey):
    project = learn_own_survey()
    write(own_survey / "audio" / "05.wav", seed=99)
    for _ in range(2):
        analyse(project, current_model(project), log := Log())
        assert "1 file changed since being added" in log.text and "05.wav" in log.text
    assert json.loads(run("intake", project.folder, "--json").stdout)["changed"] == ["05.wav"]
    reload_recordings(project, Log())
    analyse(project, current_model(project), log := Log())
    assert not log.warnings
