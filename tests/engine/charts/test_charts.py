"""The analysis views: saving them, and that their numbers agree with learning and evaluating."""

import numpy as np
import pytest
from PIL import Image

from earmark.engine import EarmarkError, chart_project
from earmark.engine.charts.listing import VIEWS, make_view
from earmark.engine.charts.request import ChartRequest
from earmark.engine.core.errors import Cancelled
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.learning.method_choice import next_method
from earmark.engine.workflows.setup.example import create_toy_example
from support.tasks import Log, read_csv


def table(chart):
    return [dict(zip(chart.header, row, strict=True)) for row in chart.rows()]


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_saved_as_a_picture_and_as_its_numbers(project, method, tmp_path, view):
    learn(project, method.changed({"beta": 0.5}, operator="faria"), Log())
    chart = make_view(view, ChartRequest(project, method, folds=2), Log())
    chart.save(tmp_path / "a.png")
    chart.save(tmp_path / "a.csv")
    assert np.asarray(Image.open(tmp_path / "a.png").convert("L")).std() > 10
    rows = read_csv(tmp_path / "a.csv")
    assert len(rows) == len(table(chart)) > 1 and list(rows[0]) == list(chart.header)
    assert all(plot.detail for plot in chart.plots)


def test_a_sweep_gives_what_evaluating_and_learning_that_value_give(published_project, published):
    project, method = published_project, published  # The default has no k.
    chart = chart_project(project.folder, "k", values=[4, 2])
    (_, row), detail = table(chart), chart.choices["k = 4"]()
    assert detail.method == method
    assert (
        row["macro_f1"]
        == evaluate(project, method, Log()).methods["rules"]["macro_f1"]
        > table(chart)[0]["macro_f1"]
    )
    assert [row[key] for key in ("k", "concepts", "rules_per_label", "present", "absent")] == [
        4,
        4,
        1,
        1,
        0.25,
    ]
    rules = learn(project, detail.method, Log()).model.rules
    assert [item.text for item in detail.items[-4:]] == [f"{rule.label} if {rule.text}" for rule in rules]
    assert any(item.recording for item in chart.choices["k = 2"]().items)


def test_a_value_with_no_concept_leaves_a_gap_and_cannot_be_adopted(project):
    chart = chart_project(project.folder, "lambda", values=[0.01, 50])
    assert [row["macro_f1"] is None for row in table(chart)] == [False, True]
    assert chart.choices["λ = 50"]().method is None and "lower penalty" in chart.notes[-1]


def test_a_sweep_can_be_cancelled_and_refuses_impossible_values(project, method):
    with pytest.raises(Cancelled):
        make_view("k", ChartRequest(project, method), Log(cancel_at="Trying values of k"))
    with pytest.raises(EarmarkError, match="k must be a whole number"):
        chart_project(project.folder, "k", values=[2.5])


def test_methods_are_compared_on_the_folds_of_evaluate(project, method):
    rows = table(chart_project(project.folder, "methods", baselines=["citation-knn"]))
    expected = evaluate(project, method, Log(), baselines=["citation-knn"]).methods
    assert {row["method"]: row["macro_auc"] for row in rows} == {
        "Rules": expected["rules"]["macro_auc"],
        "Citation-kNN": expected["citation-knn"]["macro_auc"],
        "Always absent": 0.5,
    }


def test_co_occurrence_and_the_matrix_agree_with_the_project(project, analysis):
    lists, chart = [set(r.labels) for r in project.recordings()], chart_project(project.folder, "overlap")
    for row in table(chart):
        own = [labels for labels in lists if row["label"] in labels]
        assert row["co_occurrence"] == sum(row["other"] in labels for labels in own) / len(own)
        assert row["rule_overlap"] == 0
    # Alone is one of the other labels' sounds, heard without a second.
    assert max(row["evidence_overlap"] for row in table(chart) if row["label"] == "Alone") == 1
    matrix = chart_project(project.folder, "matrix")
    for id_, members in analysis.findings.members.items():
        paths = {analysis.dataset.recordings[row].path for row in members.rows}
        assert {row["bag"] for row in table(matrix) if row[id_]} == paths
    (grid,) = matrix.plots
    assert all((len(grid.detail(*cell).items) > 2) == filled for cell, filled in np.ndenumerate(grid.values))


def test_on_two_features_the_rings_are_the_concepts_themselves(tmp_path):
    project = create_toy_example(tmp_path / "p", "xor", Log())
    analysis = learn(project, next_method(project, None), Log())
    (plot,) = chart_project(project.folder, "map").plots
    assert len(plot.rings) == len(analysis.model.concepts)
    for ring in plot.rings:
        inside = np.flatnonzero(np.hypot(*(plot.points - ring.centre).T) < ring.half_widths[0])
        assert ring.half_widths == (0.5, 0.5) and set(inside) == set(
            analysis.findings.members[ring.name].numbers
        )
    with pytest.raises(EarmarkError, match="at least two labels"):
        chart_project(project.folder, "overlap")
