"""A season's results and their validation in each format of the report."""

import html

import openpyxl
import pytest
from pypdf import PdfReader

from earmark.engine.workflows.importing import import_files
from support.commands import run
from support.made_seasons import LABEL, add_season, say
from support.scans import calls, in_process
from support.sheets import birdnet_project, birdnet_table, by_score, judge, validate
from support.tasks import Log

SITE = "=<b>Étang"


def report(folder, path, *options):
    """Write a report. Return a page's text, or a workbook's rows by sheet, and what was warned of."""
    warnings = run("report", folder, "--out", path, *options).stderr
    if path.suffix == ".xlsx":
        sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}
        return {name: [dict(zip(top, r, strict=True)) for r in rows] for name, (top, *rows) in sheets.items()}
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split()) + warnings
    page = path.read_text("utf-8")
    assert "<b>É" not in page
    return html.unescape(page) + warnings


@pytest.fixture
def made(project):
    files = {f"{SITE}/E_20240501_060000.wav": [(3, 0.9, 1), (9, 0.8, 2)], "Wood/W_20240503_060000.wav": []}
    say(project, next(iter(add_season(project, files).values())), 3)
    return project.folder


@pytest.mark.parametrize("suffix", ["html", "pdf"])
def test_a_page_has_the_sites_and_the_grid_even_with_the_audio_away(made, tmp_path, suffix):
    text = report(made, tmp_path / f"r.{suffix}", "--label", LABEL)
    summary = "2 sites: 1 verified, 0 unverified, 1 not detected"
    for words in (
        summary,
        SITE,
        "✓2",
        "Not analysed (NA in R)",
        "Minutes analysed",
        "Not validated",
        "lacks 1 picture",
    ):
        assert words in text


def test_the_workbook_has_the_tables_as_numbers(made, tmp_path):
    book = report(made, tmp_path / "r.xlsx", "--label", LABEL)
    grids = {name: [list(row.values())[1:] for row in book[name]] for name in book}
    assert grids["Occupancy"] == [[SITE, 1, "NA", "NA"], ["Wood", "NA", "NA", 0]]
    assert grids["Minutes analysed"] == [[SITE, 10, 0, 0], ["Wood", 0, 0, 10]]
    assert grids["Songs"] == [[SITE, 2, None, None], ["Wood", None, None, 0]]
    assert (book["Sites"][0]["Songs an hour"], book["Validation"][0]["State"]) == (12, "not validated")


def test_a_long_season_is_gathered_into_weeks_on_a_page_but_not_in_the_workbook(project, tmp_path):
    add_season(project, {"Fen/F_20240301_060000.wav": [], "Fen/F_20240901_060000.wav": []})
    assert "A column is 7 days" in report(project.folder, tmp_path / "r.html", "--label", LABEL)
    assert len(report(project.folder, tmp_path / "r.xlsx", "--label", LABEL)["Occupancy"][0]) == 2 + 185


def test_a_detectors_validation_is_reported_with_no_model_until_it_is_stale(tmp_path):
    project = birdnet_project(tmp_path)
    judge(project, "Wren", by_score, 30)
    precision = validate(project, "Wren")["precision"]
    (row,) = report(project.folder, tmp_path / "r.xlsx")["Validation"]
    assert [row[f"Precision{end}"] for end in ("", " from", " to")] == pytest.approx(
        list(precision.values()), abs=1e-6
    )
    page = report(project.folder, tmp_path / "r.html")
    assert (
        f"{precision['estimate']:.0%}" in page and 'class="plot"' in page and "Songs were not counted" in page
    )
    assert "Validation" in report(project.folder, tmp_path / "r.pdf")

    paths = [each.path for each in project.recordings()]
    import_files(project, [birdnet_table(tmp_path / "more.csv", paths, [18])], Log())
    page = report(project.folder, tmp_path / "r.html")
    assert "is stale" in page and 'class="plot"' not in page


def test_a_search_from_three_examples_is_reported_without_cross_validation(tmp_path, monkeypatch):
    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
    for number in range(3):
        calls(tmp_path / "examples" / f"X_2023060{number + 1}_050000.wav", [0.5, 2], 3, seed=number)
    for day, label in enumerate(("Low", "High", "Middle", "High"), 1):
        calls(tmp_path / "season" / f"Site {day}" / f"M_2024050{day}_060000.wav", [2], 5, label, seed=9 + day)
    folder = tmp_path / "p.earmark"
    run("find", folder, "--label", "Low", "--examples", tmp_path / "examples", "--in", tmp_path / "season")
    page = report(folder, tmp_path / "r.html")
    for words in (
        "4 sites: 0 verified, 1 unverified, 3 not detected",
        "Not validated",
        "Earmark reports Low in",
    ):
        assert words in page
    assert not any(words in page for words in ("held out", "held-out", "Cross-validating", "Warning"))
