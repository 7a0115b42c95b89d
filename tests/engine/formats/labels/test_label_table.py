"""Label tables in each layout, however they were saved."""

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.engine.core.errors import InputError
from earmark.engine.formats.labels.event_table import read_events
from earmark.engine.formats.labels.fold_table import read_folds
from earmark.engine.formats.labels.label_table import read_labels
from earmark.engine.formats.reading import read_any

TIDY = "file,labels\na.wav,Wren;Mésange bleue\nb.wav,\nc.wav,Wren\n"
LISTS = {"a.wav": {"Wren", "Mésange bleue"}, "b.wav": set(), "c.wav": {"Wren"}}


def lists(path):
    found = {}
    for row in read_labels(path).rows:
        found[row.file] = None if row.labels is None else found.get(row.file, set()) | set(row.labels)
    return found


@pytest.mark.parametrize(
    "content",
    [
        *(TIDY.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(TIDY.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,\n", ",,\n")),
        *(TIDY.replace(",", separator) for separator in ("\t", ";", "|", " , ")),
        "sep=;\n" + TIDY.replace(",", ";"),
        "Spring survey\nFile:,lists.xlsx\n\n" + TIDY,
        TIDY + "Total,3\n",
        TIDY + "file,labels\n",
        TIDY.replace("file,labels", "File Name,SPECIES"),
        TIDY.replace("file,labels\n", ""),
        TIDY.replace(";", ","),
        TIDY.replace("b.wav,", "b.wav,none"),
        TIDY.replace("é", "e\u0301"),
        TIDY + "c.wav,wren\n",
        'labels,site,file\n"Wren, Mésange bleue",x,a.wav\n,x,b.wav\n"Wren" ,y,c.wav\n',
        "file,label\na.wav,Wren\na.wav,Mésange bleue\nb.wav\nc.wav,Wren\n",
        "file,species 1,species 2\na.wav,Wren,Mésange bleue\nb.wav,,\nc.wav,Wren,\n",
        "file,Wren,Mésange bleue,fold\na.wav,1,1,0\nb.wav,0,0,1\nc.wav,1,,1\n",
        "file,Wren,Mésange bleue\na.wav,1.00E+00,x\nb.wav,0.00,\nc.wav,TRUE,no\n",
        "file,Wren,Mésange bleue\na.wav,present,present\nb.wav,absent,absent\nc.wav,present,absent\n",
        "file,labels,source\na.wav,Wren;Mésange bleue,recording\nb.wav,,audio\nc.wav,Wren,file\n",
        "file,label,present\na.wav,Wren,1\na.wav,Mésange bleue,1\nb.wav,Wren,0\nc.wav,Wren,1\n",
        "primary_label,secondary_labels,filename\nWren,['Mésange bleue'],a.wav\n,[],b.wav\nWren,[],c.wav\n",
    ],
)
def test_the_same_lists_however_they_were_saved(table, content):
    assert lists(table(content)) == LISTS


def test_a_workbook_is_read_from_the_sheet_that_lists_files(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    sheet = book.create_sheet()
    for line in TIDY.splitlines():
        sheet.append(line.split(","))
    book.save(tmp_path / "t.xlsx")
    assert lists(tmp_path / "t.xlsx") == LISTS


def test_a_missing_value_is_unchecked_and_a_name_may_hold_a_comma(table):
    path = table('file,labels\na.wav,NA\nb.wav,"Tit, Blue;Wren"\n')
    assert lists(path) == {"a.wav": None, "b.wav": {"Tit, Blue", "Wren"}}
    commas, missing = read_labels(path).warnings
    assert "as part of a name" in commas and "'NA' was taken to mean not checked" in missing


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("file,labels\n", "no rows"),
        ("name,what\nx,y\n", "column called 'file'"),
        ("file,comment\na.wav,windy\n", "column called 'labels'"),
        ("file,labels,labels\na.wav,x,y\n", "more than one column"),
        ('file,labels\na.wav,"Wren\nb.wav,Robin\n', "row 2: a quotation mark"),
        ('file,labels\na.wav,"Wren\nb.wav,Robin"\n', "row 2: a stray quotation mark"),
        ("file,labels\n,Wren\n", "row 2: has no file name"),
        ("file,labels,site\na.wav,Wren,Robin,x\n", "row 2: has more cells"),
        ("file,Wren\na.wav,1\nb.wav,0\nc.wav,maybe\n", "row 4: 'Wren' should be 0 or 1"),
        ("file,Wren,Robin\na.wav,3,1\nb.wav,0,0\nc.wav,7,0\n", "row 2: 'Wren' should be 0 or 1"),
        ("a.wav,1,0\nb.wav,0,1\n", "no header row"),
        (bytes(range(256)), "not a table|column called"),
        ("file,labels\na.wav,Wr\0en\n", "not a table of text"),
        ("file,Wren\na.wav,1,1\n", "row 2: has more cells"),
        (b"PK\x03\x04broken", "XLSX"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(table, content, message):
    with pytest.raises(InputError, match=rf"t\.csv.*({message})"):
        read_labels(table(content))


@given(st.lists(st.tuples(st.integers(0, 70), st.sampled_from([*',;"\n\t\0 1[', "file"])), max_size=6))
def test_a_mangled_table_gives_rows_or_our_own_error(tmp_path_factory, edits):
    path = tmp_path_factory.getbasetemp() / "mangled.csv"
    for reader, text in (
        (read_labels, TIDY),
        (read_folds, "file,fold\na,1\n"),
        (read_events, "file,start,end,label\na,1,2,x"),
    ):
        for at, insert in edits:
            text = text[:at] + insert + text[at + 1 :]
        path.write_bytes(text.encode())
        try:
            assert reader(path) is not None
        except InputError as error:
            assert error.path == str(path)


def test_real_tables(data):
    tidy = lists(data / "nips4b" / "labels.csv")
    assert (len(tidy), len(set().union(*tidy.values())), sum(not labels for labels in tidy.values())) == (
        550,
        87,
        81,
    )
    birdclef = lists(data / "field-files" / "labels" / "birdclef_metadata.csv")
    assert (len(birdclef), sum(len(labels) > 1 for labels in birdclef.values())) == (60, 30)


def test_names_in_a_row_above_numbered_columns_with_counts_and_a_stale_total(table):
    content = ",,,,\n,,name >,Wren,Mésange bleue\nFilename,card_species,Empty,1,2\n"
    assert lists(table(content + "a.wav,2,,1,1\nb.wav,0,1,,\nc.wav,1,,1,\n,TOTAL,9,9,9\n")) == LISTS


def test_kaleidoscope_keeps_folders_apart_and_trusts_only_manual_ids(table):
    path = table(
        "INDIR,FOLDER,IN FILE,DURATION,AUTO ID,MANUAL ID\n"
        'D:\\x,n\\Data,a.wav,9,,"Wren,Robin"\nD:\\x,s,a.wav,9,,Noise\nD:\\x,s,b.wav,9,Wren,\nD:\\x,s,c.wav,9,,NoID\n'
    )
    assert lists(path) == {
        "n/Data/a.wav": {"Wren", "Robin"},
        "s/a.wav": set(),
        "s/b.wav": None,
        "s/c.wav": None,
    }
    assert "AUTO ID but no MANUAL ID" in read_labels(path).warnings[0]


def test_mlsp_2013_takes_its_names_from_the_files_beside_it(table, tmp_path):
    path = table("rec_id,[labels]\n0,0,1\n1\n2,?\n")
    assert lists(path) == {"0": {"0", "1"}, "1": set(), "2": None} and len(read_labels(path).warnings) == 2
    (tmp_path / "rec_id2filename.txt").write_text("rec_id,filename\n0,PC1_a\n1,PC1_b\n2,PC2_a\n")
    (tmp_path / "species_list.txt").write_text("class_id,code,species\n0,BRCR,Creeper\n1,PAWR,Wren\n")
    assert lists(path) == {"PC1_a": {"BRCR", "PAWR"}, "PC1_b": set(), "PC2_a": None}
    with pytest.raises(InputError, match="row 2: '7' is not in species_list"):
        read_labels(table("rec_id,[labels]\n0,7\n"))


def test_picked_columns_settle_a_table_with_odd_headings(table):
    path = table("Survey\nwho,Tonspur,Vogel\nx,a.wav,Wren\n")
    with pytest.raises(InputError, match="Say what each column holds"):
        read_labels(path)
    assert read_labels(path, {"file": "tonspur", "label": "3"}).rows[0][:3] == (3, "a.wav", ("Wren",))
    with pytest.raises(InputError, match="has no column 'Art'; it has: who, Tonspur"):
        read_labels(path, {"file": "2", "label": "Art"})


def test_a_total_row_is_left_out_wherever_its_title_stands(table):
    found = read_any(table("Wren,Owl,file\n1,0,a.wav\n0,1,b.wav\n1,1,Total\n")).content
    assert [row[1:3] for row in found.rows] == [("a.wav", ("Wren",)), ("b.wav", ("Owl",))]


def test_a_total_that_is_out_of_date_is_known_in_a_matrix_of_bare_names(table):
    found = read_labels(table("file,Wren,Owl\na,1,0\nb,0,1\nTotal,2,5\n"))
    assert [row.file for row in found.rows] == ["a", "b"]
    assert "as 1 total: row 4" in found.warnings[-1]
