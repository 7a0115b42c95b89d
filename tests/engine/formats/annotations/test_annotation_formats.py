"""Timed rows from each program, however they were saved, and the faults in them."""

import json

import openpyxl
import pytest
from hypothesis import given, settings

from earmark.engine.core.errors import InputError
from earmark.engine.formats.reading import read_any
from earmark.engine.workflows.importing.inspection import describe_facts, inspect_file
from support.mutations import MUTATIONS, mutated

HEAD = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)"
RAVEN = (
    f"{HEAD}\tMax Freq (Hz)\tVogel\n"
    "1\tWaveform 1\t1\t0.5\t1.25\t0\t22050\t\t\n"
    "1\tSpectrogram 1\t1\t0.5\t1.25\t2000.5\t4000\t3000\tMésange\n"
    "2\tSpectrogram 1\t1\t2\t3\t100\t900\n"
)
BOXES = [(None, 0.5, 1.25, 2000.5, 4000, "Mésange"), (None, 2, 3, 100, 900, "")]
AUDACITY = "0.5\t1.25\tMésange\n\\\t2000.5\t4000\n2\t3\t\n\\\t100\t900\n"
LAYER = """<?xml version="1.0"?><!DOCTYPE sonic-visualiser><sv><data>
<model id="1" sampleRate="1000" type="sparse" dataset="0"/><dataset id="0">
<point frame="500" duration="750" value="2000.5" extent="1999.5" label="Mésange"/>
<point frame="2000" duration="1000" value="100" extent="800" label=""/></dataset></data></sv>"""
AVIANZ = json.dumps(
    [
        {"Operator": "A", "Duration": 9},
        [0.5, 1.25, 2000.5, 4000, [{"species": "Mésange", "certainty": 100, "filter": "M"}]],
        [2, 3, 100, 900, [{"species": "Don't Know", "certainty": 0, "filter": "M"}]],
    ]
)
CLUSTERS = (
    "FOLDER,IN FILE,CHANNEL,OFFSET,DURATION,Fmin,Fmean,Fmax,TIME,TOP1MATCH*,TOP1DIST,MANUAL ID\n"
    "n,a.wav,0,1,2,1500,2000,3000,05:00:01,Wren*,0.4,\n"
    "n,a.wav,0,4,1,1500,2000,3000,05:00:04,Wren,0.3,Robin\n"
    "s,a.wav,0,6,1,1500,2000,3000,05:00:06,Wren,0.2,Noise\n"
)
BIRDNET = [
    "Start (s),End (s),Scientific name,Common name,Confidence\n3,6,Turdus merula,Blackbird,0.8\n",
    "Start (s),End (s),Scientific name,;Common name,Confidence\n3,6,Turdus merula,Blackbird,0.8\n",
    "Start (s);End (s);Scientific name;Common name;Confidence\n3;6;Turdus merula;Blackbird;0,8\n",
    "filepath,start,end,scientific_name,common_name,confidence\na.wav,3,6,Turdus merula,Blackbird,0.8\n",
    "3\t6\tTurdus merula, Blackbird\t0.8\n",
    "3.0\t6.0\tTurdus merula_Blackbird\t0.8000\n",
    f"{HEAD}\tSpecies Code\tCommon Name\tConfidence\n"
    "1\tSpectrogram 1\t1\t3\t6\t150\t12000\teurbla\tBlackbird\t0.8\n",
    f"{HEAD}\tCommon Name\tSpecies Code\tConfidence\tBegin Path\tFile Offset (s)\n"
    "1\tSpectrogram 1\t1\t0\t3\t0\t15000\tnocall\tnocall\t1.0\tb.wav\t0\n"
    "2\tSpectrogram 1\t1\t63\t66\t0\t15000\tBlackbird\teurbla\t0.8\ta.wav\t3\n",
    "INDIR,FOLDER,IN FILE,OFFSET,DURATION,scientific_name,common_name,confidence\n"
    "/d,n,a.wav,3,3,Turdus merula,Blackbird,0.8\n",
    "INDIR,FOLDER,IN FILE,OFFSET,DURATION,TOP1MATCH,TOP1DIST\n/d,n,a.wav,3,3,Blackbird,0.8\n",
]


@pytest.fixture
def read(tmp_path):
    def run(content, kind=None, name="t.txt", **picks):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_any(tmp_path / name, kind, picks).content

    return run


def boxes(found):
    return [mark[1:7] for mark in found.marks]


@pytest.mark.parametrize(
    "text", [RAVEN, AUDACITY, LAYER, AVIANZ], ids=["raven", "audacity", "layer", "avianz"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_program_gives_the_same_boxes_in_any_encoding(read, text, encoding):
    assert boxes(read(text.replace("\n", "\r\n").encode(encoding))) == BOXES


@pytest.mark.parametrize(
    "content",
    [
        *(text.replace(".", ",") for text in (RAVEN, AUDACITY)),
        *(text.replace("\t", separator) for text in (RAVEN, AUDACITY) for separator in ",;"),
        "sep=;\nDawn survey\n\n" + RAVEN.replace("\t", ";").replace(".", ",") + ";;\nTotal;2\n",
        RAVEN.upper().replace("MÉSANGE", " Mésange "),
        RAVEN.replace("2000.5", "2,000.5"),
        "start (ms),end_ms,Low (kHz),high_khz,species\n500,1250,2.0005,4,Mésange\n2000,3000,0.1,0.9,\n",
        "onset,offset,fmin,fmax,label\n0:00.5,0:01.25,2000.5,4000,Mésange\n0:00:02,0:03,100,900,\n",
        "offset,duration,low_hz,high_hz,label\n0.5,0.75,2000.5,4000,Mésange\n2,1,100,900,\n",
        "0.5,1.25,2000.5,4000,Mésange\n2,3,100,900,\n",
        '[[-1, -1, "A", -1, -1], [0.5, 1.25, 2000.5, 4000, "Mésange"], [2, 3, 100, 900, ["Don\'t Know"]]]',
    ],
)
def test_and_however_they_were_saved(read, content):
    assert boxes(read(content)) == BOXES


def test_and_from_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["start", "end", "low", "high", "label"], *(box[1:] for box in BOXES)):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert boxes(read_any(tmp_path / "t.xlsx").content) == BOXES


def test_raven_with_no_rows_with_quotes_in_a_note_and_with_two_label_columns(read):
    assert read(f"{HEAD}\tSpecies\n").marks == []
    found = read(f'{HEAD}\tCall type\tSpecies\tNotes\n1\tS\t1\t1\t2\t3\t4\talarm\tWren\t"tic" twice\n')
    assert (found.marks[0].label, found.marks[0].note) == ("Wren", '"tic" twice')
    assert "not used as labels: 'Call type'" in found.warnings[0]
    unclear = f"{HEAD}\tVogel\tRuf\n1\tS\t1\t1\t2\t3\t4\tWren\talarm\n"
    with pytest.raises(InputError, match="could be in any of 'Vogel', 'Ruf'"):
        read(unclear)
    assert read(unclear, label="Ruf").marks[0].label == "alarm"


def test_raven_over_several_files_is_timed_within_each_or_refused(read):
    rows = "1\tS\t1\t1\t2\t3\t4\ta.wav\t1\n2\tS\t1\t61\t63\t3\t4\tb.wav\t1\n"
    found = read(f"{HEAD}\tBegin File\tFile Offset (s)\n{rows}")
    assert boxes(found) == [("a.wav", 1, 2, 3, 4, ""), ("b.wav", 1, 3, 3, 4, "")]
    with pytest.raises(InputError, match="has no File Offset"):
        read(f"{HEAD}\tBegin File\tOther\n{rows}")
    with pytest.raises(InputError, match="row 3: it covers several files but does not name them"):
        read(f"{HEAD}\tOther\tFile Offset (s)\n{rows}")


def test_audacity_with_mixed_frequency_lines_points_and_doubts(read):
    found = read("1\t2\tWren\n3\t3\tRobin?\n\\\t-1.0\t-1.0\n4\t5\t12\n\\\t-1\t900\n")
    assert [mark[2:7] for mark in found.marks] == [
        (1, 2, None, None, "Wren"),
        (3, 3, None, None, "Robin"),
        (4, 5, 0, 900, "12"),
    ]
    assert [mark.verdict for mark in found.marks] == [None, "unsure", None]


def test_a_second_column_with_no_header_is_a_duration_or_an_end_and_the_reading_is_said(read):
    found = read("0.1,0.2,a\n3,0.5,b\n4,0.5,c\n")
    assert [mark.end_s for mark in found.marks] == [0.3, 3.5, 4.5] and "durations" in found.warnings[0]
    assert read("0.1,0.2,a\n").marks[0].end_s == 0.2
    assert read("0.1,0.2,a\n", duration="2").marks[0].end_s == 0.3
    assert read("0.1,0.2,a\n", name="annotation_train007.csv").marks[0].end_s == 0.3


@pytest.mark.parametrize("content", BIRDNET)
def test_every_birdnet_layout_gives_a_detection_with_no_band(read, content):
    (mark,) = (found := read(content)).marks
    assert (found.format, *mark[2:9]) == ("birdnet", 3, 6, None, None, "Blackbird", 0.8, "BirdNET")


def test_kaleidoscope_clusters_are_detections_until_a_person_names_them(read):
    assert [mark[1:10] for mark in read(CLUSTERS).marks] == [
        ("n/a.wav", 1, 3, 1500, 3000, "Wren", None, "Kaleidoscope", None),
        ("n/a.wav", 4, 5, 1500, 3000, "Robin", None, "", None),
        ("s/a.wav", 6, 7, 1500, 3000, "Wren", None, "", "no"),
    ]
    bats = read(CLUSTERS.replace("1500,2000,3000", "41.5,45,60"))
    assert bats.marks[0][4:6] == (41_500, 60_000) and "kHz" in bats.warnings[0]


def test_avianz_tells_a_filter_from_a_person_in_doubt(read):
    labels = [{"species": "Kiwi", "certainty": 50, "filter": name} for name in ("M", "Kiwi filter")]
    doubted, detected = read(json.dumps([{}, [1, 2, 0, 0, labels]])).marks
    assert (doubted.verdict, doubted.detector, doubted.high_hz) == ("unsure", "", None)
    assert (detected.verdict, detected.detector, detected.confidence) == (None, "AviaNZ", 0.5)


def test_a_persons_own_grades_and_times_of_day_are_not_taken_for_detections(read):
    found = read("start,end,label,confidence\n1,2,Wren,3\n")
    assert found.marks[0].detector == "" and "not from 0 to 1" in found.warnings[0]
    assert read("file,start time,duration,species\na.wav,05:30:00,60,Wren\n").rows[0].labels == ("Wren",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RAVEN.replace("1.25", "soon"), "row 2: the end should be a number"),
        (RAVEN.replace("\t2\t3\t", "\t3\t2\t"), "row 4: it ends at 2 s, before it starts"),
        (RAVEN.replace("100\t900", "900\t100"), "row 4: 900 to 100 Hz is no band"),
        (RAVEN + "3\tSpectrogram 1\t1\t5", "row 5: has no end time"),
        ("start\tend\tlabel\n1,250\t2\tWren\n", "could mark thousands or decimals"),
        ("start,end,label\n0,5,1,25,Wren\n", "row 2: has more cells"),
        ("0,5,1,25,Wren\n2,5,3,5,Wren\n", "no header|is no band"),
        ("1\t2\ta\n4\t3\tb\n5\t6\tc\n", "row 2: it ends at 3 s"),
        (BIRDNET[0].replace("0.8", "80"), "should be from 0 to 1"),
        (AVIANZ[:-9], "not an AviaNZ file"),
        ("[" * 100_000, "not an AviaNZ file"),
        (LAYER[:-9], "is not XML"),
        ("<html></html>", "no Sonic Visualiser"),
        ('<!DOCTYPE sv [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><sv>&b;</sv>', "does not expand"),
        ('<!DOCTYPE sv [<!ENTITY a SYSTEM "t.txt">]><sv>&a;</sv>', "does not expand"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_trusted_is_refused_with_its_place(read, content, message):
    with pytest.raises(InputError, match=rf"t\.txt.*({message})"):
        read(content)


@pytest.mark.parametrize(
    "text",
    [
        *(RAVEN, AUDACITY, LAYER, AVIANZ, CLUSTERS, *BIRDNET[3:5], *BIRDNET[7:9]),
        "0.1,0.2,a\n3,0.5,b\n4,0.5,c\n",
        "file,start,end,label,verdict,confidence\na.wav,1,2,Wren,yes,0.5\n",
        "rec_id,[labels]\n0,0,1\n1\n2,?\n",
        "FOLDER,IN FILE,DURATION,MANUAL ID\nn,a.wav,9,Wren\n",
        ",,Wren,Robin\nfile,count,1,2\na.wav,1,1,0\nb.wav,1,0,1\n",
        "recorder,site\nS4A,Pond\n",
        "code,common name\nW,Wren\n",
        "bag,label,x,y\n1,1,0.5,2\n1,1,0.7,3\n",
    ],
    ids=lambda text: text[:16],
)
@settings(max_examples=60)
@given(edits=MUTATIONS)
def test_a_mangled_file_gives_a_result_or_our_own_error(tmp_path_factory, text, edits):
    path = tmp_path_factory.getbasetemp() / "mangled.txt"
    path.write_bytes(mutated(text.encode(), edits))
    try:
        facts = inspect_file(path)
    except InputError as error:
        assert error.path == str(path)
    else:
        assert json.dumps(facts, allow_nan=False) and describe_facts(facts)
        assert all(0 <= row["start"] <= row["end"] for row in facts.get("annotations", ()))


@pytest.mark.parametrize(
    "text",
    [
        "start;end;low;high;label\n0,5;1,25;1.500;4.000;Wren\n",
        "start;end;low;high;label\n0.5;1.25;1,500;4,000;Wren\n",
        "start,end,low（kHz）,high（kHz）,label\n0.5,1.25,1.500,4.000,Wren\n",
        "start,end,low,high,label,confidence\n0.5,1.25,1500,4000,Wren,NaN\n",
    ],
)
def test_a_mark_among_digits_is_read_as_the_rest_of_the_table_uses_it(read, text):
    assert boxes(read(text)) == [(None, 0.5, 1.25, 1500, 4000, "Wren")]


def test_a_fault_in_the_first_row_of_a_headerless_file_is_named(read):
    with pytest.raises(InputError, match="row 1: the start should be a number, not 'O"):
        read("O.5\t1\tWren\n2\t3\tOwl\n")


def test_frequencies_with_no_label_before_them_are_named(read):
    with pytest.raises(InputError, match="row 2: is a line of frequencies with no label"):
        read("#0.5\t1.25\tWren\n\\\t2000.5\t4000\n2\t3\tOwl\n\\\t100\t900\n")
