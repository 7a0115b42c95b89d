"""Bytes as text, and the limits on a table's size."""

import csv
from pathlib import Path

import pytest

from earmark.engine.core.errors import InputError, SettingError
from earmark.engine.formats.tables.sheets import EmptyTable, read_sheets
from earmark.engine.formats.tables.text import decoded, text_start
from earmark.engine.runtime import limits

PATH = Path("t.csv")
NAMES = {
    **{"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "cp1252": "Windows-1252"},
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "UTF-16"),
}


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize(
    "text",
    [
        "file,labels\na.wav,Mésange\n",
        "0.5;1;É\n",
        "0.5;1;°\r\n1.5;2;°",
        "0.5\t1\tBewick’s Wren",
        "1\t2\tWren\n" * 120_000 + "3\t4\tGrünfink\n",
    ],
    ids=["words", "tiny", "signs", "one line", "an accent far down"],
)
def test_the_usual_encodings_need_no_name(text, encoding):
    assert decoded(PATH, text.encode(encoding)) == (text, NAMES[encoding])


@pytest.mark.parametrize("text", ["ß\r\n×\r\n", "1,2,ウグイス\n", "# coding: cp1252\nMésange\n", "1;2;3;4\n"])
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decoded(PATH, text.encode()) == (text, "UTF-8")


@pytest.mark.parametrize(
    ("text", "typed", "codec", "shown"),
    [
        ("a,Sýkora modřinka\n", "windows 1250", "cp1250", "Windows-1250"),
        ("a,ウグイス\n", "Shift-JIS", "shift_jis", "Shift-JIS"),
        ("a,Mésange\n", "macroman", "mac_roman", "Mac-Roman"),
        ("a,Mésange\n", "ISO-8859-1", "latin_1", "Latin-1"),
        ("a,Mésange\n", "utf-16", "utf-16-be", "UTF-16"),
    ],
)
def test_the_user_can_name_another(text, typed, codec, shown):
    assert decoded(PATH, text.encode(codec), typed) == (text, shown)


def test_a_name_that_is_wrong_or_does_not_fit_is_refused():
    for name in ("klingon", "base64"):
        with pytest.raises(SettingError, match=f"no encoding called '{name}'"):
            decoded(PATH, b"a,b\n", name)
    for content, name in ((b"a,M\xe9sange\n", "UTF-8"), (b"a,bc\nd", "UTF-16")):
        with pytest.raises(InputError, match=rf"t\.csv: is not text in the encoding {name}"):
            decoded(PATH, content, name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_start_that_ends_within_a_letter_is_still_read(tmp_path, encoding):
    (tmp_path / "t").write_text("<a> " + "ウグイス " * 50, encoding)
    assert {text_start(tmp_path / "t", size=size)[:8] for size in range(60, 66)} == {"<a> ウグイス"}


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b" \r\n"])
def test_a_file_with_nothing_in_it_is_told_from_a_faulty_one(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(EmptyTable):
        read_sheets(tmp_path / "t.csv")


def test_a_long_cell_is_not_blamed_on_a_quotation_mark(tmp_path, request):
    # The limit is the whole process's, and a library that another test uses may have lifted it.
    earlier = csv.field_size_limit(1 << 17)
    request.addfinalizer(lambda: csv.field_size_limit(earlier))
    (tmp_path / "t.csv").write_bytes(b"file,labels\na.wav," + b"x" * (limits.CELL_CHARACTERS + 1))
    with pytest.raises(InputError, match=r"row 2: a cell is longer than the limit of 16,777,216 characters$"):
        list(read_sheets(tmp_path / "t.csv")[0])


@pytest.mark.parametrize(("excess", "said"), [(1, "1 byte more than 1,024 MiB"), (1 << 20, "1,025 MiB")])
def test_a_size_just_over_a_limit_is_not_given_as_the_limit(excess, said):
    with pytest.raises(InputError, match=f"takes {said}, and the limit for a table is 1,024 MiB"):
        limits.check_size(PATH, (1 << 30) + excess, 1 << 30, "a table")
