"""What the default method learns from audio: counts, orders, thresholds and single labels again."""

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import Cancelled
from earmark.engine.evaluation.curves import precision_recall
from earmark.engine.project.models import current_model
from earmark.engine.workflows.editing.rule_edits import set_threshold
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.evaluating.held_out import held_out_scores
from earmark.engine.workflows.evaluating.outcomes import rule_outcomes
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.learning.learn_rules import learn, relearn_label
from earmark.engine.workflows.season.scanning.run import scan
from earmark.engine.workflows.setup.create import create_project
from support.scores import fresh_scores
from support.sounds import run_of, write
from support.tasks import Log, read_csv

DEFAULT = choose_method()


def planted(folder, notes_of, count=60):
    """``notes_of(random, present)`` gives one recording's notes. Every other recording has the label."""
    random, rows = np.random.default_rng(0), ["file,labels"]
    for number in range(count):
        write(folder / "audio" / f"{number}.wav", notes_of(random, number % 2), 8, 16_000, number)
        rows.append(f"{number}.wav,{'Wren' * (number % 2)}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return create_project(folder / "p", folder / "audio", folder / "labels.csv", Log())


def f1(project, **settings):
    return evaluate(project, choose_method(settings=settings), Log()).methods["rules"]["macro_f1"]


def test_a_count_is_learnt_from_audio(tmp_path):
    def notes(random, present):
        starts = random.permutation(np.arange(0.3, 7, 1.4))[
            : random.choice([3, 3, 4] if present else [1, 2, 2])
        ]
        return [(start, start + 0.15, 3000, 3800) for start in starts + random.uniform(0, 0.3, len(starts))]

    project = planted(tmp_path, notes)
    (rule,) = learn(project, DEFAULT, Log()).model.rules
    assert rule.text.startswith("at least 3 of C")
    assert f1(project) > 0.95 > f1(project, counts="off")


def test_a_count_of_songs_is_learnt_where_the_notes_are_as_many(tmp_path):
    def notes(random, present):
        first = random.uniform(0.3, 1)
        later = first + (random.uniform(3, 5) if present else 0.9)
        return [note for start in (first, later) for note in run_of(3, start, 0.3, 0.12, 3000, 3800)]

    project = planted(tmp_path, notes)
    model = learn(project, DEFAULT, Log()).model
    (rule,) = current_model(project).rules
    assert rule.text.startswith("at least 2 songs of C") and (rule.support, rule.precision) == (30, 1)
    scan(model, tmp_path / "audio", tmp_path / "out", Log())
    found = [(row["file"], row["song"]) for row in read_csv(tmp_path / "out" / "detections.csv")]
    assert set(found) == {(f"{number}.wav", song) for number in range(1, 60, 2) for song in "12"}


def test_an_order_is_learnt_from_audio_and_both_sounds_are_its_evidence(tmp_path):
    def notes(random, present):
        first = random.uniform(2, 5)
        second = first + random.uniform(0.5, 0.65) * (1 if present else random.choice([-1, 3]))
        return [(first, first + 0.2, 1200), (second, second + 0.2, 7000)]

    project = planted(tmp_path, notes)
    model = learn(project, DEFAULT, Log()).model
    (rule,) = model.rules
    assert "whistle, 1.2" in model.wording(rule).partition(", then ")[0] and "within 0.5 s" in rule.text
    assert f1(project) > 0.95 > f1(project, order="off")
    scan(model, tmp_path / "audio" / "1.wav", tmp_path / "out", Log())
    assert tuple(row["concept"] for row in read_csv(tmp_path / "out" / "detections.csv")) == rule.concepts


def test_an_order_of_songs_is_learnt_where_the_same_notes_follow_each_other(tmp_path):
    def notes(random, present):
        first = random.uniform(0.5, 1.5)
        # Without the label the two songs start together, so high notes still follow low ones.
        second = first + (random.uniform(1.25, 1.4) if present else random.uniform(0.12, 0.18))
        return run_of(4, first, 0.3, 0.12, 1200, 1500) + run_of(4, second, 0.3, 0.12, 7000, 6000)

    project = planted(tmp_path, notes)
    model = learn(project, DEFAULT, Log()).model
    (rule,) = current_model(project).rules
    assert rule.text.startswith("a song of {}, then a song of {} within 0.5 s".format(*rule.concepts))
    assert (rule.support, rule.precision) == (30, 1)
    scan(model, tmp_path / "audio", tmp_path / "out", Log())
    found = {(row["file"], row["concept"]) for row in read_csv(tmp_path / "out" / "detections.csv")}
    assert found == {(f"{number}.wav", concept) for number in range(1, 60, 2) for concept in rule.concepts}


def test_the_tones_get_plain_rules_and_strangers_fire_none(analysis, tmp_path):
    assert [(r.label, len(r.conditions), r.precision) for r in analysis.model.rules] == [
        ("Alone", 2, 1), ("High", 1, 1), ("Low", 1, 1), ("Middle", 1, 1)
    ]  # fmt: skip
    concept = analysis.model.concepts[analysis.model.rules[2].concepts[0]]
    assert concept.description.startswith("level whistle, 1.5")
    write(tmp_path / "new" / "a.wav", [(0.2, 0.5, 10_500), (0.8, 0.85, 3000, 5000), (1.3, 1.6, 300)])
    assert scan(analysis.model, tmp_path / "new", tmp_path / "out", Log()).detections == 0


def test_a_threshold_moves_in_print_in_the_scores_and_into_the_next_model(project, analysis):
    before = held_out_scores(project, analysis.model, analysis.dataset, Log())
    curve = precision_recall(before.held_out, "Alone")
    for threshold in (0.05, 0.3, 0.95):
        moved = set_threshold(project, analysis, "Alone", threshold, Log())
        (rule,) = current_model(project).rules.for_label("Alone")
        assert f"present above {threshold:.2f}, and C" in rule.text and rule.text.endswith("is absent")
        assert list(rule_outcomes(moved.findings, moved.dataset, rule).values()).count("Hit") == rule.support
        scores, at = fresh_scores(project, moved).labels, curve.thresholds.tolist().index(threshold)
        assert (scores["Alone"].hits, scores["Alone"].false_alarms) == (
            curve.hits[at],
            curve.false_alarms[at],
        )
        assert scores["Low"] == before.labels["Low"]
    assert rule.support < 6 and curve.false_alarms[0] > 0 and (np.diff(curve.hits) <= 0).all()
    again = learn(project, DEFAULT, Log())
    assert again.model.thresholds == {"Alone": 0.95} and fresh_scores(project, again).labels == scores
    assert learn(project, choose_method(concepts="kmeans"), Log()).model.thresholds == {}


@pytest.mark.parametrize("chosen", [DEFAULT, choose_method("shape", "kmeans", settings={"k": 4})])
def test_relearning_one_label_leaves_the_others_exactly_as_they_were(project, chosen):
    before = learn(project, chosen, Log())
    project.set_labels({r.path: (*r.labels, "Sweep") for r in project.recordings() if not r.labels})
    now = analyse(project, before.model, Log())
    for label in ("Low", "Sweep"):
        now = relearn_label(project, now, label, Log())
    model, bags = current_model(project), now.dataset.clips()[0]
    assert all(
        model.rules.for_label(label) == before.model.rules.for_label(label) for label in ("Alone", "High")
    )
    old, new = (its.classifier.scores(bags, Log()) for its in (before.model, model))
    assert np.allclose(old[:, :2], new[:, :2], atol=1e-4) and np.array_equal(
        new > 0.5, now.dataset.truth() > 0
    )
    assert model.rules.for_label("Sweep")[0].id not in {rule.id for rule in before.model.rules}
    assert model.examples["Sweep"] == 3


@pytest.mark.parametrize(
    "stage",
    ["Learning which differences matter", "Choosing call types", "Learning rules", "Matching concepts"],
)
def test_cancelling_keeps_the_previous_model(project, stage):
    before = project.current_model()
    with pytest.raises(Cancelled):
        learn(project, DEFAULT, Log(cancel_at=stage))
    assert project.current_model() == before


def test_a_few_long_recordings_of_one_bird_each_are_enough(tmp_path):
    random = np.random.default_rng(0)
    songs = {"Rising": (3000, 5000), "Falling": (5000, 3000)}

    def record(path, hz, seed):
        shift = random.uniform(0.95, 1.05)
        notes = [(t, t + random.uniform(0.17, 0.23), *np.multiply(hz, shift)) for t in np.arange(1, 29, 2.3)]
        write(path, notes, 30, seed=seed)

    for name, hz in songs.items():
        for number in range(2):
            record(tmp_path / "audio" / name / f"{number}.mp3", hz, number)
        record(tmp_path / "new" / f"{name}.mp3", hz, 9)
    log = Log()
    model = learn(create_project(tmp_path / "p", tmp_path / "audio", None, Log()), DEFAULT, log).model
    assert "too few examples" in log.text and "Rising (2)" in log.text
    scan(model, tmp_path / "new", tmp_path / "out", Log())
    found = [(row["file"], row["label"]) for row in read_csv(tmp_path / "out" / "detections.csv")]
    assert set(found) == {(f"{name}.mp3", name) for name in songs} and len(found) >= 22
