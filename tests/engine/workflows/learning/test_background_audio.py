"""Background audio: how it is sampled, cached and kept apart from the labelled recordings."""

import shutil

import numpy as np
import pytest
import soundfile

from earmark.engine.core.errors import Cancelled, InputError
from earmark.engine.evaluation import cross_validation
from earmark.engine.instances.extractor import Extractor
from earmark.engine.project import settings
from earmark.engine.workflows.evaluating import evaluate, held_out_scores
from earmark.engine.workflows.learning import describe_background, learn, learn_rules, relearn_label
from earmark.engine.workflows.learning.background_audio import background_cache, with_background
from support.commands import run
from support.scores import fresh_scores
from support.sounds import recording, write
from support.tasks import Log


@pytest.fixture
def folder(tmp_path):
    """Six files of 2 s, in two subfolders, each with a tone that is nobody's."""
    for number in range(6):
        write(tmp_path / "woods" / f"{number % 2}" / f"{number}.wav", [(0.5, 0.9, 2500)], seed=100 + number)
    return tmp_path / "woods"


@pytest.fixture
def with_woods(method, folder):
    """The default method, with `folder` as its background."""
    return method.changed({"background": str(folder)})


def sampled(project, analysis, method, log=None):
    return with_background(project, analysis.dataset, method, log or Log()).background


def spy_on_training(monkeypatch, module, name):
    """Return a list that gains the training set of each call to a fitting function."""
    seen, fit = [], getattr(module, name)

    def spy(first, second, training, *arguments, **keywords):
        seen.append(training)
        return fit(first, second, training, *arguments, **keywords)

    monkeypatch.setattr(module, name, spy)
    return seen


def test_learning_and_relearning_take_the_background_but_never_show_it(project, with_woods, monkeypatch):
    whole = spy_on_training(monkeypatch, learn_rules, "fit_rule_model")
    single = spy_on_training(monkeypatch, learn_rules, "refit_label")
    analysis = relearn_label(project, learn(project, with_woods, Log()), "Low", Log())
    assert [len(training.background) for training in whole + single] == [6, 6]
    assert all(len(clip) for clip in whole[0].background)
    assert len(analysis.store.paths) == len(project.recordings()) == 24


def test_every_clip_knows_the_band_that_its_file_holds(project, analysis, with_woods, folder):
    write(folder / "telephone.wav", [(0.5, 0.9, 2500)], rate=8000)
    training = with_background(project, analysis.dataset, with_woods, Log()).training_set(with_woods.layout)
    rates = [recording.info.sample_rate for recording in analysis.dataset.recordings]
    assert [2 * bag.top_hz for bag in training.bags] == rates and len(set(rates)) == 3
    assert sorted(clip.top_hz for clip in training.background) == [4000, *[11_025] * 6]
    thinned = training.without([np.ones(len(bag), bool) for bag in training.bags])
    assert [2 * bag.top_hz for bag in thinned.bags] == rates


def test_each_fold_learns_from_the_background_that_it_does_not_hold_out(project, with_woods, monkeypatch):
    seen = spy_on_training(monkeypatch, cross_validation, "fit_rule_model")
    evaluate(project, with_woods, Log(), folds=3)
    clips = [id(clip) for training in seen for clip in training.background]
    assert len(clips) == 12 and {clips.count(clip) for clip in clips} == {2}


def test_a_long_season_is_sampled_evenly_and_the_rest_is_not_decoded(
    project, analysis, with_woods, folder, monkeypatch
):
    shutil.rmtree(folder)
    for number in range(4):
        write(folder / f"{number}.wav", seconds=100, rate=8000, seed=number)
    monkeypatch.setattr("earmark.engine.sources.background.SAMPLE_S", 120)
    moments, extract = [], Extractor.extract_around
    monkeypatch.setattr(
        Extractor, "extract_around", lambda self, track, at: moments.extend(at) or extract(self, track, at)
    )
    background = sampled(project, analysis, with_woods)
    assert background.lengths_s.tolist() == [10] * 12 and len(moments) == 12
    assert set(np.bincount(background.files).tolist()) <= {2, 3, 4}
    assert "a sample of 2 min, spread evenly over about 7 min in 4 files" in describe_background(
        project, with_woods
    )
    assert sampled(project, analysis, with_woods).digest == background.digest and len(moments) == 12


def test_only_some_of_very_many_files_are_opened(project, analysis, with_woods, monkeypatch):
    monkeypatch.setattr("earmark.engine.sources.background.MOST_FILES", 3)
    assert len(sampled(project, analysis, with_woods)) == 3
    assert "about 12 s in 6 files" in describe_background(project, with_woods)


def test_unreadable_files_are_named_and_labelled_ones_left_out(project, analysis, with_woods, folder, survey):
    (folder / "broken.wav").write_bytes(b"not audio")
    shutil.copy(survey / "audio" / "03.wav", folder / "renamed.wav")
    log = Log()
    assert len(sampled(project, analysis, with_woods, log)) == 6
    assert log.warnings == [
        f"{folder / 'broken.wav'}: skipped: is damaged, or is not audio in a known format"
    ]
    assert "leaving out 1 labelled recording" in describe_background(project, with_woods)


def test_the_project_s_channel_is_used_where_a_file_has_it(project, analysis, with_woods, folder):
    shutil.rmtree(folder)
    folder.mkdir()
    tone, quiet = recording([(0.5, 0.9, 2500)]), np.zeros(44_100)
    soundfile.write(folder / "a.wav", np.column_stack([tone, tone, quiet]), 22_050)
    soundfile.write(folder / "b.wav", np.column_stack([tone, tone]), 22_050)
    project.set_setting(settings.CHANNEL, 3)
    assert [bool(len(clip)) for clip in sampled(project, analysis, with_woods).clips] == [False, True]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "is missing"), ("empty", "no audio files"), ("broken", "a.wav"), ("labelled", "besides")],
)
def test_a_useless_folder_is_refused_with_the_way_on(project, with_woods, folder, survey, fault, cause):
    shutil.rmtree(folder)
    if fault != "missing":
        folder.mkdir()
    if fault == "broken":
        (folder / "a.wav").write_bytes(b"")
    if fault == "labelled":
        shutil.copy(survey / "audio" / "03.wav", folder)
    with pytest.raises(InputError, match=f"woods: .*{cause}.*leave out --background"):
        learn(project, with_woods, Log())
    assert len(project.models()) == 1


def test_cancelling_changes_nothing(project, with_woods):
    with pytest.raises(Cancelled):
        learn(project, with_woods, Log(cancel_at="Finding sounds in the background audio"))
    assert len(project.models()) == 1


def test_the_rules_and_their_scores_outlive_the_folder(project, folder, survey, tmp_path):
    assert "12 s from 6 files" in run("learn", project.folder, "--background", folder).stdout
    run("report", project.folder, "--out", tmp_path / "first.html")
    shutil.rmtree(folder)
    run("threshold", project.folder, "Low", "0.6")
    run("scan", project.folder, survey / "audio" / "01.wav", "--out", tmp_path / "scan")
    run("report", project.folder, "--out", tmp_path / "second.html")
    assert "Low" in (tmp_path / "scan" / "detections.csv").read_text("utf-8")


def test_scores_go_stale_when_the_background_changes(project, with_woods, folder):
    analysis = learn(project, with_woods, Log())
    held_out_scores(project, analysis.model, analysis.dataset, Log())
    assert fresh_scores(project, learn(project, with_woods, Log()))
    write(folder / "new.wav", seed=200)
    assert fresh_scores(project, learn(project, with_woods, Log())) is None


def test_the_cache_keeps_only_the_clips_in_use(project, analysis, with_woods, folder):
    sampled(project, analysis, with_woods)
    shutil.rmtree(folder / "0")
    sampled(project, analysis, with_woods)
    assert len(list(background_cache(project).glob("instances/*/*"))) == 3
    learn(project, with_woods.changed({"background": ""}), Log())
    assert not list(background_cache(project).glob("instances/*"))
