"""Edits to concepts and rules, and what becomes of them when the project is learnt again."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from earmark.engine.catalogue import choose_method
from earmark.engine.core.box import Box
from earmark.engine.core.errors import DataError, InputError
from earmark.engine.core.rule import Condition
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.formats.models.rule_listing import rules_as_json
from earmark.engine.project.models import current_model, restore_model
from earmark.engine.workflows.editing import concept_edits as concepts
from earmark.engine.workflows.editing import rule_edits as rules
from earmark.engine.workflows.editing.annotate import set_complete, set_state
from earmark.engine.workflows.evaluating.model_comparison import compare_models
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse_current
from earmark.engine.workflows.learning.cluster_sounds import cluster
from earmark.engine.workflows.learning.learn_rules import learn, relearn_label
from earmark.engine.workflows.learning.model_import import import_model
from earmark.engine.workflows.review.similar_sounds import find_similar
from earmark.engine.workflows.season.scanning.run import scan
from earmark.engine.workflows.setup.create import create_project
from support.sounds import recording, write
from support.tasks import Log, read_csv

DEFAULT, PUBLISHED = choose_method(), choose_method("shape", "kmeans", "prism", {"k": 4})
LOW, MIDDLE, HIGH = ([n for n in range(24) if n >> bit & 1] for bit in range(3))


class Bench:
    """A project and its analysis, which each edit replaces."""

    def __init__(self, project, analysis):
        self.project, self.analysis = project, analysis

    def do(self, edit, *arguments):
        self.analysis = edit(self.project, self.analysis, *arguments, Log())

    def learn(self, method=None, **changes):
        self.analysis = learn(self.project, replace(method or self.model.method, **changes), Log())

    @property
    def model(self):
        return self.analysis.model

    def rule(self, label):
        (rule,) = self.model.rules.for_label(label)
        return rule

    def concept(self, label):
        return self.rule(label).required[0]

    def found(self, concept):
        return sorted(self.analysis.findings.members[concept].rows.tolist())

    def predicted(self, label):
        return self.analysis.findings.predicted(label).tolist()


@pytest.fixture(params=["project", "published_project"], ids=["default", "published"])
def bench(request):
    """The learnt survey, once for each method: their concepts have different shapes to edit."""
    project = request.getfixturevalue(request.param)
    return Bench(project, analyse_current(project, Log()))


def test_an_edited_rule_is_marked_measured_and_used_by_a_scan(bench, survey, tmp_path):
    before, rule = bench.analysis, bench.rule("Low")
    bench.do(rules.set_conditions, rule.id, [Condition(bench.concept("Middle"), False), *rule.conditions])
    (change,) = compare_models(before.findings, bench.analysis.findings, bench.analysis.dataset)
    assert (change.label, change.gained, len(change.lost)) == ("Low", (), 6)
    assert change.figures() == "precision 1.00 → 1.00, recall 1.00 → 0.50"
    edited = current_model(bench.project).rules.get(rule.id)
    assert (edited.support, edited.marks, edited.conditions[0]) == (
        6,
        ("edited", "pinned"),
        rule.conditions[0],
    )
    assert bench.model.altered == {"Low": "edited"}

    bench.do(rules.switch_rule, bench.rule("High").id, False)
    scan(current_model(bench.project), survey / "audio", tmp_path / "out", Log())
    present = [
        (r["label"], int(r["file"][:2]))
        for r in read_csv(tmp_path / "out" / "scores.csv")
        if r["present"] == "1"
    ]
    assert [n for label, n in present if label == "Low"] == sorted(set(LOW) - set(MIDDLE))
    assert "High" not in dict(present) and rules_as_json(bench.model)["labels"]["High"] == []
    with pytest.raises(DataError, match="at least one condition"):
        bench.do(rules.set_conditions, rule.id, [])


@pytest.mark.parametrize("again", ["all", "one"])
def test_learning_does_not_bring_back_what_a_person_took_away(bench, again):
    low = bench.rule("Low")
    bench.do(rules.set_conditions, low.id, [*low.conditions, Condition(bench.concept("Middle"), False)])
    bench.do(rules.switch_rule, bench.rule("High").id, False)
    before = bench.analysis
    if again == "all":
        bench.learn(seed=5)
    else:
        for label in ("Low", "High"):
            bench.do(relearn_label, label)
    for label in ("Low", "High"):
        assert bench.rule(label) == before.model.rules.for_label(label)[0]
        assert bench.predicted(label) == before.findings.predicted(label).tolist()
    assert bench.predicted("Middle") == MIDDLE and set(bench.model.altered) == {"Low", "High"}

    bench.do(rules.pin_rule, low.id, False)
    bench.learn()
    assert bench.predicted("Low") == LOW and set(bench.model.altered) == {"High"}


def test_a_pinned_concept_matches_exactly_as_before_in_a_new_space(bench, tmp_path):
    concept = bench.concept("Middle")
    bench.do(concepts.pin_concept, concept, True)
    before = bench.analysis.findings.matches[concept]
    set_complete(bench.project, [1, 9], False)  # Other training data, and so another scaling.
    bench.learn(seed=3)
    assert (
        len(bench.model.bank.detectors) == 2
        and bench.concept("Middle") == concept
        and not bench.model.altered
    )
    pack_model(bench.model, tmp_path / "m")
    for model in (bench.model, load_model(tmp_path / "m")):
        assert np.array_equal(bench.analysis.store.match(model.bank, Log())[concept], before)

    other = choose_method("shape" if bench.model.method.features == "pattern" else "pattern")
    with pytest.raises(DataError, match=f"cannot stay as they are.*{concept}"):
        bench.learn(other)
    bench.do(concepts.pin_concept, concept, False)
    bench.learn()
    assert len(bench.model.bank.detectors) == 1


def test_names_and_notes_follow_their_sounds_into_any_new_model(bench):
    concept = bench.concept("Middle")
    bench.do(concepts.name_concept, concept, " Contact\ncall ", "By the road")
    assert "“Contact call”" in bench.model.wording(bench.rule("Middle")) and not bench.model.altered
    for method in (replace(bench.model.method, seed=7), PUBLISHED, DEFAULT):
        bench.learn(method)
        kept = bench.model.concepts[concept]
        assert (kept.name, kept.note, bench.found(concept)) == ("Contact call", "By the road", MIDDLE)


def test_a_named_concept_that_is_not_found_again_stays(project, analysis):
    bench = Bench(project, analysis)
    concept = bench.concept("Middle")
    bench.do(concepts.name_concept, concept, "Contact call", "")
    set_state(bench.project, range(1, 25), "Middle", 0)
    bench.learn()
    assert "Middle" not in bench.model.labels and bench.found(concept) == MIDDLE


def test_learning_the_same_thing_twice_changes_nothing(bench):
    before = bench.analysis
    bench.learn()
    assert (bench.model.rules, bench.model.concepts) == (before.model.rules, before.model.concepts)
    assert compare_models(before.findings, bench.analysis.findings, bench.analysis.dataset) == []


def test_merging_joins_the_members_and_splitting_parts_them_again(bench):
    low, middle = bench.concept("Low"), bench.concept("Middle")
    bench.do(concepts.name_concept, middle, "Contact call", "")
    bench.do(concepts.merge_concepts, low, middle)
    assert bench.found(low) == sorted(LOW + MIDDLE) and middle not in bench.model.concepts
    assert bench.concept("Middle") == low and bench.model.concepts[low].name == "Contact call"
    merged = bench.analysis
    bench.do(concepts.split_concept, low)
    new = list(bench.model.concepts)[-1]
    assert sorted([bench.found(low), bench.found(new)]) == [LOW, MIDDLE]
    assert all(
        not change.gained and not change.lost
        for change in compare_models(merged.findings, bench.analysis.findings, bench.analysis.dataset)
    )


def test_one_sound_is_dropped_or_added_and_no_other(bench):
    low, analysis = bench.concept("Low"), bench.analysis
    bench.do(concepts.set_members, low, [analysis.store.number(2, 0)], False)
    bench.do(concepts.set_members, low, [analysis.store.number(3, 0)], True)
    expected = sorted({*LOW, 2} - {1})
    assert bench.found(low) == bench.predicted("Low") == expected
    bench.do(concepts.set_concept_threshold, low, 0.45)
    bench.learn(seed=2)
    assert bench.predicted("Low") == expected and bench.model.concepts[low].marks == ("edited", "pinned")
    bench.do(concepts.set_members, low, [analysis.store.number(2, 0)], True)
    assert 1 in bench.found(low)


def test_a_concepts_threshold_lets_sounds_in_and_out_in_order_of_their_match(bench):
    low = bench.concept("Low")
    matches = bench.analysis.findings.matches[low]
    for threshold in (0.05, round(float(np.median(matches[matches > 0.5])), 2), 0.5):
        bench.do(concepts.set_concept_threshold, low, threshold)
        members = bench.analysis.findings.members[low].numbers
        assert set(members) == set(np.flatnonzero(matches > np.float32(threshold)))


def test_noise_supports_no_rule_now_or_after_learning(bench):
    low = bench.concept("Low")
    bench.do(concepts.mark_noise, low, True)
    assert bench.predicted("Low") == [] and bench.predicted("Alone") == sorted(set(HIGH) - set(LOW))
    bench.do(rules.delete_rule, bench.rule("Low").id)
    bench.learn(seed=1)
    noise = set(bench.analysis.findings.members[low].numbers)
    for rule in bench.model.rules:
        assert all(noise.isdisjoint(bench.analysis.findings.members[c].numbers) for c in rule.required)


def test_a_box_finds_its_likes_and_becomes_a_concept_with_a_rule(bench):
    likeness = find_similar(
        bench.analysis.findings, bench.project.recordings([1])[0], Box(0.2, 1.3, 2000, 8000), Log()
    )
    assert sorted(likeness.sounds.rows[:3]) == [0, 8, 16] and (np.diff(likeness.distances) >= 0).all()
    count = int(np.isin(likeness.sounds.rows, [0, 8, 16]).argmin())
    bench.do(concepts.concept_from_similar, likeness, count)
    new = list(bench.model.concepts)[-1]
    assert set(bench.analysis.findings.members[new].numbers) == set(likeness.sounds.numbers[:count])
    bench.do(rules.add_rule, "Sweep", [Condition(new)])
    assert bench.predicted("Sweep") == [0, 8, 16] and bench.model.concepts[new].label == "Sweep"


def test_a_box_around_a_sound_too_faint_to_be_found_still_finds_its_likes(own_survey):
    samples = recording([]) + 0.012 * (recording([(0.2, 0.5, 4000)]) - recording([]))
    soundfile.write(own_survey / "audio" / "faint.wav", samples, 22_050)
    soundfile.write(own_survey / "audio" / "silent.wav", np.zeros(44_100), 22_050)
    project = create_project(own_survey / "p", own_survey / "audio", own_survey / "labels.csv", Log())
    analysis = learn(project, choose_method(settings={"threshold_db": 12}), Log())
    assert not len(analysis.store.bags_of(25).boxes)
    sounds = find_similar(
        analysis.findings, project.recordings([25])[0], Box(0.15, 0.55, 3500, 4500), Log()
    ).sounds
    assert all(low_hz < 4000 < high_hz for _, _, low_hz, high_hz in sounds.boxes[:5])
    with pytest.raises(DataError, match=r"silent\.wav: no sound stands out"):
        find_similar(analysis.findings, project.recordings([26])[0], Box(0.15, 0.55, 3500, 4500), Log())


@pytest.mark.parametrize("chosen", [DEFAULT, PUBLISHED], ids=lambda method: method.concepts)
def test_a_project_with_no_labels_is_clustered_named_and_learnt(survey, tmp_path, chosen):
    project = create_project(tmp_path / "p", survey / "audio", None, Log())
    bench = Bench(project, cluster(project, chosen, Log()))
    assert bench.model.labels == () and {tuple(LOW), tuple(MIDDLE), tuple(HIGH)} <= {
        tuple(bench.found(c)) for c in bench.model.concepts
    }
    concept = next(c for c in bench.model.concepts if bench.found(c) == HIGH)
    bench.do(concepts.name_concept, concept, "Thin call", "")
    bench.do(rules.add_rule, "Goldcrest", [Condition(concept)])
    set_state(project, [5, 6, 7], "Goldcrest", 1)
    set_state(project, [1, 2, 3], "Goldcrest", 0)
    bench.learn()
    assert bench.predicted("Goldcrest") == HIGH and bench.rule("Goldcrest").support == 3


def test_clusters_and_their_space_last_while_most_recordings_are_unchecked(own_survey):
    for number in range(16):  # Strays, which are too varied to be a common sound.
        write(
            own_survey / "audio" / f"x{number}.wav",
            [(0.3, 0.4 + number / 20, 500 + 600 * number, 9000)],
            seed=number,
        )
    project = create_project(own_survey / "p", own_survey / "audio", None, Log())
    first = cluster(project, DEFAULT, Log()).model
    set_state(project, [2, 4], "Low", 1)
    model = learn(project, DEFAULT, Log()).model
    assert model.clusters == first.clusters != {} and model.space == first.space != model.bank.newest
    import_files(project, [own_survey / "labels.csv"], Log())
    model = learn(project, DEFAULT, Log()).model
    assert not model.clusters and list(model.bank.detectors) == [model.space]


def test_a_model_goes_to_another_project_with_its_edits_and_an_earlier_one_comes_back(
    bench, survey, tmp_path
):
    bench.learn()  # The edit goes to model 2, and model 1 stays as it was learnt.
    bench.do(concepts.set_members, bench.concept("Low"), [bench.analysis.store.number(2, 0)], False)
    pack_model(bench.model, tmp_path / "m.earmark-model")
    other = create_project(tmp_path / "other", survey / "audio", None, Log())
    imported = import_model(other, tmp_path / "m.earmark-model", Log())
    assert imported.findings.predicted("Low").tolist() == LOW[1:]
    assert set(current_model(other).altered.values()) == {"imported"}

    edited = bench.model
    restore_model(bench.project, 1)
    assert analyse_current(bench.project, Log(), bench.analysis).findings.predicted("Low").tolist() == LOW
    restore_model(bench.project, 2)
    assert current_model(bench.project).rules == edited.rules
    bench.project.models()[0].path.write_text("{")
    with pytest.raises(InputError, match=r"0001\.json: is damaged"):
        restore_model(bench.project, 1)
    assert bench.project.current_model().id == 2
