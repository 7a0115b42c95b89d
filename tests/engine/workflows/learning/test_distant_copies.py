"""Which clips are copied, where the copies go, and how they are cached."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.annotation import Annotation, Verdict
from earmark.engine.core.errors import Cancelled
from earmark.engine.evaluation import cross_validation
from earmark.engine.media.decoding.audio import AudioFile
from earmark.engine.sources import copies
from earmark.engine.workflows.evaluating import evaluate, held_out_scores
from earmark.engine.workflows.learning import learn, learn_rules, load_dataset, relearn_label
from earmark.engine.workflows.learning.distant_copies import copies_cache, with_copies
from earmark.engine.workflows.setup.create import create_project
from support.sounds import run_of, write
from support.tasks import Log

SHORT_CLIPS = choose_method(settings={"clip_s": 1})


@pytest.fixture
def mixed(tmp_path):
    """A project of three labelled files in three formats and one unlabelled file, of four clips each."""
    for seed, name in enumerate(["a.wav", "b.mp3", "c.ogg", "unlabelled.wav"]):
        write(tmp_path / "audio" / name, run_of(4, 0.3, 1, 0.2, 2000 + 900 * seed), seconds=4.2, seed=seed)
    (tmp_path / "labels.csv").write_text("file,labels\na.wav,A\nb.mp3,B\nc.ogg,C\n")
    return create_project(tmp_path / "p", tmp_path / "audio", tmp_path / "labels.csv", Log())


def copied(project, dataset, method=SHORT_CLIPS, log=None):
    """Return the bytes of each training clip's copies."""
    bags = with_copies(project, dataset, method, log or Log()).training_set(method.layout).bags
    return [[copy.features.tobytes() + copy.origins.tobytes() for copy in bag.copies] for bag in bags]


def entries(project):
    return sorted(path for path in copies_cache(project).rglob("*") if path.is_file())


def test_every_way_to_learn_has_each_clips_own_copy(project, analysis, method, monkeypatch):
    seen = []

    def spy(module, name):
        fit = getattr(module, name)

        def fit_and_tell(first, second, training, *arguments, **keywords):
            seen.append(training)
            return fit(first, second, training, *arguments, **keywords)

        monkeypatch.setattr(module, name, fit_and_tell)

    spy(learn_rules, "fit_rule_model")
    spy(learn_rules, "refit_label")
    spy(cross_validation, "fit_rule_model")
    learnt = relearn_label(project, learn(project, method, Log()), "Low", Log())
    evaluate(project, method, Log(), folds=2)
    held_out_scores(project, learnt.model, learnt.dataset, Log())
    assert len(seen) == 9
    pairs = {
        (bag.features.tobytes(), *(c.features.tobytes() for c in bag.copies)) for t in seen for bag in t.bags
    }
    assert len(pairs) == 24 and set(map(len, pairs)) == {2}
    assert len(learnt.store) == len(analysis.store) and not learnt.dataset.copies


def test_a_new_file_is_decoded_once_and_a_later_copy_is_the_same(mixed, monkeypatch):
    opened, open_file = [], AudioFile.__init__
    monkeypatch.setattr(
        AudioFile, "__init__", lambda file, track: opened.append(track) or open_file(file, track)
    )
    dataset = load_dataset(mixed, SHORT_CLIPS, Log(), to_learn=True)
    first = copied(mixed, dataset)
    assert len(opened) == 4 and list(map(len, first)) == [1] * 12 + [0] * 4
    for damaged in entries(mixed)[1::2]:
        damaged.write_bytes(damaged.read_bytes()[:-1])
    assert copied(mixed, dataset, replace(SHORT_CLIPS, seed=7)) == first and len(opened) > 4
    shutil.rmtree(copies_cache(mixed))
    two = copied(mixed, dataset, SHORT_CLIPS.changed({"copies": 2}))
    assert [each[:1] for each in two] == first and all(len(set(each)) == 2 for each in two[:12])


def test_cached_copies_need_no_audio_and_a_lost_file_costs_only_its_own(mixed, tmp_path):
    dataset, log = load_dataset(mixed, SHORT_CLIPS, Log()), Log()
    whole = copied(mixed, dataset)
    (tmp_path / "audio").rename(tmp_path / "away")
    assert copied(mixed, dataset, log=log) == whole and not log.warnings
    (tmp_path / "away").rename(tmp_path / "audio")
    shutil.rmtree(copies_cache(mixed))
    (tmp_path / "audio" / "a.wav").unlink()
    write(tmp_path / "audio" / "c.ogg", run_of(4, 0.3, 1, 0.2, 7000), seconds=4.2)
    assert copied(mixed, dataset, log=log) == [[]] * 4 + whole[4:8] + [[]] * 8
    assert [warning[:6] for warning in log.warnings] == ["a.wav:", "c.ogg:"] and "has changed" in log.text


def test_past_the_limit_clips_are_spread_evenly_and_the_judged_ones_stay(mixed, monkeypatch):
    dataset = load_dataset(mixed, SHORT_CLIPS, Log())
    copied(mixed, dataset)
    monkeypatch.setattr(copies, "MOST_COPIED_S", 6)
    chosen = copies.chosen_clips(dataset)
    assert sum(map(len, chosen)) == 6 and all(chosen[:3]) and not chosen[3]
    assert copies.chosen_clips(dataset.in_order(np.array([3, 2, 1, 0]))) == chosen[::-1]
    assert sum(map(len, copied(mixed, dataset))) == len(entries(mixed)) == 6

    left_out = min({0, 1, 2, 3} - set(chosen[0]))
    verdict = Annotation("A", left_out + 0.3, left_out + 0.5, 1800, 2200, verdict=Verdict.NO)
    judged = dataset.relisted([replace(dataset.recordings[0], annotations=(verdict,))])
    monkeypatch.setattr(copies, "MOST_COPIED_S", 0)
    assert copies.chosen_clips(judged) == [[left_out], [], [], []]


def test_plain_training_makes_none_and_copying_can_be_cancelled(mixed):
    plain = SHORT_CLIPS.changed(training="plain")
    dataset = load_dataset(mixed, plain, Log(), to_learn=True)
    assert not any(copied(mixed, dataset, plain))
    with pytest.raises(Cancelled):
        copied(mixed, dataset, log=Log(cancel_at="Making distant copies"))
    assert not entries(mixed)


def test_the_copies_of_features_that_no_model_uses_are_deleted(mixed):
    load_dataset(mixed, SHORT_CLIPS, Log(), to_learn=True)
    assert len(entries(mixed)) == 12
    learn(mixed, choose_method(), Log())
    assert len(entries(mixed)) == 3
