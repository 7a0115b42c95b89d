"""Bringing a scan into a project, and counting its activity by site and time."""

import json
import shutil
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from earmark.engine.charts.activity import activity_chart
from earmark.engine.core.annotation import Annotation, Scope, Verdict
from earmark.engine.core.errors import DataError, InputError
from earmark.engine.core.origin import Origin
from earmark.engine.core.recording import FileInfo, ReadStatus, Recording, RecordingDetails
from earmark.engine.formats.scans.writing import table_digest
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows.importing.scans import import_scan
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.season.activity.slots import slots_of
from earmark.engine.workflows.season.activity.survey import project_survey
from earmark.engine.workflows.season.activity.table import activity_table
from earmark.engine.workflows.season.browsing import DetectionFilter
from earmark.engine.workflows.setup.relinking import relink
from support.books import say, table
from support.commands import run
from support.scans import calls
from support.tasks import Log, read_csv


def heard(project):
    found, paths = stored_detections(project).found, {r.id: r.path for r in project.recordings()}
    return sorted(
        (paths[row["recording"]], found.label(at), round(row["start_s"])) for at, row in enumerate(found.rows)
    )


def test_a_scan_comes_in_once_and_can_be_undone(bring, project, season):
    calls(season / "=sum é.wav", [1], 3)
    assert bring() == "Added 6 detections in 4 recordings."
    assert heard(project)[:2] == [
        ("[season]/=sum é.wav", "Low", 1),
        ("[season]/Marsh/M_20240501_235900.wav", "Low", 5),
    ]
    assert all(project.library().file(recording.path).is_file() for recording in project.recordings())
    assert bring() == "There is nothing new in it." and len(project.history()) == 1 + len(project.models())
    project.undo()
    assert (len(project.recordings()), heard(project)) == (24, [])
    project.redo()
    assert len(heard(project)) == 6


def test_a_later_scan_replaces_its_own_files_and_keeps_the_rest(bring, project, season):
    bring()
    say(project, 0, Verdict.YES)
    calls(season / "Wood" / "W_20240501_060000.wav", [40], 60, "Middle")
    assert "in place of" in bring("wood", source="season/Wood")
    assert [start for *_, start in heard(project)] == [5, 50, 70, 72, 40] and len(project.runs()) == 1
    assert len(project.recordings()) == 27 and table(project)["Marsh", "2024-05-01"]["verified"] == 1


def test_a_scan_of_the_projects_own_folder_adds_no_recordings(bring, project, survey):
    bring(source=survey / "audio")
    assert len(project.recordings()) == 24 and ("01.wav", "Low", 0) in heard(project)
    assert not any(recording.details.scanned for recording in project.recordings())
    assert list(table(project)) == [("No site", "No date")]


def test_only_what_was_judged_in_a_season_is_learnt_from_wherever_it_moves(bring, project, season, method):
    bring()
    assert len(load_dataset(project, method, Log()).recordings) == 24
    say(project, 2, Verdict.YES)
    relink(project, season.rename(season.with_name("archive")), Log())
    dataset = load_dataset(project, method, Log())
    assert len(dataset.recordings) == 25
    assert [round(start) for start in dataset.bags[-1].boxes[:, 0]] == [70, 72]


@pytest.mark.parametrize(
    ("name", "spoil", "signed", "cause"),
    [
        (
            "detections.csv",
            lambda text: text[: text.rindex("Wood")],
            False,
            "changed since the scan wrote it",
        ),
        ("files.csv", lambda text: text.replace("Wood/", "../"), True, "outside the scanned folder"),
        ("files.csv", lambda text: text.replace("2024-05-04", "May"), True, "not as a scan writes it"),
        ("detections.csv", lambda text: text.replace("Middle", "Owl"), True, "not as a scan writes it"),
        ("scan.json", lambda text: text[:40], False, "does not describe a scan"),
        ("scan.json", lambda text: text.replace('"version": 1', '"version": 2'), False, "newer Earmark"),
    ],
)
def test_a_spoilt_scan_is_refused_whole(run_scan, project, season, tmp_path, name, spoil, signed, cause):
    run_scan()
    path, about = tmp_path / "out" / name, tmp_path / "out" / "scan.json"
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    if signed:
        facts = json.loads(about.read_text("utf-8"))
        facts["tables"][name] = table_digest(path)
        about.write_text(json.dumps(facts))
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        import_scan(project, tmp_path / "out", Log())
    assert len(project.recordings()) == 24


def test_verified_unverified_absent_and_not_analysed_are_kept_apart(bring, project, season):
    for name in ("Marsh/M_20240505_060000.wav", "Wood/W_20240501_070000.wav"):
        (season / name).write_text("no sound")
    bring()
    say(project, 0, Verdict.YES)
    say(project, 1, Verdict.NO)
    keys = ("status", "verified", "unverified", "rejected", "analysed_minutes", "files", "damaged_files")
    assert {place: tuple(map(row.get, keys)) for place, row in table(project).items()} == {
        ("Marsh", "2024-05-01"): ("verified", 1, 0, 1, 1, 1, 0),
        ("Marsh", "2024-05-02"): ("unverified", 0, 2, 0, 1, 1, 0),
        ("Marsh", "2024-05-04"): ("not detected", 0, 0, 0, 1, 1, 0),
        ("Marsh", "2024-05-05"): ("not analysed", None, None, None, 0, 1, 1),
        ("Wood", "2024-05-01"): ("partly analysed", 0, 0, 0, 1, 2, 1),
    }
    assert table(project)["Wood", "2024-05-01"]["not_analysed_minutes"] is None
    assert table(project, gap_s=3)["Marsh", "2024-05-02"]["unverified"] == 1
    assert table(project, gap_s=1)["Marsh", "2024-05-02"]["unverified"] == 2
    assert table(project, by="hour")["Marsh", "00:00"]["unverified"] == 2
    strict = table(project, least_score=1.1)
    assert [strict["Marsh", f"2024-05-0{day}"]["status"] for day in (1, 2)] == ["verified", "not detected"]


def test_a_persons_own_mark_counts_even_where_the_rules_were_silent(bring, project, season):
    bring()
    quiet = next(r for r in project.recordings() if r.path.endswith(".flac"))
    with project.editing("Drew") as edit:
        for label in ("Low", "Bittern"):
            edit.put_annotation(quiet.id, Annotation(label, 3, 4, 100, 900, scope=Scope.BOX))
    assert table(project)["Marsh", "2024-05-04"]["verified"] == 1
    statuses = [row["status"] for row in table(project, "Bittern").values()]
    assert statuses == ["not analysed", "not analysed", "verified", "not analysed"]


def test_a_sound_counts_once_however_many_rules_and_scans_found_it(bring, project, season, analysis):
    bring()
    model = analysis.model
    low = model.rules.in_force("Low")[0]
    bring("twice", model=model.revised(rules=[low, replace(low, id="R99")]))
    assert len(stored_detections(project).found) == 13
    assert table(project)["Marsh", "2024-05-02"]["unverified"] == 2
    assert table(project, "Middle")["Wood", "2024-05-01"]["unverified"] == 1
    middle = model.rules.in_force("Middle")[0]
    bring("corrected", model=model.revised(rules=[replace(middle, label="Low")]))
    assert table(project)["Marsh", "2024-05-02"]["status"] == "not detected"
    assert table(project, run=1)["Marsh", "2024-05-02"]["unverified"] == 2


def test_time_is_cut_by_the_clock_even_when_that_is_put_back():
    details = RecordingDetails(Origin("2024-10-26T23:30:00+00:00"))
    night = Recording(1, "a.wav", FileInfo(ReadStatus.OK, 3 * 3600), None, details=details)
    slots = slots_of([night], ZoneInfo("Europe/Paris"))
    assert [(hour, end - start) for *_, hour, start, end in slots.tolist()] == [
        (1, 1800),
        (2, 3600),
        (2, 3600),
        (3, 1800),
    ]
    assert set(slots["day"]) == {date(2024, 10, 27).toordinal()}


def test_plots_are_by_the_hour_analysed_and_leave_gaps(bring, project, season):
    bring()
    chart = activity_chart(
        activity_table(project_survey(project, DetectionFilter()), site="Marsh", label="Low")
    )
    by_hour, by_day, _, effort = chart.plots
    assert by_day.names == [f"2024-05-0{day}" for day in (1, 2, 3, 4)]
    assert by_day.series["Unverified"] == pytest.approx([120, 120, 0, 0])
    assert by_day.unknown == [False, False, True, False]
    assert effort.series["Analysed"] == pytest.approx([1 / 60, 1 / 60, 0, 1 / 60])
    assert [hour for hour, unknown in enumerate(by_hour.unknown) if not unknown] == [0, 6, 23]


def test_the_commands_take_a_season_from_folder_to_table(project, season, tmp_path):
    with pytest.raises(DataError, match="no detections to count"):
        project_survey(project, DetectionFilter())
    run("scan", project.folder, season, "--out", tmp_path / "out")
    moved = shutil.move(tmp_path / "out", tmp_path / "results")
    assert "Files: 3\nDetections: 5" in run("inspect", moved).stdout
    assert "Added 5 detections" in run("import", project.folder, moved / "detections.csv").stdout
    run("activity", project.folder, "--out", tmp_path / "a.csv", "--out", tmp_path / "a.png", "--bouts", 5)
    rows = read_csv(tmp_path / "a.csv")
    assert len(rows) == 4 * 4 and sum(int(row["unverified"]) for row in rows) == 4
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "06:00" in run("activity", project.folder, "--by", "hour", "--site", "Wood").stdout
    assert "choose from: Marsh, Wood" in run("activity", project.folder, "--site", "Fen", status=2).stderr
