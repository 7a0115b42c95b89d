"""Learning a project: its rules, bad files, the cache and cancelling."""

import os
import shutil

import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import Cancelled, InputError
from earmark.engine.findings.highlights import clip_to_show
from earmark.engine.media.folders import fingerprint
from earmark.engine.project.models import current_model
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.evaluating.held_out import held_out_scores
from earmark.engine.workflows.evaluating.outcomes import rule_outcomes
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.learning.learn_rules import is_outdated, learn
from earmark.engine.workflows.setup.create import create_project
from support.scores import fresh_scores
from support.sounds import PITCHES, write
from support.tasks import Log


def create(survey, log=None):
    return create_project(survey / "p.earmark", survey / "audio", survey / "labels.csv", log or Log())


def test_as_published_each_tone_gets_one_rule_over_the_concept_at_its_pitch(published_analysis):
    analysis, concept = published_analysis, {}
    for label, hz in PITCHES.items():
        ((condition,),) = (rule.conditions for rule in analysis.model.rules.for_label(label))
        members = analysis.findings.members[condition.concept]
        assert len(members) == 12 and ((members.boxes[:, 2] < hz) & (hz < members.boxes[:, 3])).all()
        assert list(members.matches) == sorted(members.matches, reverse=True)
        concept[label] = condition.concept
    (rule,) = analysis.model.rules.for_label("Alone")
    assert rule.text == f"{concept['High']} is present, and {concept['Low']} is absent"


def test_each_tone_gets_one_rule_over_the_call_type_at_its_pitch(analysis):
    members = {}
    for label, hz in PITCHES.items():
        ((condition,),) = (rule.conditions for rule in analysis.model.rules.for_label(label))
        found = members[label] = analysis.findings.members[condition.concept]
        assert len(found) == 12 and ((found.boxes[:, 2] < hz) & (hz < found.boxes[:, 3])).all()
        assert list(found.matches) == sorted(found.matches, reverse=True)
    (rule,) = analysis.model.rules.for_label("Alone")
    assert [(c.present, set(analysis.findings.members[c.concept].numbers)) for c in rule.conditions] == [
        (True, set(members["High"].numbers)),
        (False, set(members["Low"].numbers)),
    ]


def test_unreadable_and_unlisted_files_are_reported_and_neither_trained_on_nor_scored(own_survey, method):
    (own_survey / "audio" / "01.wav").write_bytes(b"rubbish")
    write(own_survey / "audio" / "unlisted.wav", [(0.2, 0.5, PITCHES["Low"])])
    with (own_survey / "labels.csv").open("a") as table:
        table.write("gone.wav,Owl\n")
    log = Log()
    project = create(own_survey, log)
    assert (
        "01.wav: skipped" in log.text
        and "gone.wav (row 26)" in log.text
        and "unchecked: unlisted.wav" in log.text
    )
    (own_survey / "audio" / "03.wav").unlink()
    log = Log()
    analysis = learn(project, method, log)
    assert "03.wav: skipped" in log.text
    assert (analysis.model.recordings, analysis.model.examples["Low"]) == (22, 10)
    (rule,) = analysis.model.rules.for_label("Low")
    assert sorted(rule_outcomes(analysis.findings, analysis.dataset, rule).values()) == ["Hit"] * 10 + [
        "Unchecked"
    ]
    evaluation = evaluate(project, method, Log())
    assert evaluation.recordings == 22
    assert evaluation.methods["rules"]["macro_f1"] > 0.98  # This allows one miss.


def test_a_long_recording_is_one_example_and_shows_the_clip_that_fired(own_survey, method):
    write(own_survey / "audio" / "01.wav", [(23, 23.3, PITCHES["Low"])], seconds=40)
    analysis = learn(create(own_survey), method, Log())
    (rule,) = analysis.model.rules.for_label("Low")
    assert (rule.support, clip_to_show(analysis.findings, analysis.dataset.recordings[1].id, rule)) == (12, 2)


def test_the_cache_is_used_until_the_file_the_settings_or_the_cache_change(own_survey, method, monkeypatch):
    extractor = type(method.extractor())
    project, read, extract = create(own_survey), [], extractor.extract
    rules = learn(project, method, Log()).model.rules
    monkeypatch.setattr(
        extractor, "extract", lambda self, path, *rest: read.append(path) or extract(self, path, *rest)
    )
    assert learn(project, method, Log()).model.rules == rules and read == []
    cached = next(project.cache_folder.glob("instances/*/*"))
    cached.write_bytes(cached.read_bytes()[:-4] + b"oops")
    assert learn(project, method, Log()).model.rules == rules and len(read) == 1
    write(own_survey / "audio" / "00.wav", seed=99)
    learn(project, method, Log())
    assert [path.name for path in read[1:]] == ["00.wav"]
    learn(project, choose_method(settings={"threshold_db": 9}), Log())
    assert len(read) == 2 + 24


@pytest.mark.parametrize(
    "stage", ["Finding sounds", "Grouping sounds into concepts", "Learning rules", "Matching concepts"]
)
def test_cancelling_the_published_method_at_any_stage_keeps_the_previous_model(
    project, analysis, published, stage
):
    before = project.current_model()
    with pytest.raises(Cancelled):
        learn(project, published, Log(cancel_at=stage))
    assert project.current_model() == before and current_model(project).concepts == analysis.model.concepts


def test_a_missing_audio_folder_is_named_and_nothing_is_forgotten(own_survey, method):
    project = create(own_survey)
    before = project.recordings()
    shutil.rmtree(own_survey / "audio")
    with pytest.raises(InputError, match="audio folder is missing"):
        learn(project, method, Log())
    assert project.recordings() == before


def test_new_labels_outdate_the_model_and_its_fresh_scores(project, analysis, tmp_path):
    assert (
        held_out_scores(project, analysis.model, analysis.dataset, Log()).labels
        == fresh_scores(project, analysis).labels
    )
    assert not is_outdated(project, analysis.dataset)
    (tmp_path / "more.csv").write_text("file,labels\n01.wav,middle\n")
    log = Log()
    assert "Labelled 1 recording" in import_files(project, [tmp_path / "more.csv"], log)
    assert project.recordings()[1].labels == ("Middle",) and "lost a label" in log.text
    now = analyse(project, analysis.model, Log())
    assert is_outdated(project, now.dataset) and fresh_scores(project, now) is None


def test_files_that_differ_only_where_the_fingerprint_does_not_look_are_kept_apart(own_survey, method):
    for name, hz in (("01.wav", 1500), ("02.wav", 4000)):
        path = write(own_survey / "audio" / name, [(2, 2.3, hz)], seconds=8)
        os.utime(path, (0, 0))
    assert fingerprint(path) == fingerprint(path.with_name("01.wav"))
    project = create(own_survey)
    learn(project, method, Log())
    dataset = learn(project, method, Log()).dataset
    assert dataset.bags[1].box(0).high_hz < dataset.bags[2].box(0).low_hz
    assert len(set(dataset.identities())) == 24


def test_ultrasound_is_warned_of_until_the_band_takes_it_in(own_survey, method):
    write(own_survey / "audio" / "00.wav", [(0.5, 0.8, 45_000)], rate=250_000)
    project, narrow, wide = create(own_survey), Log(), Log()
    assert len(learn(project, method, narrow).dataset.bags[0].boxes) == 0
    box = learn(project, choose_method(settings={"high_hz": 100_000}), wide).dataset.bags[0].box(0)
    assert box.low_hz < 45_000 < box.high_hz
    assert "1 recording may hold ultrasound" in narrow.text and "ultrasound" not in wide.text
