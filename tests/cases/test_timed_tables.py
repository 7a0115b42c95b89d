"""Timed tables that were once misread in silence, taken through the commands."""

import json
import shutil
from dataclasses import astuple
from datetime import time

import openpyxl
import pytest

from earmark.engine.core.recording import ABSENT, PRESENT, UNCHECKED
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.project.stored_detections import stored_detections
from support.commands import run
from support.sounds import write

KEYS = ("start_s", "end_s", "score")
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)"
NIGHTHAWK = (
    "order,prob_order,family,prob_family,group,prob_group,species,prob_species,predicted_category,prob"
)
FLIGHT_CALLS = (
    "Passeriformes,0.99,Turdidae,0.98,THSH,0.97,veery,0.871,veery,0.871",
    "Passeriformes,0.95,Passerellidae,0.84,,,,,Passerellidae,0.84",
)


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timed")
    for seed, name in enumerate("abc"):
        write(folder / "audio" / f"{name}.wav", seconds=6, rate=16_000, seed=seed)
    run("new", folder / "p", folder / "audio")
    return folder / "p"


@pytest.fixture
def project(blank, tmp_path):
    return ProjectFolder.open(shutil.copytree(blank, tmp_path / "p"))


def saved(folder, name, *lines):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    return folder / name


def bring(project, name, *lines, options=()):
    return run("import", project.folder, saved(project.folder.parent, name, *lines), *options)


def annotations(project):
    return [
        (recording.path, each.label, *astuple(each.box), each.verdict)
        for recording in project.recordings()
        for each in recording.annotations
    ]


def detections(project):
    found = stored_detections(project, project.runs()).found
    paths = {recording.id: recording.path for recording in project.recordings()}
    return sorted(
        (paths[row["recording"]], found.labels[row["label"]], *(round(float(row[key]), 3) for key in KEYS))
        for row in found.rows
    )


def saved_state(project):
    return project.recordings(), project.species()


def checked(project):
    return [recording.path for recording in project.recordings() if recording.complete]


def test_the_table_that_rraven_read_is_no_species(project):
    header = '"Selection","Channel","Begin Time (s)","End Time (s)","Begin File","selec.file"'
    rows = (f'{n},1,{n}.5,{n}.9,"b.wav","b.Table.1.selections.txt"' for n in (1, 2))
    bring(project, "r.csv", header, *rows)
    assert annotations(project) == [("b.wav", "", n + 0.5, n + 0.9, 0, 0, "yes") for n in (1, 2)]
    assert not project.species() and not checked(project)


def test_a_clip_matrix_has_absences_only_where_somebody_listened(project):
    rows = ("a.wav,0,3,1,0,", "a.wav,3,6,0,0,0", "b.wav,0,1.5,0,1,", "b.wav,1.5,3,0,0,", "c.wav,0,3,0,0,")
    before = saved_state(project)
    bring(project, "m.csv", "file,start_time,end_time,Tit,Owl,Jay", *rows)
    a, b, c = project.recordings()
    assert [each[:4] for each in annotations(project) if each[-1] == "yes"] == [
        ("a.wav", "Tit", 0, 3),
        ("b.wav", "Owl", 0, 1.5),
    ]
    assert [a.state(label) for label in ("Tit", "Owl", "Jay", "Other")] == [PRESENT, ABSENT, *[UNCHECKED] * 2]
    assert (a.clip_states(0, 3), a.clip_states(3, 6)) == ({"Tit": PRESENT}, {"Tit": ABSENT, "Jay": ABSENT})
    assert b.clip_states(0, 3) == {"Owl": PRESENT, "Tit": ABSENT}
    assert b.clip_states(3, 6) == {"Owl": UNCHECKED} and b.state("Tit") == UNCHECKED
    assert (c.clip_states(0, 3), c.clip_states(3, 6)) == ({"Tit": ABSENT, "Owl": ABSENT}, {})
    after = saved_state(project)
    run("import", project.folder, project.folder.parent / "m.csv")
    assert saved_state(project) == after
    project.undo()
    assert saved_state(project) == before


def test_a_matrix_of_scores_gives_detections_and_no_absences(project):
    rows = ("a.wav,0,3,2.0,-7.5", "a.wav,3,6,-9.1,0.0", "b.wav,0,3,-8.2,-6.3", "c.wav,0,3,,")
    said = bring(project, "m.csv", "file,start_time,end_time,Tit,Owl", *rows).stderr
    assert detections(project) == [("a.wav", "Owl", 3, 6, 0.5), ("a.wav", "Tit", 0, 3, 0.881)]
    assert "logits" in said and "4 scores under 0.1" in said
    assert all(recording.labels is None for recording in project.recordings())


@pytest.mark.parametrize(
    ("name", "label", "score"),
    [
        ("b_scores.txt", "AMRO", "AMRO;0.870"),
        ("b_HawkEars.txt", "AMRO", "AMRO;0.87"),
        ("b_audacity.txt", "veery", "veery (0.87)"),
        ("b.txt", "Great Tit", "Great Tit 87%"),
    ],
)
def test_a_score_in_a_label_is_a_confidence(project, name, label, score):
    result = bring(project, name, f"1.50\t4.50\t{score}")
    assert detections(project) == [("b.wav", label, 1.5, 4.5, 0.87)]
    assert not annotations(project) and not checked(project)
    assert "machine's" in result.output and score in result.output


def test_nighthawk_gives_its_predicted_category_once_from_all_three_of_its_files(project):
    folder = project.folder.parent / "out"
    times = ("0.4,1.6", "3.0,4.0")
    rows = [f"{span},a.wav,{call}" for span, call in zip(times, FLIGHT_CALLS, strict=True)]
    saved(folder, "a_detections.csv", f"start_sec,end_sec,filename,{NIGHTHAWK}", *rows)
    raven = [
        f"Begin Time (s),End Time (s),Low Freq (Hz),High Freq (Hz),Begin File,{NIGHTHAWK}",
        *(row.replace("a.wav", "0,11025,a.wav") for row in rows),
    ]
    saved(folder, "a_raven.txt", *(line.replace(",", "\t") for line in raven))
    saved(folder, "a_audacity.txt", "0.4\t1.6\tveery (0.871)", "3.0\t4.0\tPasserellidae (0.84)")
    run("import", project.folder, folder)
    assert detections(project) == [
        ("a.wav", "Passerellidae", 3, 4, 0.84),
        ("a.wav", "veery", 0.4, 1.6, 0.871),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        (
            "File,Detection start,Detection end,Common name,Latin name,Confidence,Label,Comment,Call count,"
            "File offset,Start (s),Latitude,Longitude,Place,Model",
            "a.wav,2024-10-01 23:59:59,2024-10-02 00:00:01.500,Coot,Fulica atra,0.43,,,,00:00:02,2,0,0,Fen,x",
            "b.wav,2024-10-02 01:00:00,2024-10-02 01:00:03,Teal,Anas crecca,confirmed,Local,,2,00:00:00,0,"
            "0,0,Fen,x",
        ),
        (
            f"{RAVEN}\tCommon Name\tConfidence\tBegin Path\tFile Offset (s)",
            "1\tSpectrogram 1\t1\t2\t4.5\t0\t15000\tCoot\t0.43\ta.wav\t2",
            "2\tSpectrogram 1\t1\t6\t9\t0\t15000\tTeal\t2\tb.wav\t0",
        ),
    ],
    ids=["csv", "raven"],
)
def test_only_what_a_person_confirmed_in_chirpity_is_theirs(project, lines):
    bring(project, "chirpity.txt", *lines)
    coot, teal = detections(project)
    assert (coot, teal[:4]) == (("a.wav", "Coot", 2, 4.5, 0.43), ("b.wav", "Teal", 0, 3))
    assert annotations(project) == [("b.wav", "Teal", 0, 3, 0, 0, "yes")] and not checked(project)


def test_wildtrax_tags_are_boxes_that_say_nothing_of_the_rest(project):
    header = "location,recording_id,task_id,species_code,vocalization,detection_time,tag_duration"
    rows = ("F-2,7,8,TEWA,Song,1.5,2.2,3100,7400,b.wav", "F-2,9,10,NONE,,,,,,c.wav")
    said = bring(project, "tags.csv", f"{header},min_tag_freq,max_tag_freq,source_file_name", *rows).stderr
    assert annotations(project) == [("b.wav", "TEWA", 1.5, 3.7, 3100, 7400, "yes")]
    assert not checked(project) and "do not count as fully checked" in said


def test_noise_in_kaleidoscope_is_no_detection(project):
    header = "INDIR,FOLDER,IN FILE,CHANNEL,OFFSET,DURATION,AUTO ID*,PULSES,Fmax,Fmin,MANUAL ID"
    rows = ("E:\\,,a.wav,0,0,4,EPTFUS,9,7.5,3.1,", "E:\\,,b.wav,0,0,4,Noise,,,,")
    said = bring(project, "id.csv", header, *rows).stderr
    assert [each[:4] for each in detections(project)] == [("a.wav", "EPTFUS", 0, 4)]
    assert "1 row marked as noise" in said and not checked(project)


def test_what_excel_made_a_time_of_day_is_refused_with_a_cure_that_works(tmp_path):
    def inspected(start_heading, start, end, status=0):
        book = openpyxl.Workbook()
        for row in (["file", start_heading, "end", "species"], ["a.wav", start, end, "Tit"]):
            book.active.append(row)
        book.save(tmp_path / "t.xlsx")
        result = run("inspect", tmp_path / "t.xlsx", "--json", status=status)
        if status:
            return result.stderr
        return [(row["start"], row["end"]) for row in json.loads(result.stdout)["annotations"]]

    said = inspected("start", time(2, 41), time(2, 44), status=1)
    assert "Excel has made 2:41 a time of day" in said and "(mm:ss)" in said
    assert "Excel has made 0:05 a time of day" in inspected("start", time(0, 5), time(0, 9), status=1)
    assert inspected("start (mm:ss)", time(2, 41), time(2, 44)) == [(161, 164)]
    assert inspected("start (h:mm:ss)", time(0, 1), time(0, 2)) == [(60, 120)]
    assert inspected("start", time(0, 2, 41), time(0, 2, 44)) == [(161, 164)]


@pytest.mark.parametrize(
    ("other_row", "start"),
    [("", None), ("a.wav,0.5,3,Owl", 1750), ('a.wav,"0,5",3,Owl', 1.75), ('a.wav,900,"1,100",Owl', 1750)],
)
def test_a_comma_in_a_time_is_settled_by_other_cells_or_refused(tmp_path, other_row, start):
    table = saved(tmp_path, "t.csv", "file,start,end,label", 'a.wav,"1,750","2,250",Tit', other_row)
    result = run("inspect", table, "--json", status=0 if start else 1)
    if start:
        assert json.loads(result.stdout)["annotations"][0]["start"] == start
    else:
        assert "row 2: the comma in '1,750' could mark thousands or decimals" in result.stderr


def test_a_confidence_of_one_throughout_is_said_to_make_detections(project):
    lines = ("file,start,end,label,confidence", "a.wav,1,2,Tit,1", "b.wav,1,2,Owl,1")
    said = bring(project, "t.csv", *lines).stderr
    assert "1 throughout" in said and "machine's detections" in said and "--as annotations" in said
    assert len(detections(project)) == 2 and not checked(project)
    bring(project, "t.csv", *lines, options=("--as", "annotations"))
    assert len(annotations(project)) == 2 and checked(project) == ["a.wav", "b.wav"]


def test_an_import_of_many_batches_is_undone_and_redone_exactly(project):
    before = saved_state(project)
    rows = (
        f'{"ab"[n % 2]}.wav,{n / 700},5.5,{("Tit", "", "Pic-épeiche")[n % 3]},"{n}% ""a"""'
        for n in range(1200)
    )
    bring(project, "t.csv", "file,start,end,label,note", *rows)
    after = saved_state(project)
    assert len(annotations(project)) == 1200
    project.undo()
    assert saved_state(project) == before
    project.redo()
    assert saved_state(project) == after
