"""Exporting annotations and detections, and reading them back."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark.engine.core.annotation import Annotation, Scope, Verdict
from earmark.engine.core.box import Box
from earmark.engine.formats.tables import csv_out
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows.editing.annotate import add_box, give_verdict
from earmark.engine.workflows.exporting.marks import MarkSelection, export_marks
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.setup.create import ProjectSetup, create_project
from support.commands import run
from support.sounds import pitch, write
from support.systems import not_under_wine
from support.tasks import Log, read_csv

OUTS = {
    "raven": "tables",
    "raven-multi": "all.txt",
    "audacity": "labels",
    "textgrid": "grids",
    "csv": "all.csv",
}
LABELS = [
    "Wren",
    "Mésange bleue",
    "Tit, Blue",
    'The "chip"',
    '"chip',
    "=1+1",
    "ミソサザイ",
    "12",
    "#3",
    "Total",
    "a;b",
    "",
]
MARKS = st.lists(
    st.tuples(
        st.integers(1, 3),
        st.sampled_from(LABELS),
        st.tuples(st.floats(0, 1.9), st.floats(0, 1)),
        st.none() | st.tuples(st.floats(1, 3000), st.floats(1, 900)),
        st.sampled_from(Verdict),
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda mark: (mark[0], round(mark[2][0], 2)),
)


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    for name in ("nörd/a.wav", "süd/a.wav", "süd/a.flac"):
        write(folder / "audio" / name, seconds=3, rate=8000)
    return create_project(folder / "p", folder / "audio", None, Log(), ProjectSetup(folder_labels=False))


def copy(project, folder):
    return ProjectFolder.open(Path(shutil.copytree(project.folder, folder)))


def files(out):
    return sorted(out.rglob("*.*")) if out.is_dir() else [out]


def said(project):
    return [
        (r.path, a.label, a.verdict, a.scope, pytest.approx(tuple(vars(a.box).values()), abs=1e-8))
        for r in project.recordings()
        for a in sorted(r.annotations, key=lambda a: a.start_s)
    ]


@pytest.mark.parametrize("layout", OUTS)
@settings(max_examples=25)
@given(marks=MARKS)
def test_export_then_import_gives_back_the_same_boxes(blank, layout, marks):
    with TemporaryDirectory() as scratch:
        first, second, out = (
            copy(blank, Path(scratch, "1")),
            copy(blank, Path(scratch, "2")),
            Path(scratch, OUTS[layout]),
        )
        with first.editing("Marked") as edit:
            for source, label, (start_s, length_s), band, verdict in marks:
                box = (start_s, start_s + length_s, *((band[0], sum(band)) if band else (0, 0)))
                scope = Scope.BOX if band else Scope.SPAN
                edit.put_annotation(source, Annotation(label, *box, verdict if label else Verdict.YES, scope))
        export_marks(first, MarkSelection(), layout, out, Log())
        import_files(second, files(out), Log())
        assert said(second) == [(*rest, box.expected) for *rest, box in said(first)]
        assert "Added" not in import_files(first, files(out), Log())


@pytest.mark.parametrize("layout", OUTS)
def test_detections_come_back_as_detections_with_their_scores_and_verdicts(blank, tmp_path, layout):
    first, second, out = copy(blank, tmp_path / "1"), copy(blank, tmp_path / "2"), tmp_path / OUTS[layout]
    rows = "nörd/a.wav,0,1,,,Wren,0.9\nsüd/a.wav,1,2,500,900,Owl,0.25\nsüd/a.wav,2,3,500,900,Owl,0.5\n"
    (tmp_path / "d.csv").write_text(f"file,start,end,low,high,label,score\n{rows}", "utf-8")
    import_files(first, [tmp_path / "d.csv"], Log())
    give_verdict(first, 1, "Wren", Box(0, 1, 0, 0), Verdict.YES, Scope.SPAN)
    give_verdict(first, 3, "Owl", Box(1, 2, 500, 900), Verdict.NO)
    run("export", first.folder, "--format", layout, "--out", out, "--what", "detections")
    run("import", second.folder, out)
    before, after = (stored_detections(each).found for each in (first, second))
    assert (after.labels, after.rows.tolist()) == (before.labels, before.rows.tolist())
    assert after.statuses(second.recordings()).tolist() == [1, 2, 0]
    run(
        "export",
        first.folder,
        "--format",
        "csv",
        "--out",
        tmp_path / "v.csv",
        "--what",
        "detections",
        "--verified-only",
    )
    assert [(row["label"], row["site"]) for row in read_csv(tmp_path / "v.csv")] == [("Wren", "nörd")]


@pytest.fixture
def boxed(project):
    add_box(project, 2, Box(0.2, 0.5, 1300, 1700), "Mésange")
    add_box(project, 4, Box(0.8, 1.1, 3800, 4200.5), "Middle")
    return project


@not_under_wine("crowsetta's pydantic needs a system library that is missing")
def test_an_independent_reader_agrees_and_begin_time_runs_on_through_the_files(boxed, tmp_path):
    import crowsetta

    for layout, out in OUTS.items():
        run("export", boxed.folder, "--format", layout, "--out", tmp_path / out)

    def raven(name):
        table = crowsetta.formats.bbox.Raven.from_file(tmp_path / name)
        return [(b.onset, b.offset, b.low_freq, b.high_freq, b.label) for b in table.to_bbox()]

    assert raven("tables/01.Table.1.selections.txt") == [(0.2, 0.5, 1300, 1700, "Mésange")]
    assert raven("all.txt")[1] == (2.8, 3.1, 3800, 4200.5, "Middle")
    (box,) = crowsetta.formats.bbox.AudBBox.from_file(tmp_path / "labels/03.labels.txt").to_bbox()
    assert (box.onset, box.offset, box.low_freq, box.high_freq, box.label) == (
        0.8,
        1.1,
        3800,
        4200.5,
        "Middle",
    )
    assert (tmp_path / "all.csv").read_bytes().startswith(b"\xef\xbb\xbffile,start,end,low_hz,high_hz,label")


def test_clips_hold_the_marked_sounds(boxed, tmp_path):
    run("export", boxed.folder, "--format", "clips", "--out", tmp_path / "clips", "--label", "middle")
    (row,) = read_csv(tmp_path / "clips" / "clips.csv")
    samples, rate = soundfile.read(tmp_path / "clips" / row["clip"])
    assert row["clip"].startswith("Middle/") and (len(samples) / rate, pitch(samples, rate)) == pytest.approx(
        (0.4, 4000), rel=0.01
    )


def test_with_no_annotations_it_is_the_rules_detections_and_nothing_gives_no_file(project, tmp_path):
    run("export", project.folder, "--format", "csv", "--out", tmp_path / "d.csv", "--label", "Low")
    rows = read_csv(tmp_path / "d.csv")
    assert len(rows) == 12 and {(row["detector"], row["verdict"]) for row in rows} == {
        ("Earmark", "unverified")
    }
    for layout, out in OUTS.items():
        result = run(
            "export", project.folder, "--format", layout, "--out", tmp_path / out, "--verified-only", status=1
        )
        assert "no verified detections" in result.stderr and not (tmp_path / out).exists()


def test_audacity_gets_a_label_as_it_was_typed(project, tmp_path):
    add_box(project, 2, Box(0.25, 0.5, 1300, 1700), '"Chip" note, 6"')
    run("export", project.folder, "--format", "audacity", "--out", tmp_path / "labels.txt")
    assert (tmp_path / "labels.txt").read_bytes() == b'0.25\t0.5\t"Chip" note, 6"\n\\\t1300.0\t1700.0\n'


def test_two_labels_never_share_a_folder_of_clips(project, tmp_path):
    labels = [
        "Great/Blue Tit",
        "Great Blue Tit",
        "great-blue tit",
        "great:blue tit",
        "Great Blue Tit 2",
        "no label",
        "",
    ]
    labels += ["x" * 60 + "a", "x" * 60 + "b"]
    for at, label in enumerate([*labels, labels[0]]):
        add_box(project, 2, Box(at / 10, at / 10 + 0.05, 1300, 1700), label)
    run("export", project.folder, "--format", "clips", "--out", tmp_path / "clips")
    pairs = {(row["label"], row["clip"].split("/")[0]) for row in read_csv(tmp_path / "clips/clips.csv")}
    assert len(pairs) == len({folder.casefold() for _, folder in pairs}) == len(labels)
    assert {("Great/Blue Tit", "Great_Blue_Tit"), ("Great Blue Tit", "Great_Blue_Tit_2")} <= pairs


@pytest.mark.parametrize(("most", "warns"), [(3, False), (2, True)])
def test_a_csv_that_excel_would_cut_short_says_so(boxed, tmp_path, monkeypatch, most, warns):
    monkeypatch.setattr(csv_out, "EXCEL_ROWS", most)
    for command in (("export", boxed.folder, "--format", "csv"), ("measure", boxed.folder)):
        said = run(*command, "--out", tmp_path / "all.csv").stderr
        assert ("all.csv has 3 rows, and Excel shows only the first 2" in said) is warns
        assert len(read_csv(tmp_path / "all.csv")) == 2


def test_praatio_reads_overlapping_marks_on_tiers_that_are_filled_end_to_end(boxed, tmp_path):
    from praatio import textgrid

    add_box(boxed, 2, Box(0.4, 0.75, 3000, 4000), 'The "chip"')
    run("export", boxed.folder, "--format", "textgrid", "--out", tmp_path / "grids")
    grid = textgrid.openTextgrid(str(tmp_path / "grids/01.TextGrid"), True, reportingMode="error")
    assert grid.tierNames == ("species", "band (Hz)", "species 2", "band (Hz) 2")
    assert list(map(tuple, grid.getTier("species").entries)) == [
        (0, 0.2, ""),
        (0.2, 0.5, "Mésange"),
        (0.5, 2, ""),
    ]
    assert [tier.entries[1].label for tier in grid.tiers[2:]] == ['The "chip"', "3000.0-4000.0"]
