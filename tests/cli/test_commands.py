"""The everyday commands, from a new project to scores and scans, and their accuracy on public data."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from earmark.engine.synthetic.soundscapes import SPECIES
from support.commands import run
from support.planted import write_arff
from support.sounds import PITCHES, write
from support.tasks import read_csv

PUBLISHED = ("--features", "shape", "--concepts", "kmeans", "--rules", "prism")


def figures(project, *options):
    return json.loads(run("evaluate", project, "--json", *options).stdout)


@pytest.mark.parametrize(
    ("options", "described", "f1"),
    [
        # The default misses one held-out tone with this seed.
        ((), "--features pattern --concepts calltypes --rules pruned", pytest.approx(0.989, abs=0.012)),
        ((*PUBLISHED, "--set", "k=4"), f"{' '.join(PUBLISHED)} --set k=4", 1),
    ],
    ids=["default", "published"],
)
def test_from_a_folder_to_rules_scores_and_reports(survey, tmp_path, options, described, f1):
    project = tmp_path / "p.earmark"
    assert (
        "24 recordings (48 s), 4 labels"
        in run("new", project, survey / "audio", "--labels", survey / "labels.csv").stdout
    )
    learnt = run("learn", project, *options, "--seed", 1)
    assert "4 rules for 4 labels" in learnt.stdout and "Finding sounds" in learnt.stderr
    listing = run("rules", project, "--json").stdout
    (rule,) = json.loads(listing)["labels"]["Alone"]
    assert (rule["support"], rule["precision"], [c["present"] for c in rule["conditions"]]) == (
        6,
        1,
        [True, False],
    )
    assert f"{rule['id']}: {rule['text']}" in run("rules", project).stdout
    run("learn", project, *options, "--seed", 1)
    assert run("rules", project, "--json").stdout == listing
    scores = figures(project)
    assert scores["options"] == f"{described} --seed 1"
    assert (scores["methods"]["rules"]["macro_f1"], scores["methods"]["always-absent"]["accuracy"]) == (
        f1,
        54 / 96,
    )
    assert "always-absent" in run("evaluate", project, "--folds", "loo").stdout
    assert "Cross-validating" in run("report", project, "--out", tmp_path / "r.html").stderr
    assert "Cross-validating" not in run("report", project, "--out", tmp_path / "r.html").stderr
    run("report", project, "--out", tmp_path / "r.csv")
    assert len(read_csv(tmp_path / "r.csv")) == 4
    run(
        "export",
        project,
        "--format",
        "fragments",
        "--concept",
        rule["conditions"][0]["concept"],
        "--out",
        tmp_path / "sounds",
    )
    assert len(list((tmp_path / "sounds").glob("*.wav"))) == 12


def test_evaluate_with_a_folds_file_one_test_fold_and_events(project, tmp_path):
    folds, events = tmp_path / "folds.csv", tmp_path / "events.csv"
    folds.write_text("file,fold\n" + "".join(f"{number:02}.wav,{number // 8}\n" for number in range(24)))
    events.write_text("file,start,end,label\n01.wav,0.2,0.5,Low\n03.wav,1.5,1.9,Low\n09.wav,0.2,0.5,Low\n")
    scores = figures(project.folder, "--folds", folds, "--test-fold", 0, "--events", events)
    assert (scores["recordings"], scores["methods"]["rules"]["evidence_hit_rate"]) == (8, 0.5)
    assert figures(project.folder, "--folds", folds)["methods"]["rules"]["evidence_hit_rate"] is None
    assert "no fold 7" in run("evaluate", project.folder, "--folds", folds, "--test-fold", 7, status=2).stderr


def test_scan_lists_every_file_and_never_scores_a_failed_one(project, tmp_path):
    season, out = tmp_path / "season", tmp_path / "out"
    write(
        season / "site é" / "long.flac", [(3, 3.3, PITCHES["Low"]), (25, 25.3, PITCHES["High"])], 30, 32_000
    )
    write(season / "quiet.wav")
    (season / "bad.wav").write_bytes(b"rubbish")
    assert "bad.wav: skipped" in run("scan", project.folder, season, "--out", out).stderr
    assert [(row["file"], row["status"], float(row["seconds"])) for row in read_csv(out / "files.csv")] == [
        ("bad.wav", "failed", 0),
        ("quiet.wav", "ok", 2),
        ("site é/long.flac", "ok", 30),
    ]
    scores = read_csv(out / "scores.csv")
    assert [row["file"] for row in scores] == ["quiet.wav"] * 4 + ["site é/long.flac"] * 4
    # Rules hold within a clip, so the low tone 22 s earlier does not veto "Alone".
    assert [row["label"] for row in scores if row["present"] == "1"] == ["Alone", "High", "Low"]
    detections = read_csv(out / "detections.csv")
    assert [(row["label"], round(float(row["start"]), 1)) for row in detections] == [
        ("Low", 3),
        ("Alone", 25),
        ("High", 25),
    ]
    assert float(detections[0]["low_hz"]) < PITCHES["Low"] < float(detections[0]["high_hz"])

    run("export", project.folder, "--format", "model", "--out", tmp_path / "model")
    run("scan", tmp_path / "model", season, "--out", tmp_path / "again", "--jobs", 1)
    assert all(
        (tmp_path / "again" / path.name).read_bytes() == path.read_bytes()
        for path in filter(Path.is_file, out.iterdir())
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("learn {p} --concepts magic", 2, "choose from: calltypes, kmeans"),
        ("learn {p} --concepts kmeans --set k=many", 2, "k must be a whole number"),
        ("learn {p} --set k=9", 2, "k is a setting of --concepts kmeans"),
        ("learn {p} --set absent=maybe", 2, "absent must be on or off"),
        ("learn {p} --label Owl", 2, "no checked recording has the label 'Owl'"),
        ("learn {p} --label Low --seed 2", 2, "no method options"),
        ("learn {p} --features given", 2, "for feature bags"),
        ("threshold {p} Owl 0.5", 2, "no label 'Owl'"),
        ("threshold {p} Low 1.5", 2, "from 0.05 to 0.95"),
        ("evaluate {p} --group-by site", 2, "choose from: recording, folder"),
        ("evaluate {p} --group-by folder", 1, "all have one folder"),
        ("learn {p} --set q=1", 2, "no setting called 'q'"),
        ("learn {p} --set k", 2, "KEY=VALUE"),
        ("learn {p} --set low_hz=9000 --set high_hz=8000", 2, "high_hz must be at least"),
        ("learn {p} --seed -1", 2, "seed"),
        ("evaluate {p} --folds 1", 2, "at least 2"),
        ("report {p} --out r.doc", 2, ".html, .pdf, .xlsx or .csv"),
        ("export {p} --format fragments --label Owl --out {t}/x", 2, "no label 'Owl'"),
        ("lern {p}", 2, "No such command"),
        ("evaluate {p} --folds 99", 1, "there are 24"),
        ("evaluate {p} --folds {t}/none.csv", 1, "none.csv: cannot be opened"),
        ("learn {t}/nowhere", 1, "nowhere: no such project"),
        ("{t}/nowhere.earmark", 1, "no such project"),
        ("rules {t}", 1, "not an Earmark project"),
        ("new {t}/q {t}/nowhere", 1, "nowhere: no such folder"),
        ("new {t}/q {p}", 1, "holds no audio"),
        ("import {p} {p}/project.sqlite", 1, "project.sqlite: "),
        ("scan {p}/models/0001.npz {t} --out {t}/x", 1, "not an Earmark model"),
        ("report {p} --out {p}/project.sqlite/r.csv", 1, "cannot be written"),
    ],
)
def test_mistakes_get_a_message_and_the_right_status(project, tmp_path, arguments, status, message):
    result = run(*(word.format(p=project.folder, t=tmp_path) for word in arguments.split()), status=status)
    assert message in result.stderr and result.stdout == ""


def test_the_demo_learns_rules_that_hold_on_unseen_recordings(tmp_path):
    printed = run("demo", "--no-window", "--out", tmp_path / "demo").stdout
    assert "synthetic" in printed and all(name in printed for name in SPECIES)
    assert figures(tmp_path / "demo")["methods"]["rules"]["macro_f1"] > 0.9


def test_methods_lists_the_settings():
    assert "--set k=auto" in run("methods").stdout


def test_starting_the_command_line_loads_no_heavy_library():
    code = "import sys, earmark.cli.main; print({'numpy', 'sklearn', 'PySide6'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )


@pytest.mark.slow
def test_the_published_and_the_default_method_on_real_clips(data, tmp_path):
    """Each floor is within 0.03 of its figure in docs/figures.md, which is a mean over three seeds."""
    nips = data / "nips4b"
    run("new", tmp_path / "p", nips / "audio", "--labels", nips / "labels.csv")
    tables = ("--folds", nips / "folds.csv", "--events", nips / "events.csv")
    scores = figures(tmp_path / "p", *PUBLISHED, "--set", "k=500", *tables)
    rules = scores["methods"]["rules"]
    assert scores["recordings"] == 550 and rules["macro_f1"] >= 0.18
    assert rules["macro_auc"] >= 0.73 and rules["evidence_hit_rate"] >= 0.725
    assert scores["methods"]["always-absent"]["accuracy"] == pytest.approx(0.981, abs=0.001)
    rules = figures(tmp_path / "p", *tables)["methods"]["rules"]
    assert rules["macro_f1"] >= 0.51 and rules["macro_auc"] >= 0.87 and rules["evidence_hit_rate"] >= 0.89
    assert rules["rules_per_label"] <= 5 and rules["conditions_per_rule"] <= 3


def test_import_can_take_in_new_recordings_with_their_labels(own_survey):
    run("new", own_survey / "p", own_survey / "audio")
    write(own_survey / "audio" / "late.wav")
    (own_survey / "late.csv").write_text("file,labels\nlate.wav,Owl\n")
    assert "none of its files" in run("import", own_survey / "p", own_survey / "late.csv", status=1).stderr
    assert (
        "Labelled 1 recording" in run("import", own_survey / "p", own_survey / "late.csv", "--reload").stdout
    )


def test_thresholds_and_each_labels_figures_from_the_command_line(project):
    folder = project.folder
    assert "is present above 0.50  [training: support 12" in run("rules", folder).stdout
    assert "is present above 0.95" in run("threshold", folder, "Low", 0.95).stdout
    (rule,) = json.loads(run("rules", folder, "--json").stdout)["labels"]["Low"]
    assert rule["conditions"][0]["threshold"] == 0.95
    scores = figures(folder)
    assert scores["thresholds"] == {"Low": 0.95} and scores["labels"]["Low"]["recall"] < 1
    assert scores["labels"]["High"]["intervals"]["recall"] == pytest.approx([0.757, 1], abs=0.001)
    assert "1.00 (0.76–1.00)" in run("evaluate", folder, "--by-label").stdout
    assert "is present above 0.95" in run("learn", folder, "--label", "Low").stdout


def test_a_project_of_feature_bags(tmp_path, survey):
    project, bags = tmp_path / "p", write_arff(tmp_path / "bags.arff")
    assert "120 bags, 1 label" in run("new", project, bags).stdout
    run("learn", project)
    (rule,) = json.loads(run("rules", project, "--json").stdout)["labels"]["Many"]
    assert rule["conditions"][0]["count"] == 3
    assert figures(project)["methods"]["rules"]["macro_f1"] > 0.95
    assert figures(project, *PUBLISHED, "--set", "k=3")["methods"]["rules"]["accuracy"] < 0.8
    run("report", project, "--out", tmp_path / "r.html")
    assert rule["text"] in (tmp_path / "r.html").read_text("utf-8")
    assert "for feature bags" in run("scan", project, survey, "--out", tmp_path / "o", status=1).stderr
    bags.write_text(bags.read_text("utf-8").rpartition("\n")[0])
    assert "bags.arff: no longer has these bags of the project: 119" in run("learn", project, status=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "floors"),
    [
        ("hja/hja_birdsong_features.txt", {"macro_f1": 0.74, "macro_auc": 0.92, "accuracy": 0.92}),
        ("mlsp2013/miml_birds.arff", {"macro_f1": 0.43, "macro_auc": 0.81, "accuracy": 0.90}),
    ],
)
def test_the_defaults_on_public_feature_bags(data, tmp_path, source, floors):
    """Each floor is within 0.03 of its figure in docs/figures.md."""
    run("new", tmp_path / "p", data / source)
    scores = figures(tmp_path / "p")["methods"]["rules"]
    assert all(scores[key] >= floor for key, floor in floors.items()) and scores["rules_per_label"] <= 5


def test_edits_are_listed_undone_and_redone(project, monkeypatch):
    monkeypatch.setenv("EARMARK_USER", "Ada")
    before = run("rules", project.folder).stdout
    run("threshold", project.folder, "Low", 0.7)
    after = run("rules", project.folder).stdout
    assert "Ada  Set the threshold of Low to 0.70" in run("history", project.folder).stdout
    assert "Set the threshold" in run("undo", project.folder).stdout
    assert json.loads(run("history", project.folder, "--json").stdout)["edits"][-1]["undone_by"] == "Ada"
    assert run("rules", project.folder).stdout == before != after
    run("redo", project.folder)
    assert run("rules", project.folder).stdout == after
    assert "nothing to redo" in run("redo", project.folder, status=1).stderr


def test_models_are_listed_compared_restored_and_imported_with_a_species_list(project, survey, tmp_path):
    first = run("rules", project.folder).stdout
    run("learn", project.folder, *PUBLISHED, "--set", "k=4")
    assert [line[:3] for line in run("models", project.folder).stdout.splitlines()] == ["  1", "* 2"]
    assert "Low: 0 gained, 0 lost" in run("models", project.folder, "--compare", 1).stdout
    run("models", project.folder, "--restore", 1)
    assert "no model 7" in run("models", project.folder, "--restore", 7, status=2).stderr
    run("export", project.folder, "--format", "model", "--out", tmp_path / "passed")

    run("new", other := tmp_path / "other", survey / "audio")
    assert "level whistle, 4.0 kHz" in run("cluster", other).stdout
    assert "no labels with rules" in run("report", other, "--out", tmp_path / "r.pdf", status=1).stderr
    (tmp_path / "species.csv").write_text("code,common name\nLow,Bittern\n")
    for file in (tmp_path / "passed", tmp_path / "species.csv", survey / "labels.csv"):
        run("import", other, file)
    assert run("rules", other).stdout == first
    (tmp_path / "odd.csv").write_text("track,species\n00,Wren\n")
    assert "seems to name species" in run("import", other, tmp_path / "odd.csv", status=1).stderr
    assert "1 species" in run("import", other, tmp_path / "odd.csv", "--as", "species").stdout
    run("report", other, "--out", tmp_path / "r.html", "--label", "Low")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "Bittern" in html and "as learnt here, not as imported" in html and "Middle</a>" not in html
