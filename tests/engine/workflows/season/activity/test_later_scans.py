"""Which scan answers for a recording, and what is said where none could hear."""

import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from earmark.engine.core.errors import InputError
from earmark.engine.formats.scans.writing import table_digest
from earmark.engine.project.stored_detections import stored_detections
from earmark.engine.workflows import season
from earmark.engine.workflows.editing import rename_label
from earmark.engine.workflows.importing import import_scan
from support.books import books, table
from support.commands import run
from support.scans import calls
from support.tasks import Log

DAY = "2024-05-01"
MARSH, WOOD = ("Marsh", DAY), ("Wood", DAY)


def counts(project):
    return [row["unverified"] for row in table(project).values()]


def test_scanning_one_site_with_older_rules_leaves_the_other_its_newer_results(
    bring, project, two_sites, other_rules, tmp_path
):
    bring("a")
    bring("b", model=other_rules)
    assert counts(project) == [2, 2]
    bring("marsh", source="season/Marsh")
    assert counts(project) == [1, 2]
    assert "Added" in import_scan(project, tmp_path / "a", Log())
    assert counts(project) == [1, 1] and len(project.runs()) == 2
    import_scan(project, tmp_path / "b", Log())
    assert counts(project) == [2, 2]
    assert "nothing new" in import_scan(project, tmp_path / "b", Log())


def test_only_standing_rows_are_listed_and_drawn_unless_a_run_is_picked(
    bring, project, two_sites, other_rules
):
    bring("a")
    bring("b", model=other_rules)
    stored = stored_detections(project)
    found, statuses = stored.found, stored.found.statuses([])

    def listed(run):
        listing = season.list_detections(stored, statuses, season.DetectionFilter(run, "Low"))
        return listing.found.rows["start_s"].round().tolist()

    assert (listed(None), listed(1)) == ([3, 5, 3, 5], [1, 1])
    marsh = int(found.rows["recording"][0])
    for picked, selected, drawn in ((None, None, 2), (1, None, 1), (2, None, 2), (None, 0, 1)):
        shown = found.only(season.drawn_rows(stored, marsh, picked, selected))
        assert set(shown.runs()[shown.rows["label"] == found.labels.index("Low")]) == {drawn}


@pytest.mark.parametrize("same_rules", [True, False])
def test_a_file_that_a_later_scan_could_not_read_is_no_silence(
    bring, project, two_sites, other_rules, same_rules
):
    bring("a")
    next((two_sites / "Marsh").iterdir()).write_text("no sound")
    wood = next((two_sites / "Wood").iterdir())
    wood.write_bytes(wood.read_bytes()[:30_000])
    bring("b", model=None if same_rules else other_rules)
    assert books(project) == {MARSH: ("unverified", 0, 1, 0.1), WOOD: ("partly analysed", 0, 0, 0.01)}


@pytest.fixture
def deaf_season(tmp_path):
    """A day at 22 kHz, one at 8 kHz, one with both, and two with a dead microphone."""
    folder = tmp_path / "season" / "Marsh"
    for seed, (name, rate) in enumerate(
        [("01_06", 22_050), ("02_06", 8000), ("03_06", 22_050), ("03_07", 8000)]
    ):
        calls(folder / f"M_202405{name}0000.wav", [], 6, rate=rate, seed=seed)
    soundfile.write(folder / "M_20240504_060000.wav", np.zeros(6 * 22_050), 22_050)
    soundfile.write(folder / "M_20240505_060000.wav", np.full(6 * 22_050, np.nan), 22_050, "FLOAT")
    return folder.parent


def hearing(project, label):
    return [(row["status"], row["analysed_minutes"]) for row in table(project, label).values()]


NONE = ("not analysed", 0)
HIGH = [("not detected", 0.1), NONE, ("partly analysed", 0.1), NONE, NONE]
LOW = [("not detected", 0.1), ("not detected", 0.1), ("not detected", 0.2), NONE, NONE]


def test_a_label_is_not_analysed_where_it_could_not_be_heard(bring, project, deaf_season, tmp_path):
    bring()
    assert (hearing(project, "High"), hearing(project, "Low")) == (HIGH, LOW)
    assert table(project, "High")["Marsh", "2024-05-03"]["not_analysed_minutes"] == 0.1
    (deaf_season / "Marsh" / "M_20240501_060000.wav").rename(tmp_path / "M_20240501_060000.wav")
    calls(deaf_season / "Marsh" / "M_20240503_060000.wav", [], 6, seed=9)
    for name in ("02_06", "04_06"):  # These keep the results of the first scan, which is merged in.
        (deaf_season / "Marsh" / f"M_202405{name}0000.wav").unlink()
    bring("again")
    assert len(project.runs()) == 1 and (hearing(project, "High"), hearing(project, "Low")) == (HIGH, LOW)
    rename_label(project, "High", "Aaa")
    assert hearing(project, "Aaa") == HIGH
    with project.editing("Merged") as edit:
        edit.absorb_label("Alone", "Aaa")
    assert hearing(project, "Aaa") == HIGH
    with project.editing("Merged") as edit:
        edit.absorb_label("Low", "Aaa")
    assert hearing(project, "Aaa") == LOW


def test_a_scan_that_could_not_hear_keeps_older_detections_but_not_older_silence(
    bring, project, deaf_season, analysis
):
    calls(deaf_season / "Marsh" / "M_20240502_060000.wav", [2], 6, rate=8000)
    bring("a")
    before = books(project)["Marsh", "2024-05-02"]
    rules = analysis.model.rules
    high = replace(rules.in_force("High")[0], label="Low", id=rules.in_force("Low")[0].id)
    bring("b", model=analysis.model.revised(rules=[high]))
    assert before[0] == "unverified" and hearing(project, "Low") == [HIGH[0], ("unverified", 0.1), *HIGH[2:]]


def test_scores_that_were_edited_are_refused_only_if_they_matter(run_scan, project, deaf_season, tmp_path):
    run_scan()
    (tmp_path / "out" / "scores.csv").write_text("file,label,score,present\n")
    with pytest.raises(InputError, match=r"scores\.csv.*changed since the scan"):
        import_scan(project, tmp_path / "out", Log())
    calls(tmp_path / "plain" / "a.wav", [1], 3)
    run_scan("plain scan", source="plain")
    (tmp_path / "plain scan" / "scores.csv").unlink()
    assert "Added 1 detection" in import_scan(project, tmp_path / "plain scan", Log())


def test_songs_are_kept_and_a_scan_without_them_still_comes_in(bring, project, two_sites, tmp_path):
    calls(two_sites / "Marsh" / "M_20240501_060000.wav", [1, 1.4, 5], 7)
    bring()

    def songs():
        survey = season.project_survey(project, season.DetectionFilter(gap_s=10))
        return survey.hits["song"][survey.hits["label"] == survey.labels.index("Low")].tolist()

    assert songs() == [0, 0, 1, 2]
    project.undo()
    path, about = tmp_path / "out" / "detections.csv", tmp_path / "out" / "scan.json"
    path.write_text(
        "".join(f"{line.rpartition(',')[0]}\n" for line in path.read_text("utf-8").splitlines()), "utf-8"
    )
    facts = json.loads(about.read_text("utf-8"))
    facts["tables"][path.name] = table_digest(path)
    about.write_text(json.dumps(facts))
    import_scan(project, tmp_path / "out", Log())
    assert songs() == [-1] * 4


def test_the_summary_lists_dead_microphones_by_spell(bring, project, deaf_season):
    calls(deaf_season / "Marsh" / "M_20240506_060000.wav", [], 2)
    soundfile.write(deaf_season / "Marsh" / "M_20240507_060000.wav", np.zeros(6 * 22_050), 22_050)
    bring()
    lines = run("intake", project.folder).stdout.splitlines()
    spells = [line.split(": ")[:2] for line in lines if line.startswith("Dead")]
    assert {place for place, _ in spells} == {"Dead microphone at Marsh, recorder M"}
    assert [extent for _, extent in spells] == [
        "2 files (12 s) from 2024-05-04 to 2024-05-05, then sound again",
        "1 file (6 s) on 2024-05-07, and no sound since",
    ]
    assert not any(line.startswith("Duplicates") or "dead microphone" in line for line in lines)


def test_a_projects_own_dead_recordings_are_listed_without_a_scan(tmp_path):
    calls(tmp_path / "audio" / "live.wav", [], 1)
    soundfile.write(tmp_path / "audio" / "dead.flac", np.zeros(22_050), 22_050)
    soundfile.write(tmp_path / "audio" / "late.wav", np.append(np.zeros(400_000), [0.1, -0.1]), 22_050)
    run("new", tmp_path / "a.earmark", tmp_path / "audio")
    summary = json.loads(run("intake", tmp_path / "a.earmark", "--json").stdout)
    assert [spell["paths"] for spell in summary["dead_microphones"]] == [["dead.flac"]]
