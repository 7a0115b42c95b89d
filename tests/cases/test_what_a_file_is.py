"""The commands agree on what a file is, say how they read it, and read a folder of results whole."""

import json
import shutil

import pytest

from earmark.engine.project.project_folder import ProjectFolder
from support.commands import run
from support.sounds import write

BIRDNET = "Start (s),End (s),Scientific name,Common name,Confidence,File\n"
OWL = "0.0,1.0,Strix aluco,Tawny Owl,0.8123,D:\\north\\a.wav\n"
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\t"
NIGHTHAWK = "start_sec,end_sec,filename,predicted_category,prob\n"
ODD = "Tonspur;Vogel;Wetter\n"
PICKS = ("--column", "file=Tonspur", "--column", "label=Vogel")


@pytest.fixture(scope="module")
def _made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    for seed, name in enumerate("ab"):
        write(folder / "audio" / f"{name}.wav", seed=seed, rate=8000)
    run("new", folder / "p", folder / "audio")
    return folder


@pytest.fixture
def here(_made, tmp_path, monkeypatch):
    """The working folder, with the recordings a and b in ``audio`` and their unlabelled project in ``p``."""
    monkeypatch.chdir(shutil.copytree(_made, tmp_path / "here"))
    return tmp_path / "here"


def put(folder, files, encoding="utf-8"):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))


def facts(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def labels(project):
    return [recording.labels for recording in ProjectFolder.open(project).recordings()]


FOLDERS = {
    "BirdNET": (
        {
            "a.BirdNET.results.csv": BIRDNET + OWL,
            "b.BirdNET.results.csv": BIRDNET,
            "BirdNET_CombinedTable.csv": BIRDNET + OWL,
        },
        {
            "birdnet.analyze-params.csv": ("\ufeffParameter,Value\nModel,birdnet\n", "settings"),
            "BirdNET_SelectionTable.list.txt": ("D:\\north\\a.wav\nD:\\north\\b.wav\n", "list of the files"),
            "b.BirdNET.results.txt": ("", "empty"),
            "a.BirdNET.results.txt": ("0.0\t1.0\tStrix aluco_Tawny Owl\t0.8123\n", "repeats"),
            "BirdNET_AudacityLabels.txt": ("0.0\t1.0\tStrix aluco_Tawny Owl\t0.8123\n", "no recording"),
            "BirdNET_CombinedTable.parquet": (b"PAR1\0\0", "Parquet"),
            "error_log.txt": ('Traceback\n  File "analyze.py, line 3\n', "log"),
            "species_list.txt": ("Strix aluco_Tawny Owl\n", "species list"),
            "done.txt": ("a.wav,ok\nb.wav,ok\n", "lists files"),
            "run.txt": ("threads = 4\nlocale = de\n", "settings"),
        },
    ),
    "HawkEars": (
        {"scores.csv": "recording,name,start_time,end_time,score\na,COYE,0.0,1.0,0.912\n"},
        {"a_scores.txt": ("0\t1\tCOYE;0.912\n", "repeats"), "b_scores.txt": ("", "empty")},
    ),
    "Nighthawk": (
        {"a_detections.csv": NIGHTHAWK + "0.4,1.6,a.wav,swathr,0.9534\n"},
        {
            "a_audacity.txt": ("0.4\t1.6\tswathr (0.953)\n\\\t0\t3000\n", "repeats"),
            "a_duration.txt": ("2.0\n", "length"),
            "a_family.csv": ("start_sec,end_sec,class,prob\n0.4,1.4,Turdidae,0.98\n", "one rank"),
        },
    ),
}


@pytest.mark.parametrize("program", FOLDERS)
def test_a_results_folder_is_read_whole_and_its_other_files_are_listed(here, program):
    used, others = FOLDERS[program]
    put(here / "out", used | {name: content for name, (content, _) in others.items()})
    for result in (facts("import", "p", "out"), facts("new", "q", "audio", "--labels", "out")):
        assert "Added 1 detection to 1 recording." in result["summary"]
        assert {(each["file"][4:], each["whose"]) for each in result["files"]} == {
            (name, "machine") for name in used
        }
        reasons = {each["file"][4:]: each["reason"] for each in result["passed_over"]}
        assert reasons.keys() == others.keys()
        for name, (_, word) in others.items():
            assert word in reasons[name] and name in "\n".join(result["warnings"])
    assert labels(here / "p") == labels(here / "q") == [None, None]


def test_a_folder_is_inspected_as_it_would_be_imported(here):
    put(here / "audio", {"a.BirdNET.results.csv": BIRDNET + OWL, "CONFIG.TXT": "Gain : 2\n", "c.wv": b"wvpk"})
    found = facts("inspect", "audio")
    assert (found["recordings"], len(found["files"]), len(found["passed_over"])) == (3, 1, 1)
    assert found["warnings"][-1].endswith("cannot be decoded: c.wv")


def test_another_species_at_the_same_time_is_no_repeat(here):
    put(here / "out", {"a.csv": BIRDNET + OWL, "a_scores.txt": "0\t1\tCOYE;0.812\n"})
    assert "Added 2 detections" in run("import", "p", "out").stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", BIRDNET + "0.0,soon,Strix aluco,Tawny Owl,0.8,b.wav\n"),
        ("b.txt", "0\t1\tWren\n1\tx\tWren\n"),
        ("b_summary.txt", RAVEN + "Species\n1\tSpectrogram 1\t1\t0\tx\t1\t2\tWren\n"),
        ("b.BirdNET.results.csv", b"\0" * 100),
        ("mine.csv", "file,labels\n,Wren\n"),
    ],
)
def test_a_damaged_table_in_a_folder_stops_the_import(here, name, content):
    put(here / "out", {"a.BirdNET.results.csv": BIRDNET + OWL, name: content})
    assert name in run("import", "p", "out", status=1).stderr.partition("Error")[2]
    assert not ProjectFolder.open(here / "p").runs()


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        ("Parameter,Value\nModel,birdnet\n", "a program's settings"),
        ("a.wav\nb.wav\n", "a list of recordings"),
        ("We left the recorder by the pond for a week, and then moved it.\n", "notes or a log"),
        ('{"model": "birdnet"}', "JSON"),
        ("Species,Count\nWren,3\n", "--as species"),
        (ODD + "1;Wren;Sonne\n", "does not know: 'Tonspur', 'Vogel', 'Wetter'. Say what each column holds"),
    ],
)
def test_every_command_says_the_same_of_a_file_that_it_cannot_use(here, content, seems):
    put(here, {"t.csv": content})
    commands = (("inspect",), ("import", "p"), ("new", "q", "audio", "--labels"))
    (error,) = {run(*command, "t.csv", status=1).stderr.partition("Error")[2] for command in commands}
    assert seems in error and "needs a" not in error


def test_lists_by_the_minute_are_labels_and_instances_are_bags_in_every_command(here):
    lists = 'recording,minute,species\na,1,"AMRO,COLO"\nb,1,AMRO\nb,2,SWTH\n'
    put(here, {"lists.csv": lists, "bags.csv": "file,f1,f2,label\nx,0.1,0.2,1\nx,0.3,0.7,1\ny,0.5,0.1,0\n"})
    assert [facts("inspect", name)["kind"] for name in ("lists.csv", "bags.csv")] == ["labels", "bags"]
    assert "a label table" in run("new", "q", "lists.csv", status=1).stderr
    assert "2 bags" in run("new", "q", "bags.csv").stdout
    put(here, {"b.arff": "@relation r\n"})
    assert "feature bags" in run("import", "p", "b.arff", status=1).stderr


def test_the_commands_say_whose_marks_they_are_and_let_the_user_switch(here):
    put(here, {"t.csv": "file,start,end,label,confidence\na.wav,0,1,Wren,1\n"})
    for command in (("inspect",), ("import", "p"), ("new", "q", "audio", "--labels")):
        said = run(*command, "t.csv").stdout
        assert "a machine's" in said and "leave a recording unchecked" in said and "--as annotations" in said
    assert labels(here / "p") == labels(here / "q") == [None, None]
    (account,) = facts("new", "r", "audio", "--labels", "t.csv", "--as", "annotations")["files"]
    assert (account["whose"], account["checks_recordings"]) == ("person", True)
    assert labels(here / "r") == [("Wren",), None]


def test_an_encoding_is_shown_and_can_be_named(here):
    put(here, {"t.csv": "file,labels\na.wav,Střízlík\n"}, "cp1250")
    assert "read as Windows-1252" in run("inspect", "t.csv").stdout
    assert facts("inspect", "t.csv", "--encoding", "cp1250")["encoding"] == "Windows-1250"
    run("import", "p", "t.csv", "--encoding", "Windows-1250")
    run("new", "q", "audio", "--labels", "t.csv", "--encoding", "Windows-1250")
    assert labels(here / "p") == labels(here / "q") == [("Střízlík",), None]
    run("import", "p", "t.csv", "--encoding", "Elvish", status=2)


def test_picked_columns_are_remembered_changed_and_forgotten(here):
    reordered = "Field sheet\nwetter,VOGEL,Tonspur\nRegen,Owl,b\n"
    put(here, {"1.csv": ODD + "a;Wren;Sonne\n", "2.csv": reordered, "3.csv": "Tonspur;Vogel\nb;Owl\n"})
    run("inspect", "1.csv", *PICKS)
    run("inspect", "2.csv", status=1)  # Only an import makes a choice last.
    run("new", "q", "audio", "--labels", "1.csv", *PICKS)
    assert "picked for 1.csv were remembered" in run("import", "p", "2.csv").stderr
    assert labels(here / "p") == [None, ("Owl",)]
    run("inspect", "3.csv", status=1)
    run("import", "p", "1.csv", "--column", "file=Tonspur", "--column", "label=Wetter")
    changed = facts("inspect", "2.csv")
    assert (changed["labels"], changed["columns_remembered"]) == ({"b": ["Regen"]}, True)
    assert "Forgot the columns" in run("inspect", "2.csv", "--forget-columns", status=1).stderr
    run("inspect", "1.csv", status=1)


@pytest.mark.parametrize(
    "damage", [b"[{\xff", b"7", b'[1, {"headings": ["Tonspur", 2], "picks": {"file": 1}, "made_for": "x"}]']
)
def test_damaged_settings_do_no_harm(here, settings_folder, damage):
    put(settings_folder, {"columns.json": damage})
    put(here, {"1.csv": ODD + "a;Wren;Sonne\n"})
    run("inspect", "1.csv", status=1)
    run("import", "p", "1.csv", *PICKS)
    assert facts("inspect", "1.csv")["labels"] == {"a": ["Wren"]}


def test_settings_that_cannot_be_written_do_not_stop_an_import(here, monkeypatch):
    put(here, {"1.csv": ODD + "a;Wren;Sonne\n"})
    monkeypatch.setenv("EARMARK_SETTINGS", str(here / "1.csv"))
    assert "will not be remembered" in run("import", "p", "1.csv", *PICKS).stderr
    assert labels(here / "p") == [("Wren",), None]
