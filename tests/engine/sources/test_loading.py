"""Finding instances: one bad file costs only itself, and the cache keeps only what can be used."""

import os

import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import Cancelled
from earmark.engine.core.recording import ReadStatus
from earmark.engine.sources.audio import AudioSource
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.setup.create import create_project
from support.tasks import Log


@pytest.fixture
def own_project(own_survey):
    return create_project(own_survey / "p", own_survey / "audio", own_survey / "labels.csv", Log())


def break_one_file(monkeypatch, owner, name, error):
    real = getattr(owner, name)

    def broken(self, file, *rest):
        if str(file).endswith("03.wav"):
            raise error
        return real(self, file, *rest)

    monkeypatch.setattr(owner, name, broken)


def entries(project):
    return {path.relative_to(project.cache_folder) for path in project.cache_folder.glob("instances/*/*")}


def recipes(project):
    return sorted(path.name.partition("-")[0] for path in project.cache_folder.glob("instances/*"))


def test_an_unforeseen_error_names_its_recording_and_the_rest_are_learnt(own_project, monkeypatch):
    method, log = choose_method(), Log()
    break_one_file(monkeypatch, type(method.extractor()), "extract", ValueError("cannot reshape"))
    analysis = learn(own_project, method, log)
    assert len(analysis.dataset.recordings) == 23 and analysis.model.rules
    assert "03.wav: skipped: could not be analysed (ValueError: cannot reshape)" in log.warnings
    failed = [r.path for r in own_project.recordings() if r.info.status is ReadStatus.FAILED]
    assert failed == ["03.wav"]

    monkeypatch.undo()
    assert len(learn(own_project, method, Log()).dataset.recordings) == 24


def test_an_unforeseen_error_in_a_header_does_not_stop_a_new_project(own_survey, monkeypatch):
    break_one_file(monkeypatch, AudioSource, "read_header", IndexError("odd chunk"))
    log = Log()
    project = create_project(own_survey / "p", own_survey / "audio", own_survey / "labels.csv", log)
    assert "03.wav: skipped: could not be analysed (IndexError: odd chunk)" in log.warnings
    assert len(project.recordings()) == 24


def test_cancelling_is_not_taken_for_a_bad_file(own_project, monkeypatch):
    method = choose_method()
    break_one_file(monkeypatch, type(method.extractor()), "extract", Cancelled())
    with pytest.raises(Cancelled):
        load_dataset(own_project, method, Log())


def test_the_entry_of_a_changed_file_gives_way_and_that_of_a_missing_one_stays(own_project, own_survey):
    load_dataset(own_project, choose_method(), Log())
    before = entries(own_project)
    folder = own_project.cache_folder / next(iter(before)).parent
    (folder / "999-0-0").write_bytes(b"of no recording")
    (folder / ".left.part").write_bytes(b"half written")
    os.utime(folder / ".left.part", (0, 0))
    os.utime(own_survey / "audio" / "03.wav", (1, 1))
    (own_survey / "audio" / "05.wav").unlink()

    load_dataset(own_project, choose_method(), Log())
    after = entries(own_project)
    assert len(after) == 24 and len(after - before) == 1


def test_learning_drops_the_recipes_that_no_model_uses(own_project):
    learn(own_project, choose_method("shape"), Log())
    load_dataset(own_project, choose_method(settings={"threshold_db": 9}), Log())
    assert recipes(own_project) == ["pattern", "shape"]
    tried = entries(own_project)

    learn(own_project, choose_method(), Log())
    assert recipes(own_project) == ["pattern", "shape"]
    assert {path.parent.name[:5] for path in tried & entries(own_project)} == {"shape"}
