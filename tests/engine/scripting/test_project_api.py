"""`Project` gives a script what the commands give."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from earmark.engine import EarmarkError, Project
from support.commands import run
from support.sounds import write
from support.tasks import read_csv

MANUAL = Path(__file__).parents[3] / "docs" / "python.md"


@pytest.fixture
def season(tmp_path):
    write(tmp_path / "season/=north.wav", [(0.5, 0.8, 4000)])
    write(tmp_path / "season/quiet.wav")
    (tmp_path / "season/broken.wav").write_bytes(b"not audio")
    return tmp_path / "season"


def test_the_manuals_example_runs_as_a_script_with_no_guard(survey, season, tmp_path):
    shutil.copytree(survey / "audio", tmp_path / "recordings")
    shutil.copy(survey / "labels.csv", tmp_path / "species.csv")
    example = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[0]
    (tmp_path / "example.py").write_text(example, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Middle if C") == 1
    assert "'Middle': 1.0" in done.stdout
    assert done.stdout.splitlines()[-2:] == ["Counter({'Middle': 1})", "Not analysed: ['broken.wav']"]
    assert "broken.wav" in done.stderr
    assert "Middle" in run("rules", tmp_path / "survey.earmark-model").stdout


def test_a_scan_gives_the_rows_of_its_tables_as_values(project, season, tmp_path):
    pandas = pytest.importorskip("pandas")
    opened = Project.open(project.folder)
    with pytest.warns(UserWarning, match="broken.wav"):
        rows = opened.scan(season, tmp_path / "out", jobs=1)
    (written,) = read_csv(tmp_path / "out/detections.csv")
    table = pandas.DataFrame(rows)
    assert tuple(table.columns) == rows.columns == tuple(written)
    assert (table.file[0], table.label[0], table.score[0]) == (
        "=north.wav",
        "Middle",
        float(written["score"]),
    )
    assert table.start[0] == pytest.approx(0.5, abs=0.05)
    assert {(row["file"], row["present"]) for row in rows.scores if row["label"] == "Middle"} == {
        ("=north.wav", True),
        ("quiet.wav", False),
    }
    assert not project.runs()
    assert "1 detection" in opened.import_files(tmp_path / "out")


def test_a_method_is_chosen_and_scored_as_on_the_command_line(survey, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = Project.create("new.earmark", survey / "audio")
    monkeypatch.chdir(survey)
    assert (len(made.rules), made.labels, made.concepts) == (0, (), {})
    with pytest.raises(EarmarkError, match="no rules yet"):
        made.scan("audio")
    made.import_files("labels.csv")
    rules = made.learn(features="shape", concepts="kmeans", rules="prism", k=4, seed=3, encoder=None)
    assert rules == made.rules and sorted(made.concepts) == ["C1", "C2", "C3", "C4"]
    assert made.labels == ("Alone", "High", "Low", "Middle")
    scores = made.evaluate(folds=2)
    assert "kmeans" in scores["options"]
    assert json.loads(json.dumps(scores)) == json.loads(
        run("evaluate", made.path, "--folds", 2, "--json").stdout
    )
    made.save_model(tmp_path / "m.earmark-model")
    assert [rule.text for rule in Project(project.folder).load_model(tmp_path / "m.earmark-model")] == [
        rule.text for rule in rules
    ]


def test_a_moved_project_is_relinked_and_reported_on(project, own_survey, tmp_path):
    opened = Project(project.folder)
    assert "24" in opened.relink(own_survey / "audio")
    opened.report(tmp_path / "report.xlsx")
    assert project.source_folder().samefile(own_survey / "audio")
    assert (tmp_path / "report.xlsx").read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda p: Project(None), "path must be a path"),
        (lambda p: Project(p.path / "none"), "none"),
        (lambda p: Project.create(p.path, p.path), "already exists"),
        (lambda p: Project.create("new", "audio", labels=["Wren"]), "labels must be a path"),
        (lambda p: Project.create("new", "audio", unlisted="no"), "unlisted must be"),
        (lambda p: Project.create("new", "audio", columns={"bird": "B"}), "no role 'bird'"),
        (lambda p: Project.create("new", "audio", channel=1.5), "channel must be"),
        (lambda p: p.import_files(), "give some tables"),
        (lambda p: p.learn(concepts=3), "concepts must be"),
        (lambda p: p.learn(concepts="nearest"), "nearest"),
        (lambda p: p.learn(colour=1), "colour"),
        (lambda p: p.learn(seed=-1), "seed must be"),
        (lambda p: p.evaluate(folds=1), "folds must be at least 2"),
        (lambda p: p.scan("season", jobs=0), "jobs must be"),
        (lambda p: p.scan(p.path / "nowhere"), "nowhere"),
        (lambda p: p.report(p.path / "report.doc"), "report.doc"),
    ],
)
def test_a_wrong_argument_is_named(project, call, named):
    with pytest.raises(EarmarkError, match=named):
        call(Project(project.folder))
