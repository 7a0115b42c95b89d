"""The commands for the papers' methods: toys, baselines, sweeps and reproductions."""

import json

import pytest

from support.commands import run
from support.tasks import read_csv


@pytest.fixture
def toy(tmp_path):
    rules = run("demo", "--toy", "xor", "--no-window", "--out", tmp_path / "toy").stdout
    assert rules.count("is absent") == 2
    return tmp_path / "toy"


def test_the_image_demo_learns_rules_for_each_digit(tmp_path):
    output = run("demo", "--images", "--no-window", "--out", tmp_path / "p").stdout
    assert all(f"{digit} (40 images)\n  R" in output for digit in range(10))
    assert "for images, choose from" in run("learn", tmp_path / "p", "--features", "shape", status=2).output


def test_baselines_are_scored_under_their_names(toy):
    names = ["citation-knn", "miml-knn", "miles", "mi-svm", "forest:trees=10"]
    options = [part for name in names for part in ("--baseline", name)]
    methods = json.loads(run("evaluate", toy, "--json", "--test-fold", 1, *options).stdout)["methods"]
    assert list(methods) == ["rules", "always-absent", *names]
    assert all(figures.keys() == methods["rules"].keys() for figures in methods.values())
    assert methods["miles"]["accuracy"] == 1 and methods["miles"]["rules_per_label"] is None
    assert "choose from: citation-knn" in run("evaluate", toy, "--baseline", "svm", status=2).output
    assert "has no setting called 'k'" in run("evaluate", toy, "--baseline", "apr:k=2", status=2).output


def test_miles_advises_and_the_operator_reports(toy):
    failed = run("learn", toy, "--concepts", "miles", "--set", "penalty=9", status=1)
    assert "lower penalty from 9" in failed.output
    assert "not learnt here with the bag operator" in run("chart", toy, "removed", status=1).output
    count = run("learn", toy, "--operator", "faria").stdout.partition("The operator removed ")[2].split()[0]
    run("chart", toy, "removed", "--out", toy / "gone.csv")
    assert len(read_csv(toy / "gone.csv")) == int(count) > 0


def test_a_sweep_is_printed_and_saved(toy, tmp_path):
    output = run(
        "chart", toy, "k", "--values", "1,2", "--out", tmp_path / "k.svg", "--out", tmp_path / "k.csv"
    ).stdout
    assert "macro_f1" in output and "<svg" in (tmp_path / "k.svg").read_text("utf-8")
    assert [float(row["accuracy"]) for row in read_csv(tmp_path / "k.csv")] == [0.5, 1]
    for wrong in (["nothing"], ["map", "--values", "1"], ["map", "--seed", 1], ["k", "--out", "k.doc"]):
        run("chart", toy, *wrong, status=2)


def test_a_project_goes_out_as_arff_and_comes_back_with_the_same_rules(published_project, tmp_path):
    project = published_project  # The default also uses times, which ARFF does not hold.
    run("export", project.folder, "--format", "arff", "--out", tmp_path / "bags.arff")
    run("new", tmp_path / "again", tmp_path / "bags.arff")
    run("learn", tmp_path / "again", "--concepts", "kmeans", "--rules", "prism", "--set", "k=4")
    first, second = (
        json.loads(run("rules", p, "--json").stdout)["labels"] for p in (project.folder, tmp_path / "again")
    )
    assert first == second
    refused = run("export", tmp_path / "again", "--format", "arff", "--out", tmp_path / "bags.arff", status=1)
    assert "reads its bags from" in refused.output


def test_reproduce_prints_ours_beside_the_published_figure(tmp_path):
    assert "faria" in run("reproduce").stdout
    output = run("reproduce", "xor", "--quick", "--out", tmp_path).stdout
    assert ["Accuracy,", "CRI", "with", "MILES", "1", "1", "0.500"] in [
        line.split() for line in output.splitlines()
    ]
    assert "Does not hold: plain MILES" in output and (tmp_path / "xor.png").read_bytes().startswith(
        b"\x89PNG"
    )
    assert json.loads(run("reproduce", "k", "--quick", "--out", tmp_path, "--json").stdout)["experiments"][
        "k"
    ]["claims"]
    assert "clean1.data" in run("reproduce", "faria", "--data", tmp_path, status=1).output
