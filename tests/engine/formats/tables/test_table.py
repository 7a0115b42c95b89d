"""Which rows of a table are data, and what its cells hold."""

import datetime

import openpyxl
import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.tables.cell_kinds import kind_of_column
from earmark.engine.formats.tables.headers import widest_table
from earmark.engine.formats.tables.rows import TimeOfDay
from earmark.engine.formats.tables.sheets import read_sheets

MARKS = "label,start,end,note\nWren,1,2,\nRobin,3.5,4,far\n"


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        return widest_table(tmp_path / "t.csv", read_sheets(tmp_path / "t.csv"))

    return read


@pytest.mark.parametrize(
    "row", ["#2 song,5,6,", "#2 song,5,6,near", "# 2,5,6,", "Sum,5,6,", "Total,5,6,near", "Sum,4.5,7,"]
)
def test_a_row_that_only_starts_like_an_aside_is_read(table, row):
    found = table(f"{MARKS}{row}\n")
    assert [cells for _, cells in found.body()][-1] == row.split(",")
    assert found.notices() == []


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("# checked by Ann", "comment"),
        ("#todo,,,", "comment"),
        ("# wind, then rain, then sun", "comment"),
        ("# cut from a.wav", "comment"),
        ("Total,,6,", "total"),
        ("Sum,4.5,6,", "total"),
        ("Total:,2 birds", "total"),
        ("---,---,---,---", "ruled line"),
        ("label,start,end,note", "repeated header"),
    ],
)
def test_a_real_aside_is_skipped_and_counted(table, row, kind):
    found = table(f"{MARKS}{row}\n")
    assert [row for row, _ in found.body()] == [2, 3]
    assert found.notices() == [f"1 row skipped, as 1 {kind}: row 4"]


@pytest.mark.parametrize("row", ["#Checked by Ann, in May", "Total,2 species"])
def test_an_aside_is_known_in_a_table_of_nothing_but_words(table, row):
    assert [row for row, _ in table(f"code,name\nWR,Wren\nR,Robin\n{row}\n").body()] == [2, 3]


def test_titles_are_counted_and_excels_separator_line_is_not(table):
    found = table(f"sep=,\nSpring survey\n# by Ann\n{MARKS}Owl,5,6,\nJay,7,8,\n")
    assert [row for row, _ in found.body()] == [5, 6, 7, 8]
    assert found.notices() == ["2 rows skipped, as 1 title, 1 comment: rows 2, 3"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('a,b\n"1,250",0.5\n', 1250),
        ('a,b\n"1,250","0,5"\n', 1.25),
        ('a,b\n"1,250","1,250,000"\n', 1250),
        ('a,b\n"1,250",2.5\n"0,5",3.5\n', 1.25),
        ('a,b\n"1,250",1\n' + "2,3\n" * 300 + '"0,5",1\n', 1.25),
        ("a;b\n1,250;2\n3;4\n", 1.25),
        ("a;b\n1.250;2,5\n", 1250),
        ("a,b\n1.250,2\n", 1.25),
    ],
    ids=range(8),
)
def test_the_other_numbers_settle_what_a_mark_means(table, text, value):
    found = table(text)
    row, cells = next(found.body())
    assert found.number_reader(0)(row, cells[0]) == value


def test_a_comma_that_nothing_settles_is_refused_except_in_hertz(table):
    found = table('a,b\n"1,250","2,500"\n')
    with pytest.raises(InputError, match=r"row 2: the comma in '1,250' could .* as 1250 or 1\.250"):
        found.number_reader(0)(2, "1,250")
    assert found.number_reader(1, in_hertz=True)(2, "2,500") == 2500


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["a.WAV", "C:\\x\\b.flac", "a.selections.txt"], "file names"),
        (["0.91", "3", "NA", "91%"], "numbers"),
        (["1", "0", ""], "flags"),
        (["TRUE", "no"], "flags"),
        (["Wren", "Robin", "2"], "text"),
        (["jo@uq.edu.au"], "text"),
        (["", "NA"], "empty"),
    ],
)
def test_the_kind_of_a_column(cells, kind):
    assert kind_of_column(cells) == kind


def test_a_workbook_keeps_its_times_recognisable_and_names_its_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "May"
    book.active.append(["a", "b", "c"])
    book.active.append([datetime.time(1, 23), datetime.timedelta(hours=25, minutes=30), "1:23"])
    book.active["A2"].number_format = "h:mm"
    book.create_sheet("Notes").append(["Windy"])
    book.create_sheet("Blank")
    book.create_sheet("Old").append(["x"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "t.xlsx")
    found = widest_table(tmp_path / "t.xlsx", read_sheets(tmp_path / "t.xlsx"))
    ((_, cells),) = found.body()
    assert cells == ["01:23:00", "25:30:00", "1:23"]
    assert [isinstance(cell, TimeOfDay) for cell in cells] == [True, True, False]
    assert cells[0].number_format == "h:mm"
    assert found.notices() == ["only the worksheet 'May' was read; 2 others skipped: Notes, Old (hidden)"]
