"""Importing labels, annotations, detections and sites into a project."""

import pytest

from earmark.engine.core.annotation import Scope, Verdict
from earmark.engine.core.errors import InputError
from earmark.engine.core.recording import ABSENT, PRESENT, UNCHECKED
from earmark.engine.project.sites import folder_sites, sites_of
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows.editing.annotate import give_verdict
from earmark.engine.workflows.editing.species_list import rename_label
from earmark.engine.workflows.importing.options import ImportOptions
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.setup.create import ProjectSetup, create_project
from support.edits import saved_state
from support.sounds import write
from support.tasks import Log

BIRDNET = "Start (s),End (s),Scientific name,Common name,Confidence,File\n"


@pytest.fixture
def sites(tmp_path):
    """An unlabelled project whose two sites use the same file name."""
    for seed, name in enumerate(("north/a.wav", "süd/a.wav", "north/b.1.WAV", "north/b.2.WAV")):
        write(tmp_path / "audio" / name, seconds=30 if seed == 0 else 3, rate=8000, seed=seed)
    return create_project(tmp_path / "p", tmp_path / "audio", None, Log(), ProjectSetup(folder_labels=False))


def bring(project, files, log=None, **options):
    paths = [project.folder.parent / name for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    return import_files(project, paths, log or Log(), ImportOptions(**options))


def by_path(project):
    return {recording.path: recording for recording in project.recordings()}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("audio/süd/a.txt", "süd/a.wav"),
        ("tables/north/a.Table.1.selections.txt", "north/a.wav"),
        ("b.2.labels.txt", "north/b.2.WAV"),
        ("B.1_labels.txt", "north/b.1.WAV"),
        ("b.1.wav.BirdNET.results.txt", "north/b.1.WAV"),
    ],
)
def test_a_file_that_names_no_recording_goes_by_its_own_name(sites, name, path):
    bring(sites, {name: "1\t2\tWren\n"})
    assert [each.path for each in sites.recordings() if each.annotations] == [path]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.txt", "could be about any of"),
        ("b.3.txt", "no recording is called b.3"),
        ("audio/süd/b.1.txt", "no recording"),
    ],
)
def test_and_is_never_given_to_a_recording_that_is_only_like_it(sites, name, message):
    with pytest.raises(InputError, match=message):
        bring(sites, {name: "1\t2\tWren\n"})
    assert "1 annotation" in bring(sites, {name: "1\t2\tWren\n"}, recording="süd/a")


def test_an_import_is_all_or_nothing_is_undone_in_one_step_and_adds_nothing_twice(project):
    files = {
        "lists.csv": "file,labels\n00.wav,Owl\n",
        "01.txt": "0.25\t0.5\tlow\n\\\t1000\t2000\n1\t1.5\tOwl\n",
        "birdnet.csv": f"{BIRDNET}0,1.5,Strix aluco,Owl,0.9,/card/02.wav\n",
    }
    before = saved_state(project)
    with pytest.raises(InputError, match=r"02\.txt, row 2"):
        bring(project, {**files, "02.txt": "0\t1\tOwl\nx\t1\tOwl\n"})
    assert saved_state(project) == before
    assert "Added 2 annotations and 1 detection to 2 recordings" in bring(project, files)
    after, entries = saved_state(project), len(project.history())
    assert [(a.label, a.scope) for a in project.recordings()[1].annotations] == [
        ("Low", "box"),
        ("Owl", "span"),
    ]
    assert "Left out 3 rows that the project has already" in bring(project, files)
    assert (saved_state(project), len(project.history())) == (after, entries)
    project.undo()
    assert saved_state(project) == before
    project.redo()
    assert saved_state(project) == after and len(stored_detections(project).found) == 1


def test_rows_outside_the_audio_are_reported(sites):
    bring(sites, {"b.1.txt": "1\t2\ta\n2\t9\tb\n3\t4\tc\n1\t2\td\n\\\t5000\t6000\n"}, log := Log())
    assert [(a.label, a.end_s) for a in by_path(sites)["north/b.1.WAV"].annotations] == [("a", 2), ("b", 3)]
    assert [warning[-5:] for warning in log.warnings] == ["row 2", "row 3", "row 4"]
    assert all(words in log.text for words in ("start after the end", "cut short", "above the highest"))


def test_a_fully_marked_recording_lacks_a_label_wherever_it_has_no_mark(sites):
    table = "file,start,end,label\nnorth/a.wav,12,13,Wren\nsüd/a.wav,,,\nb.1.wav,1,2,Unknown\n"
    bring(sites, {"t.csv": table})
    marked, quiet, doubtful = map(by_path(sites).get, ("north/a.wav", "süd/a.wav", "north/b.1.WAV"))
    assert [marked.clip_states(at, at + 10)["Wren"] for at in (0, 10, 20)] == [ABSENT, PRESENT, ABSENT]
    assert (marked.state("Owl"), quiet.state("Wren"), doubtful.state("Wren")) == (ABSENT, ABSENT, UNCHECKED)
    sites.undo()
    bring(sites, {"t.csv": table}, unlisted_absent=False)
    marked = by_path(sites)["north/a.wav"]
    assert (marked.clip_states(0, 10)["Wren"], marked.state("Owl")) == (UNCHECKED, UNCHECKED)


def test_unlisted_species_can_be_left_unchecked_while_a_nought_is_still_absent(sites):
    bring(sites, {"t.csv": "file,Wren,Owl,Tit\nb.1.wav,1,0,\nb.2.wav,0,1,1\n"}, unlisted_absent=False)
    assert list(map(by_path(sites)["north/b.1.WAV"].state, ("Wren", "Owl", "Tit"))) == [
        PRESENT,
        ABSENT,
        UNCHECKED,
    ]


def test_detections_are_unverified_and_label_only_above_a_threshold_and_never_over_a_person(sites):
    rows = (("Wren", 0.9, "b.1"), ("Owl", 0.3, "b.1"), ("Wren", 0.9, "b.2"), ("Tit", 0.2, "süd/a"))
    table = {"b.csv": BIRDNET + "".join(f"0,3,{n} sp,{n},{score},{file}.wav\n" for n, score, file in rows)}
    bring(sites, {"l.csv": "file,labels\nb.2.wav,\n", "s.csv": "code,common name\nWR,Wren\n", **table})
    found = stored_detections(sites).found
    assert found.labels == ("Owl", "Tit", "WR") and not found.statuses(sites.recordings()).any()
    assert [each.labels for each in sites.recordings()] == [None, None, (), None]
    assert "unverified labels to 2" in bring(sites, table, weak=0.8)
    weak, persons = by_path(sites)["north/b.1.WAV"], by_path(sites)["north/b.2.WAV"]
    assert list(map(weak.state, ("WR", "Owl", "Tit"))) == [PRESENT, UNCHECKED, ABSENT]
    assert (weak.details.listed_by, persons.labels, len(sites.runs())) == ("BirdNET at 0.8", (), 1)
    give_verdict(sites, weak.id, "Owl", found.box(0), Verdict.NO, Scope.SPAN)
    rename_label(sites, "Owl", "Tit")
    found = stored_detections(sites).found
    assert sorted(zip(map(found.label, range(4)), found.rows["score"], strict=True))[:2] == [
        ("Tit", 0.2),
        ("Tit", 0.3),
    ]


def test_rules_are_learnt_from_annotations_alone(survey, method, tmp_path):
    rows = [f"{n:02}.wav,0.2,0.5,1300,1700,Low" if n % 2 else f"{n:02}.wav,,,,," for n in range(24)]
    (tmp_path / "t.csv").write_text("\n".join(["file,start,end,low_hz,high_hz,label", *rows]))
    project = create_project(tmp_path / "p", survey / "audio", tmp_path / "t.csv", Log())
    assert [(rule.support, rule.precision) for rule in learn(project, method, Log()).model.rules] == [(12, 1)]


def test_sites_come_from_folders_or_from_a_table_of_files_recorders_or_folders(sites):
    assert set(folder_sites(["2024/a/Data/x.wav", "2024/b/20240501/x.wav", "x.wav"]).values()) == {"a", "b"}
    assert set(folder_sites(["[s]/wood/a/x.wav", "[s]/wood/b/x.wav"]).values()) == {"a", "b"}
    assert sites_of(sites, sites.recordings())["süd/a.wav"] == "süd"
    bring(sites, {"f.csv": "folder,site\nNorth,Wood\nsüd,Pond\n"})
    bring(sites, {"g.csv": "file,site\nb.2.wav,Hedge\n"})
    assert sorted(sites_of(sites, sites.recordings()).values()) == ["Hedge", "Pond", "Wood", "Wood"]
