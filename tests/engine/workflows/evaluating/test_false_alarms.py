"""False alarms an hour: counted where a known number were planted, and not told where they cannot be."""

import json

import openpyxl
import pytest

from earmark.engine.evaluation.intervals import count_interval
from earmark.engine.workflows.evaluating import evaluate, held_out_scores
from earmark.engine.workflows.exporting.report import export_report
from earmark.engine.workflows.learning import learn
from earmark.engine.workflows.setup.create import create_project
from support.commands import run
from support.sounds import PITCHES, run_of, write
from support.tasks import Log


@pytest.fixture(scope="module")
def mimic(tmp_path_factory):
    """Eight files of 40 s with Low, and twelve with Middle. In one of those, a mimic sings Low twice.

    Its second song lies across the edge of two clips. It also sings once in the 6 min of `woods`.
    """
    folder = tmp_path_factory.mktemp("mimic")
    rows = ["file,labels"]
    for number in range(20):
        label = "Low" if number < 8 else "Middle"
        notes = run_of(4, 3, 10, 0.3, PITCHES[label])
        notes += [(5, 5.3, PITCHES["Low"]), (29.6, 29.9, PITCHES["Low"])] * (number == 19)
        write(folder / "audio" / f"{number:02}.wav", notes, seconds=40, seed=number)
        rows.append(f"{number:02}.wav,{label}")
    for number in range(6):
        notes = [(2, 2.6, 2500, 7500), *[(25, 25.3, PITCHES["Low"])] * (number == 0)]
        write(folder / "woods" / f"{number}.wav", notes, seconds=60, seed=100 + number)
    (folder / "labels.csv").write_text("\n".join(rows))
    return create_project(folder / "p", folder / "audio", folder / "labels.csv", Log())


def test_each_song_of_a_mimic_is_one_alarm_in_the_audio_that_lacks_the_label(mimic, method):
    evaluation = evaluate(mimic, method, Log(), folds=2)
    low, middle = (evaluation.false_alarms(label, {}) for label in ("Low", "Middle"))
    assert (low.labelled.alarms, low.labelled.seconds, low.labelled.per_hour) == (2, 480, 15)
    assert low.background is None and middle.labelled.alarms == 0
    assert middle.sentence.startswith("False alarms an hour, held out: under 41 in ")  # 3.69 in 320 s.
    assert "edited rules are not held out" in evaluation.false_alarms("Low", {"Low": "edited"}).sentence


def test_the_background_gives_an_upper_bound(mimic):
    woods = mimic.folder.parent / "woods"
    printed = run("evaluate", mimic.folder, "--folds", 2, "--background", woods, "--json").stdout
    low = json.loads(printed)["labels"]["Low"]
    assert low["false_alarms_per_hour"]["estimate"] == 15
    rate = low["background_alarms_per_hour"]
    assert (rate["alarms"], rate["hours"], rate["estimate"]) == (1, 0.1, 10)
    table = run("evaluate", mimic.folder, "--folds", 2, "--background", woods, "--by-label").stdout
    assert "background: at most 10 (0.25–56)" in table


def test_the_counts_are_kept_with_the_model_and_reach_the_report(mimic, method, tmp_path):
    analysis = learn(mimic, method, Log())
    first = held_out_scores(mimic, analysis.model, analysis.dataset, Log())
    recalled = held_out_scores(mimic, analysis.model, analysis.dataset, Log(cancel_at="Cross-validating"))
    assert recalled.false_alarms("Low", {}) == first.false_alarms("Low", {})
    for name in ("report.html", "report.xlsx"):
        export_report(mimic, analysis, tmp_path / name, Log())
    assert first.false_alarms("Low", {}).sentence in (tmp_path / "report.html").read_text(encoding="utf-8")
    headings, low, *_ = openpyxl.load_workbook(tmp_path / "report.xlsx")["Species"].values
    cells = dict(zip(headings, low, strict=True))
    assert (cells["False alarms an hour"], cells["Background alarms an hour"]) == (15, "cannot be told")


def test_a_few_seconds_of_audio_cannot_tell(project):
    assert "False alarms an hour cannot be told: that takes 5 min" in run("evaluate", project.folder).stdout


def test_alarms_that_come_in_one_bunch_widen_the_interval():
    assert count_interval(10, 10) == pytest.approx((4.795, 18.39), abs=0.01)  # The Poisson table's.
    assert count_interval(10, 100) == pytest.approx((0.253, 55.72), abs=0.01)  # Ten times that of one event.
