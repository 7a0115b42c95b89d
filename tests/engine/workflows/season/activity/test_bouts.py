"""Bouts that cross the clock's boundaries, and verdicts on whole bouts."""

import pytest

from earmark.engine.charts.activity import activity_chart
from earmark.engine.core.annotation import Verdict
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows import season
from earmark.engine.workflows.editing import give_verdicts
from earmark.engine.workflows.learning.find_instances import load_dataset
from support.books import say, table
from support.commands import run
from support.scans import calls
from support.sounds import write
from support.tasks import Log, read_csv

BOUTS = season.DetectionFilter(label="Low", gap_s=5)


def unverified(project, by):
    return {when: row["unverified"] for (_, when), row in table(project, by=by, gap_s=5).items()}


def test_a_bout_counts_once_in_each_day_or_hour_that_it_reaches(bring, project, tmp_path):
    for seed, start in enumerate(("20240501_235957", "20240503_055957")):
        calls(tmp_path / "season" / f"M_{start}.wav", [1, 2, 4, 5], 6, seed=seed)
    bring()
    assert unverified(project, "day") == {"2024-05-01": 1, "2024-05-02": 1, "2024-05-03": 1}
    assert unverified(project, "hour") == {"00:00": 1, "05:00": 1, "06:00": 1, "23:00": 1}
    made = season.activity_table(season.project_survey(project, BOUTS), label="Low")
    assert activity_chart(made).plots[1].series["Unverified"] == pytest.approx([1200, 1200, 600])
    queue = season.unverified_queue(made, stored_detections(project).found)
    assert [len(item.hits) for item in queue] == [4, 4]
    give_verdicts(project, [(item, Verdict.NO) for item in queue])
    assert {row["status"] for row in table(project).values()} == {"not detected"}


def test_a_detection_over_the_hour_counts_once_but_leaves_no_absence(bring, project, tmp_path):
    calls(tmp_path / "season" / "M_20240501_235957.wav", [2.85], 6)
    bring()
    for by in ("day", "hour"):
        rows = table(project, by=by).values()
        assert sorted((row["status"], row["unverified"]) for row in rows) == [
            ("unverified", 0),
            ("unverified", 1),
        ]


def test_an_owl_that_another_detector_heard_over_midnight_is_on_both_dates(tmp_path):
    case, project = tmp_path / "case", tmp_path / "owl.earmark"
    name = write(case / "audio" / "M" / "R1_20230501_235957.wav", seconds=6).name
    header = "Start (s),End (s),Scientific name,Common name,Confidence,File\n"
    owls = "".join(f"{at},{at + 3},Strix aluco,Tawny Owl,0.8,{name}\n" for at in (0, 3))
    (case / "det.csv").write_text(header + owls, encoding="utf-8")
    run("new", project, case / "audio")
    run("import", project, case / "det.csv")
    run("activity", project, "--bouts", 5, "--out", tmp_path / "a.csv")
    rows = [(row["date"], row["status"], row["unverified"]) for row in read_csv(tmp_path / "a.csv")]
    assert rows == [("2023-05-01", "unverified", "1"), ("2023-05-02", "unverified", "1")]


@pytest.fixture
def bout(bring, project, tmp_path):
    """The question about a bout of three Low calls, between which a lower and a higher bird call."""
    notes = [(at, at + 0.3, hz) for at, hz in ((1, 1500), (2, 4000), (3, 1500), (4, 7000), (5, 1500))]
    write(tmp_path / "season" / "M_20240501_060000.wav", notes, 6)
    bring()
    found = stored_detections(project).found
    (item,) = season.detection_queue(found, season.list_detections(found, found.statuses([]), BOUTS))
    return item


def statuses(project):
    found = stored_detections(project).found
    return found.statuses(project.recordings())[found.rows["label"] == found.labels.index("Low")].tolist()


def test_a_verdict_judges_the_whole_bout_and_can_be_changed(project, bout):
    assert (round(bout.box.start_s), round(bout.box.end_s)) == (1, 5)
    for verdict, status, site in (
        (Verdict.NO, 2, "not detected"),
        (Verdict.YES, 1, "verified"),
        (Verdict.UNSURE, 3, "unverified"),
    ):
        give_verdicts(project, [(bout, verdict)])
        assert statuses(project) == [status] * 3
        assert [row["status"] for row in table(project, gap_s=5).values()] == [site]
        assert bout.answer(project.recordings([bout.recording])[0]) is verdict


def test_a_no_on_a_bout_spares_the_hit_that_was_confirmed(project, bout):
    say(project, 0, Verdict.YES)
    give_verdicts(project, [(bout, Verdict.NO)])
    assert statuses(project) == [1, 2, 2]


def test_a_yes_on_a_bout_teaches_only_its_hits(project, bout, method):
    give_verdicts(project, [(bout, Verdict.YES)])
    dataset = load_dataset(project, method, Log())
    boxes = dataset.bags[-1].boxes
    taught = [at for each in dataset.recordings[-1].annotations for at in each.instances(boxes)]
    assert len(boxes) == 5 and sorted(boxes[taught, 0].round()) == [1, 3, 5]
