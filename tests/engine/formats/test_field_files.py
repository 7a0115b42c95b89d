"""The right answers for real files from other programs and from recorders."""

import json
from collections import Counter

import pytest

from earmark.engine.project.project_folder import ProjectFolder
from support.commands import run


@pytest.fixture
def field(data):
    return data / "field-files"


def facts(folder, pattern):
    (path,) = folder.glob(pattern)
    return json.loads(run("inspect", path, "--json").stdout)


def place(row):
    decimals = {"start": 4, "end": 4, "low_hz": 1, "high_hz": 1}
    return *(row[key] and round(row[key], places) for key, places in decimals.items()), row["label"]


def marks(project):
    return {recording.path: recording.annotations for recording in ProjectFolder.open(project).recordings()}


CHICKADEE = (0, 3, None, None, "Black-capped Chickadee")


@pytest.mark.parametrize(
    ("pattern", "layout", "count", "first"),
    [
        ("raven/*Segment_01*", "raven", 0, None),
        ("raven/*Segment_02*", "raven", 6, (154.3878, 154.9116, 2878.2, 4049.0, "EATO")),
        ("raven/*Segment_07.*", "raven", 279, (0.1781, 3.3904, 1340.5, 2899.9, "NOCA")),
        ("raven/raven_with*", "raven", 1, (1.8976, 4.1106, 1326.3, 3266.5, "CSWA")),
        ("raven-multifile/LBH m*", "raven", 11, (1.1694, 1.3424, 2220.1, 8604.4, None)),
        ("raven-multifile/LBH 1*", "raven", 3, (1.1694, 1.3424, 2220.1, 8604.4, None)),
        ("audacity/spinetail.txt", "audacity", 18, (0.1014, 0.3675, 6441.1, 12296.6, "SP")),
        ("audacity/405*", "audacity", 61, (0, 0.7698, None, None, "SIL")),
        ("birdnet/*table.txt", "birdnet", 25, CHICKADEE),
        ("birdnet/*results.txt", "birdnet", 33, CHICKADEE),
        ("birdnet/*.r.csv", "birdnet", 33, CHICKADEE),
        ("birdnet/*early.csv", "birdnet", 27, CHICKADEE),
        ("birdnet/*Combined*", "birdnet", 30, (24, 27, None, None, "Semipalmated Plover")),
        ("avianz/Y0*", "avianz", 2, (0.2097, 0.4355, 815, 8250, "Cat")),
        ("avianz/pure*", "avianz", 1, (0.0046, 4.87, 1233, 2749, None)),
        ("avianz/Crickets*", "avianz", 0, None),
        ("sonic-visualiser/*.xml", "sonic-visualiser", 5, (0.0272, 0.2776, 3689.7, 7904.6, None)),
        ("sonic-visualiser/*.csv", "sonic-visualiser", 9, (0.0958, 0.1408, None, None, "Unknown")),
    ],
)
def test_annotation_files(field, pattern, layout, count, first):
    found = facts(field, pattern)
    rows = found["annotations"]
    assert (found["kind"], found["format"], len(rows)) == ("annotations", layout, count)
    assert not rows or place(rows[0]) == first
    assert all((row["confidence"] is not None) == (layout == "birdnet") for row in rows)
    assert all((row["high_hz"] is None) == (first[3] is None) for row in rows)


def test_tables_over_several_files(field):
    assert len({row["file"] for row in facts(field, "birdnet/*Combined*")["annotations"]}) == 22
    rows = facts(field, "raven-multifile/LBH m*")["annotations"]
    assert list(Counter(row["file"] for row in rows).values()) == [3, 2, 3, 3]
    assert rows[-1]["file"].endswith("Phae.long4.wav") and place(rows[-1])[:2] == pytest.approx(
        (0.145, 0.2901), abs=1e-4
    )


def test_label_tables(field, data):
    assert list(facts(field, "kaleidoscope/meta.csv")["labels"].values()) == [None] * 10
    birdclef = facts(field, "labels/*")["labels"]
    assert (len(birdclef), sum(len(labels) > 1 for labels in birdclef.values())) == (60, 30)
    tidy, published = (
        {
            name.rpartition(".")[0]: set(labels)
            for name, labels in facts(data / "nips4b", table)["labels"].items()
        }
        for table in ("labels.csv", "labels_as_published.csv")
    )
    assert published == tidy


@pytest.mark.parametrize(
    ("pattern", "rate", "seconds", "start"),
    [
        ("audiomoth_gps.wav", 48_000, 2, "2024-05-28T10:00:00+00:00"),
        ("veryshort.wav", 44_100, 0.142, "2021-09-24T06:52:00+00:00"),
        ("AudiomothNo*", 250_000, 0.105, "2024-09-03T19:31:30+01:00"),
        ("20180530*", 384_000, 0.5, "2018-05-30T21:35:16"),
        ("S4A*", 22_000, 10, "2019-05-22T06:00:00"),
    ],
)
def test_recorders(field, pattern, rate, seconds, start):
    found = facts(field / "recorders", pattern)
    assert (found["sample_rate"], found["start_time"]) == (rate, start)
    # That AudioMoth's comment tells of its amplitude threshold.
    assert ["triggered" in each for each in found["warnings"]] == [True] * (pattern == "AudiomothNo*")
    assert found["seconds"] == pytest.approx(seconds, abs=0.001)


def test_a_header_with_no_audio_is_said_clearly_and_the_run_goes_on(field, tmp_path):
    assert "empty_2c.wav: holds no audio" in run("inspect", field / "recorders/empty_2c.wav", status=1).stderr
    assert "5 recordings" in (made := run("new", tmp_path / "p", field / "recorders").stdout)
    assert "Damaged or doubtful (2): " in made and "empty_2c.wav (holds no audio)" in made


@pytest.mark.parametrize(
    ("pattern", "sizes"),
    [
        *((name, (92, 476, 166, 1)) for name in ("musk1/clean1.data", "musk1/musk1.csv")),
        ("mlsp2013/miml_birds.arff", (257, 2062, 38, 19)),
        ("hja/*features.txt", (548, 10_232, 38, 13)),
        ("andrews/fox*", (200, 1320, 230, 1)),
    ],
)
def test_bags(data, pattern, sizes):
    found = facts(data, pattern)
    assert (found["bags"], found["instances"], found["features"], len(found["labels"])) == sizes


def test_rows_past_the_end_are_reported_and_an_empty_table_means_checked(field, tmp_path):
    run("new", project := tmp_path / "p", field / "raven")
    result = run("import", project, *sorted(field.glob("raven/Rec*.txt")))
    assert [len(each) for each in marks(project).values()] == [9]
    assert "270 of its rows start after the end" in result.stderr
    assert "no recording is called Recording_1_Segment_02" in result.stderr
    run("undo", project)
    run("import", project, *field.glob("raven/*_01*"), "--recording", "Recording_1_Segment_07-snippet")
    assert ProjectFolder.open(project).recordings()[0].labels == ()


def test_unlabelled_boxes_reach_their_own_files_and_leave_them_unchecked(field, tmp_path):
    run(
        "new",
        project := tmp_path / "p",
        field / "raven-multifile",
        "--labels",
        *field.glob("raven-m*/LBH m*"),
    )
    assert [len(each) for each in marks(project).values()] == [3, 2, 3, 3]
    assert all(recording.labels is None for recording in ProjectFolder.open(project).recordings())


def test_a_layer_at_another_rate_is_reported_and_the_wavs_rate_is_offered(field, tmp_path):
    run("new", project := tmp_path / "p", field / "sonic-visualiser")
    layer = field / "sonic-visualiser/20210502_040000.xml"
    warned = run("import", project, layer).stderr
    assert all(part in warned for part in ("44,100", "48,000", "ends at 1.052 s", "--audio-rate"))
    run("undo", project)
    assert "past the end" not in run("import", project, layer, "--audio-rate").stderr
    assert marks(project)["20210502_040000.WAV"][-1].end_s == pytest.approx(46_400 / 48_000)
