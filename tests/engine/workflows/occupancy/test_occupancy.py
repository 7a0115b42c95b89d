"""The 1/0/NA table, its effort and its songs, from made-up seasons whose right answers are known."""

import csv
import shutil
import subprocess
from datetime import date

import numpy as np
import pytest

from earmark.engine.core.annotation import Scope, Verdict
from earmark.engine.core.errors import InputError
from earmark.engine.core.origin import Origin
from earmark.engine.core.recording import PRESENT, FileHeader, FileInfo, ReadStatus
from earmark.engine.project.least_scores import set_least_score
from earmark.engine.workflows.editing import give_verdicts
from earmark.engine.workflows.occupancy import (
    HistoryChoice,
    cell_evidence,
    current_records,
    detection_history,
    season_days,
    tables_beside,
    write_tables,
)
from earmark.engine.workflows.occupancy.dates import believable_days
from support.commands import run
from support.made_seasons import LABEL, add_season, say
from support.tasks import Log

SEASON = {
    "Marsh/M_20240501_060000.wav": [(10, 0.9, 1), (10.5, 0.8, 1), (40, 0.6, 2)],
    "Marsh/M_20240501_070000.wav": [(5, 0.7, 1)],
    "Marsh/M_20240502_060000.wav": [],
    "Marsh/M_20240505_060000.wav": [(20, 0.7, 1)],
    "Wood/W_20240501_060000.wav": [(30, 0.6, 1)],
    "Wood/W_20240502_060000.wav": None,
    "Wood/W_20240504_060000.wav": [],
    "Wood/W_20240505_060000.wav": [],
}


@pytest.fixture
def ids(project):
    """The ids of `SEASON`'s files, in order. The last one never held the bird's band."""
    return list(add_season(project, SEASON, unheard=["Wood/W_20240505_060000.wav"]).values())


@pytest.fixture
def export(project, tmp_path):
    """Runs the command, and returns its tables as ``{site: "1 0 NA"}``, with the headings under ``site``."""

    def run_command(*options):
        paths = {name: tmp_path / f"{name}.csv" for name in ("out", "effort", "songs", "sites")}
        named = [part for name, path in paths.items() for part in (f"--{name}", path)]
        tables = {"stderr": run("occupancy", project.folder, "--label", LABEL, *named, *options).stderr}
        for name, path in paths.items():
            with path.open(encoding="utf-8", newline="") as file:
                tables[name] = {
                    site: " ".join(cell or "_" for cell in row) for site, *row in csv.reader(file)
                }
        return tables

    return run_command


def days_of(project):
    return season_days(current_records(project, Log()), HistoryChoice(LABEL))


def test_every_date_has_a_column_and_nothing_unheard_is_an_absence(ids, export):
    tables = export()
    dates = " ".join(f"2024-05-0{day}" for day in range(1, 6))
    assert tables["out"] == {"site": dates, "Marsh": "1 0 NA NA 1", "Wood": "1 NA NA 0 NA"}
    assert tables["effort"] == {"site": dates, "Marsh": "20 10 0 0 10", "Wood": "10 0 0 10 0"}
    assert tables["songs"] == {"site": dates, "Marsh": "3 0 _ _ 1", "Wood": "1 _ _ 0 _"}
    assert tables["sites"]["Marsh"] == "unverified 0 2 3 2024-05-01 2024-05-05 0.6667 4 6"
    assert "no evidence of absence: 2 files" in tables["stderr"]


def test_verdicts_decide_the_cells_and_verified_only_leaves_the_rest_unknown(project, ids, export):
    say(project, ids[0], 10)
    say(project, ids[3], 20, Verdict.UNSURE)
    say(project, ids[4], 30, Verdict.NO)
    assert [export()["out"][site] for site in ("Marsh", "Wood")] == ["1 0 NA NA 1", "0 NA NA 0 NA"]
    strict = export("--verified-only")
    assert [strict["out"][site] for site in ("Marsh", "Wood")] == ["1 0 NA NA NA", "0 NA NA 0 NA"]
    assert (strict["songs"]["Marsh"], strict["effort"]["Marsh"]) == ("1 0 _ _ _", "20 10 0 0 10")
    assert strict["sites"]["Marsh"].startswith("verified 1 1 3 2024-05-01 2024-05-01")


@pytest.mark.parametrize(
    ("days", "headings", "marsh", "wood", "minutes"),
    [
        (2, "2024-05-01 2024-05-03 2024-05-05", "1 NA 1", "1 0 NA", "30 0 10"),
        (3, "2024-05-01 2024-05-04", "1 1", "1 0", "30 10"),
        (10**12, "2024-05-01", "1", "1", "40"),
    ],
)
def test_occasions_run_from_the_first_date(ids, export, days, headings, marsh, wood, minutes):
    tables = export("--days", days)
    assert (tables["out"], tables["effort"]["Marsh"]) == (
        {"site": headings, "Marsh": marsh, "Wood": wood},
        minutes,
    )


def test_the_dates_can_be_chosen(ids, export):
    assert export("--from", "2024-04-30", "--to", "2024-05-02")["out"] == {
        "site": "2024-04-30 2024-05-01 2024-05-02",
        "Marsh": "NA 1 0",
        "Wood": "NA 1 NA",
    }


@pytest.mark.parametrize("scope", Scope)
def test_a_persons_yes_is_a_presence_where_nothing_was_detected(project, ids, export, scope):
    say(project, ids[2], 100, scope=scope)
    say(project, ids[7], 100, scope=scope)
    tables = export("--verified-only")
    assert (tables["out"]["Marsh"], tables["songs"]["Marsh"]) == ("NA 1 NA NA NA", "_ 1 _ _ _")
    assert (tables["out"]["Wood"][-1], tables["effort"]["Wood"][-1], tables["songs"]["Wood"][-1]) == (
        "1",
        "0",
        "_",
    )


def test_a_list_alone_is_no_presence_but_is_pointed_out(project, ids, export):
    with project.editing("Listed") as edit:
        edit.set_state(ids[2], LABEL, PRESENT)
    tables = export()
    assert (
        tables["out"]["Marsh"] == "1 0 NA NA 1" and "M_20240502_060000.wav. A list alone" in tables["stderr"]
    )


def test_dated_examples_make_no_site_and_no_date(project, ids, export):
    before = export()["out"]
    header = FileHeader(
        "garden/a.wav", "a", FileInfo(ReadStatus.OK, 5, 22_050), Origin("2023-06-01T05:00:00")
    )
    project.put_headers([header])
    say(project, next(each.id for each in project.recordings() if each.path == header.path), 1)
    assert export()["out"] == before


def test_a_file_over_midnight_is_shared_in_the_projects_time_zone(project, export):
    add_season(project, {"Marsh/M_20240501_215500Z.wav": [(400, 0.9, 1)]})
    assert export()["out"] == {"site": "2024-05-01", "Marsh": "1"}
    run("settings", project.folder, "--time-zone", "Europe/Paris")
    tables = export()
    assert tables["out"] == {"site": "2024-05-01 2024-05-02", "Marsh": "0 1"}
    assert tables["effort"]["Marsh"] == "5 5"


@pytest.mark.parametrize("detector", ["Earmark", "BirdNET"])
def test_a_sound_over_midnight_is_on_both_dates_but_is_one_song(project, export, detector):
    files = {"Marsh/M_20240501_235500.wav": [(299.9, 0.9, 1)], "Wood/W_20240501_235500.wav": []}
    ids = add_season(project, files, detector=detector)
    assert export()["out"] == {"site": "2024-05-01 2024-05-02", "Marsh": "1 1", "Wood": "0 0"}
    say(project, ids["Wood/W_20240501_235500.wav"], 299.9)
    tables = export()
    assert tables["out"]["Wood"] == "1 1"
    if detector == "Earmark":
        assert (tables["songs"]["Marsh"], tables["songs"]["Wood"]) == ("1 0", "1 0")
    season = season_days(current_records(project, Log()), HistoryChoice(LABEL))
    for days in (range(1), range(1, 2), range(2)):
        assert [len(cell_evidence(season, site, days)) for site in (0, 1)] == [1, 1]


def test_undated_files_and_unset_clocks_are_left_out_aloud(project, export):
    odd = {"Fen/take1.wav": [(1, 0.9, 1)], "Fen/take2.wav": [], "Wood/W_19800101_000500.wav": [(1, 0.9, 1)]}
    add_season(project, SEASON | odd)
    tables = export()
    assert list(tables["out"]) == ["site", "Marsh", "Wood"] and len(tables["out"]["site"].split()) == 5
    for words in (
        "2 files with no date",
        "1 detection",
        "no row for Fen",
        "in each name",
        "1 file dated 1980",
    ):
        assert words in tables["stderr"]
    assert export("--from", "1980-01-01", "--to", "1980-01-02")["out"]["Wood"] == "1 NA"


@pytest.mark.parametrize(
    ("spells", "kept"),
    [
        ({"1970-01-01": 90, "2024-05-01": 10}, [2024]),
        ({"2012-01-01": 50, "2024-05-01": 50}, [2024]),
        ({"2024-05-01": 99, "2042-05-01": 2}, [2024]),
        ({"2019-05-01": 50, "2024-05-01": 50}, [2019, 2024]),
        ({"2022-05-01": 1, "2024-05-01": 99}, [2022, 2024]),
        ({"2024-01-01": 9}, [2024]),
        ({"2024-01-01": 99, "2017-06-01": 1}, [2024]),
        ({"1970-01-01": 9}, [1970]),
    ],
)
def test_only_dates_that_a_wrong_clock_explains_are_doubted(spells, kept):
    days = np.repeat([date.fromisoformat(day).toordinal() for day in spells], list(spells.values()))
    assert sorted({date.fromordinal(day).year for day in days[believable_days(days)]}) == kept


def test_an_imported_detector_follows_its_least_score_and_counts_no_songs(project, export):
    files = {
        f"Marsh/M_2024050{day}_060000.wav": [(3, score, 0)] for day, score in enumerate((0.2, 0.5, 0.9), 1)
    }
    first, *_ = add_season(project, files, detector="BirdNET").values()
    tables = export()
    assert (tables["out"]["Marsh"], tables["songs"]["Marsh"]) == ("1 1 1", "_ _ _")
    assert "do not tell songs apart" in tables["stderr"]
    with project.editing("Adopted") as edit:
        set_least_score(project, edit, LABEL, "BirdNET", 0.7)
    assert export()["out"]["Marsh"] == "0 0 1" and export("--least-score", 0.5)["out"]["Marsh"] == "0 1 1"
    say(project, first, 3, scope=Scope.SPAN)
    assert export()["out"]["Marsh"] == "1 0 1"


def test_rejecting_each_song_of_a_cell_clears_it_and_a_verdict_can_be_changed(project, ids):
    songs = cell_evidence(days_of(project), 0, range(1))
    assert [(song.item.score, len(song.notes)) for song in songs] == [(0.9, 2), (0.7, 1), (0.6, 1)]
    assert (songs[0].item.box.start_s, songs[0].item.box.end_s) == (10, 10.75)
    give_verdicts(project, [(song.item, Verdict.NO) for song in songs])
    assert detection_history(days_of(project)).presences[0, 0] == 0
    give_verdicts(project, [(cell_evidence(days_of(project), 0, range(1))[2].item, Verdict.YES)])
    judged = [(song.verdict, song.item.score) for song in cell_evidence(days_of(project), 0, range(1))]
    assert judged == [(Verdict.YES, 0.6), (Verdict.NO, 0.9), (Verdict.NO, 0.7)]
    assert (
        detection_history(days_of(project)).describe(0, 0) == "verified; 1 song (3 an hour); 20 min analysed"
    )


def test_bad_calls_are_explained_and_write_nothing(project, tmp_path):
    def refused(status, *options, label=LABEL, out="o.csv"):
        options = ("--label", label, "--out", tmp_path / out, *options)
        return run("occupancy", project.folder, *options, status=status).stderr

    assert "there are no detections" in refused(1)
    add_season(project, {"Marsh/take1.wav": []})
    assert "no recording of the season has a date" in refused(1)
    add_season(project, SEASON)
    assert "choose from: Wren" in refused(2, label="Robin")
    assert "choose from: 1 (Earmark), 2" in refused(2, "--run", 7)
    assert "must end in .csv" in refused(2, out="o.xlsx")
    assert "a file of its own" in refused(2, "--effort", tmp_path / "o.csv")
    assert "runs from 2024-05-01 to 2024-05-05" in refused(1, "--from", "2025-01-01")
    assert "too long" in refused(2, "--from", "0001-01-01")
    (tmp_path / "file").touch()
    assert "cannot be written" in refused(1, "--effort", tmp_path / "file" / "e.csv")
    assert not list(tmp_path.glob("*.csv"))


def test_the_tables_beside_replace_only_their_like(project, ids, tmp_path):
    for _ in range(2):
        write_tables(detection_history(days_of(project)), tables_beside(tmp_path / "wren.csv"))
    (tmp_path / "wren sites.csv").write_text("site,latitude\nMarsh,52\n")
    with pytest.raises(InputError, match="csv: is another file"):
        tables_beside(tmp_path / "wren.csv")


@pytest.fixture
def awkward(project, export, tmp_path):
    sites = ("=1+1", 'Étang, "nord"', "O'Hara #2")
    add_season(
        project, {f"{site}/a_2024050{day}_060000.wav": [(1, 0.9, 1)] for day, site in enumerate(sites, 1)}
    )
    return export()


def test_the_file_is_plain_utf8_and_no_site_is_a_formula(awkward, tmp_path):
    assert (tmp_path / "out.csv").read_bytes().startswith(b"site,2024-05-01,")
    assert list(awkward["out"]) == ["site", "'=1+1", "O'Hara #2", 'Étang, "nord"']


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reads_the_tables_as_they_are(awkward, tmp_path):
    script = """y <- read.csv("out.csv", row.names = "site", check.names = FALSE)
        n <- as.matrix(read.csv("songs.csv", row.names = "site"))
        cat(names(y), dim(y), is.numeric(as.matrix(y)), sum(is.na(y)), sum(is.na(n)), sum(n, na.rm = TRUE))"""
    read = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert read.stdout == "2024-05-01 2024-05-02 2024-05-03 3 3 TRUE 6 6 3"
