"""Tests that today's code offers every name, flag, key and column that a release did."""

import dataclasses

import numpy as np
import pytest
from sklearn.base import clone

from earmark import engine

from . import interface
from .outputs import broken_layout, layout_of, outputs_of
from .releases import RELEASES, recorded

each_release = pytest.mark.parametrize("release", RELEASES)


@each_release
def test_every_python_name_is_still_there_with_its_arguments(release):
    broken = list(
        interface.broken_python_names(recorded(release, "interface")["python"], interface.python_names())
    )
    assert not broken, "\n".join(broken)


@each_release
def test_every_command_is_still_there_with_its_flags(release):
    broken = list(interface.broken_commands(recorded(release, "interface")["commands"], interface.commands()))
    assert not broken, "\n".join(broken)


@each_release
def test_every_method_setting_view_and_experiment_is_still_accepted(release, saved_survey):
    today = interface.accepted_names()
    gone = [name for name in recorded(release, "interface")["accepted names"] if name not in today]
    assert not gone, "\n".join(["These no longer hold:", *gone])


@pytest.mark.parametrize(
    ("release", "topic"), [(release, topic) for release in RELEASES for topic in recorded(release, "layouts")]
)
def test_every_output_still_has_its_files_keys_and_columns(release, topic, saved_survey):
    broken = [
        f"earmark {step['command']}: {fault}"
        for step in recorded(release, "layouts")[topic]
        for fault in broken_layout(step["outputs"], layout_of(outputs_of(step["command"])))
    ]
    assert not broken, "\n".join(broken)


# What follows is documented, but exists only on objects that have been fitted or returned.


def test_a_fitted_classifier_has_its_documented_attributes():
    a, b = np.array([[0.0, 0.1], [0.1, 0.0]]), np.array([[1.0, 0.9]])
    bags, y = [a, b, np.vstack([a, b])] * 10, [1, 1, 0] * 10
    model = engine.CRIClassifier(concepts=engine.KMeansConcepts(k=2), rules=engine.Prism(), random_state=0)
    model = clone(model).fit(bags, y)
    assert model.predict(bags).tolist() == y
    assert model.predict_proba(bags).shape == (30, 2)
    assert model.concept_matrix(bags).shape == (30, len(model.concept_ids_))
    assert isinstance(model.rules_, engine.RuleSet)
    (evidence,) = model.explain(a)
    rule, concept, instance, match = evidence.supporting()[0]
    assert rule in model.rules_ and concept in model.concept_ids_ and instance in (0, 1) and match > 0.5
    with pytest.raises(dataclasses.FrozenInstanceError):
        rule.support = 0


def test_a_filtered_classifier_has_its_documented_attributes():
    bags, y = engine.make_toy("trivial", 0, bags=12)
    model = engine.FilteredClassifier(engine.CitationKNN()).fit(bags, y)
    assert isinstance(model.estimator_, engine.CitationKNN)
    assert [len(mask) for mask in model.removed_] == [len(bag) for bag in bags]


def test_bad_bags_raise_an_error_of_both_documented_kinds():
    with pytest.raises(engine.EarmarkError) as caught:
        engine.CRIClassifier().fit([np.zeros((1, 2)), np.zeros((1, 3))], [0, 1])
    assert isinstance(caught.value, ValueError)


@each_release
def test_bags_that_are_read_can_be_taken_by_name_or_in_order(release, saved_survey):
    read = engine.read_bags("bags/trivial.arff")
    bags, y, labels, names = read
    assert bags is read.bags and y is read.y and labels is read.labels and names is read.names
    assert y.shape == (len(names), len(labels))


@each_release
def test_a_view_has_its_documented_attributes(release, saved_survey):
    chart = engine.chart_project("bags.earmark", "matrix")
    assert {len(row) for row in chart.rows()} == {len(chart.header)}
    assert all(isinstance(note, str) for note in chart.notes)
    chart.save("matrix.csv")
    assert (saved_survey / "matrix.csv").is_file()


def test_a_reproduction_has_its_documented_attributes():
    result = engine.reproduce("trivial", quick=True)
    for part, names in (
        (result.figures[0], ("what", "ours", "published", "always_absent")),
        (result.claims[0], ("text", "holds")),
        (result.chart, ("header", "rows", "notes", "save")),
    ):
        assert [name for name in names if not hasattr(part, name)] == []
