"""Each program's layouts, and what the plain reader will and will not make of an unknown one."""

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.reading import read_any

RAVEN = "Selection,View,Channel,Begin Time (s),End Time (s),Low Freq (Hz),High Freq (Hz)"
RAVEN_ROW = "1,Spectrogram 1,1,3,6,0,13000"
DETECTORS = [
    (
        "BirdNET",
        "input,start_time,end_time,species_name,confidence\na.wav,00:00:03.00,00:00:06.00,P. major_Tit,0.8",
    ),
    ("BirdNET", "Start (s);End (s);Sci_Name;Com_Name;Confidence\n3;6;Parus major;Tit;0.8"),
    ("BirdNET", "OFFSET,confidence,INDIR,FOLDER,IN FILE,DURATION,TOP1MATCH\n3,0.8,d,n,a.wav,3,Tit"),
    ("BirdNET", f"{RAVEN},Species Code,Common Name,Confidence,Rank\n{RAVEN_ROW},gretit1,Tit,0.8,1"),
    ("HawkEars", "filename,start_time,end_time,class_name,class_code,score\na.wav,3,6,Great Tit,Tit,0.8"),
    ("HawkEars", "recording,name,start_time,end_time,score\na,Tit,3,6,0.8"),
    (
        "HawkEars",
        f"{RAVEN},Common Name,Scientific Name,Species Code,eBird Code,Species,Confidence,File Offset (s)\n"
        f"{RAVEN_ROW},Great Tit,Parus major,GRTI,gretit1,Tit,0.8,3",
    ),
    (
        "Nighthawk",
        "start_sec,end_sec,filename,path,order,predicted_category,prob\n3,6,a.wav,/n/a.wav,P,Tit,0.8",
    ),
    (
        "Chirpity",
        "File,Detection start,Detection end,Common name,Latin name,Confidence,File offset\n"
        "a.wav,2024-05-01 05:00:03,2024-05-01 05:00:06,Tit,Parus major,0.8,00:00:03",
    ),
    (
        "WildTrax",
        "location,recording_date_time,recording_id,species_code,confidence,start_s,end_s\n"
        "F-2,2024-05-01 05:00:00,7,Tit,0.8,3,6",
    ),
    ("Earmark", "file,start,end,low_hz,high_hz,label,score,rule,concept\na.wav,3,6,,,Tit,0.8,R1,C1"),
]


@pytest.fixture
def read(tmp_path):
    def run(text, kind=None, **picks):
        (tmp_path / "t.txt").write_text(text, "utf-8")
        return read_any(tmp_path / "t.txt", kind, picks).content

    return run


def said(found):
    return " ".join(found.warnings)


@pytest.mark.parametrize(("name", "text"), DETECTORS, ids=lambda value: value[:16])
def test_a_detectors_layout_is_recognised_with_rows_and_without(read, name, text):
    found = read(text)
    assert [mark[2:10] for mark in found.marks] == [(3, 6, None, None, "Tit", 0.8, name, None)]
    assert found.whose == f"Taken for a machine's detections, because it has {name}'s layout."
    assert "not used" not in said(found)
    quiet = read(text.partition("\n")[0])
    assert (quiet.marks, quiet.detector, quiet.program) == ([], name, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "warbleR",
            '"","sound.files","selec","start","end","bottom.freq","top.freq","sp"\n1,a.wav,1,3,6,2,8.5,Tit',
        ),
        (
            "Raven",
            "Selection,Begin.Time..s.,End.Time..s.,Low.Freq..Hz.,High.Freq..Hz.,Begin.File,File.Offset..s.,Species\n"
            "1,63,66,2000,8500,a.wav,3,Tit",
        ),
        (
            "OpenSoundscape",
            "audio_file,annotation_file,annotation,start_time,end_time,low_f,high_f\na.wav,a.txt,Tit,3,6,2000,8500",
        ),
        (
            "WildTrax",
            "species_code,tag_start_s,tag_duration_s,min_tag_freq,max_tag_freq,source_file_name\n"
            "Tit,3,3,2.00kHz,8.50kHz,a.wav",
        ),
        ("a plain table", "sound,from,to,low,high,bird\na.wav,3 s,６．０,2000,8500,Tit"),
    ],
    ids=lambda value: value[:16],
)
def test_a_persons_layout_gives_the_same_box(read, name, text):
    found = read(text)
    assert [mark[1:9] for mark in found.marks] == [("a.wav", 3, 6, 2000, 8500, "Tit", None, "")]
    assert found.program == name and found.whose.startswith("Taken for a person's marks")


def test_a_wildtrax_report_without_names_or_ends_says_what_it_took(read):
    found = read(
        "location,recording_date_time,species_code,confidence,version,detection_time\n"
        "F-2,2024-05-01 05:00:00,TEWA,0.8,HawkEars v1,9"
    )
    assert found.marks[0][1:9] == ("F-2_20240501_050000", 9, 12, None, None, "TEWA", 0.8, "HawkEars v1")
    assert "given 3 s" in said(found) and "names no files" in said(found)


def test_chirpity_with_clock_times_that_excel_has_cut_says_what_length_it_took(read):
    header = "File,Detection start,Detection end,Common name,Confidence,Start (s),Heard by"
    found = read(f"{header}\na.wav,01/05/2024 05:00,01/05/2024 05:00,Tit,0.8,7,Ann")
    assert found.marks[0][2:4] == (7, 10) and "given 3 s" in said(found) and "'Heard by'" in said(found)


@pytest.mark.parametrize(
    "text",
    [
        "Tit;0.75",
        "Tit 75%",
        "Tit (0.75)",
        "Tit [75 %]",
        "Tit: 0,75",
        "Tit_0.75",
        "Tit (conf=.75)",
        "0.75 Tit",
    ],
)
@pytest.mark.parametrize(
    "layout", ["3\t6\t{}\n", f'{RAVEN},Species\n{RAVEN_ROW},"{{}}"', 'start,end,label\n3,6,"{}"']
)
def test_a_score_in_a_label_makes_a_detection_in_any_layout(read, layout, text):
    (mark,) = (found := read(layout.format(text))).marks
    assert (mark.label, mark.confidence, bool(mark.detector)) == ("Tit", 0.75, True)
    assert repr(text) in found.whose


@pytest.mark.parametrize(
    "text", ["Tit 2", "Tit (1)", "Song 1.0", "Type 10.5", "v1.0.5", "Tit 0.5 kHz", "B0.5"]
)
def test_other_numbers_in_a_label_are_part_of_it(read, text):
    assert [mark[6:9] for mark in read(f"3\t6\t{text}\n").marks] == [(text, None, "")]


@pytest.mark.parametrize("text", ["Tit (2.31)", "Tit;-0.4"])
def test_a_logit_in_a_label_makes_a_detection_with_no_confidence(read, text):
    assert [mark[6:9] for mark in read(f"3\t6\t{text}\n").marks] == [("Tit", None, "detector")]
    assert read(f"3\t6\t{text}\n", "annotations").whose == "Taken for a person's marks, because you said so."


def test_labels_with_scores_and_without_are_told_apart(read):
    found = read("1\t2\tTit 80%\n2\t3\tOwl 200%\n3\t4\tJay\n4\t5\tCoot 1.0\n")
    assert [(mark.label, mark.confidence, bool(mark.detector), mark.verdict) for mark in found.marks] == [
        ("Tit", 0.8, True, None),
        ("Owl", None, True, "yes"),
        ("Jay", None, False, None),
        ("Coot", 1, True, None),
    ]
    assert "except for 1 row that a person labelled" in found.whose


@pytest.mark.parametrize(
    "cells",
    [("x.txt", "y.txt"), ("12", "7.5"), ("yes", "no"), ("TRUE", "FALSE"), ("2024-05-01T05:00:00Z",) * 2],
)
def test_an_unknown_column_that_holds_no_words_is_named_and_gives_no_labels(read, cells):
    found = read("file,start,end,Extra\na.wav,1,2,{}\na.wav,3,5,{}".format(*cells))
    assert [mark.label for mark in found.marks] == ["", ""] and "not used: 'Extra'" in said(found)


def test_an_unknown_column_is_used_only_with_a_message_and_skipped_rows_are_counted(read):
    found = read("Dawn\nTon,start,end,Vogel,class_prob,snr\na.wav,1,2,Tit,0.7,12\n# wind\n")
    assert [mark[1:8] for mark in found.marks] == [("a.wav", 1, 2, None, None, "Tit", 0.7)]
    assert all(
        part in said(found) for part in ("'Ton'", "'Vogel'", "'class_prob'", "'snr'", "2 rows skipped")
    )


@pytest.mark.parametrize(
    ("score", "is_machines"), [("87.3", True), ("-2.1", True), ("4", False), ("sure", False)]
)
def test_a_score_that_is_not_from_0_to_1_is_a_machines_unless_it_is_a_grade(read, score, is_machines):
    found = read(f"start,end,label,score\n1,2,Tit,{score}")
    assert bool(found.marks[0].detector) == is_machines and "not from 0 to 1" in said(found)


def test_picks_overrule_the_places_in_a_table_with_no_header(read):
    found = read("1\t2\tsong\tTit\t0.4\n\\\t500\t900\n", label="4", confidence="5")
    assert [mark[2:9] for mark in found.marks] == [(1, 2, 500, 900, "Tit", 0.4, "detector")]
    assert read("a.wav,1,2,Tit\n", file="1", start="2", end="3", label="4").marks[0][1:4] == ("a.wav", 1, 2)
    assert read("Tit,1,2\n", start="2", end="3", label="1").marks[0][2:7] == (1, 2, None, None, "Tit")


def test_measurements_are_no_matrix_of_scores(read):
    found = read("file,start_time,end_time,snr,peak\na.wav,0.2,0.9,12.5,3100\na.wav,1.4,1.7,8.1,2900")
    assert [mark[6:9] for mark in found.marks] == [("", None, "")] * 2 and "'snr', 'peak'" in said(found)


def test_a_matrix_with_a_slip_in_it_is_refused(read):
    with pytest.raises(InputError, match="row 4: 'Owl' should be 0 or 1, not '11'"):
        read("file,start_time,end_time,Tit,Owl\na.wav,0,3,1,0\na.wav,3,6,0,1\na.wav,6,9,0,11")


def test_a_start_that_could_be_the_time_of_day_is_asked_about(read):
    text = "file,start,end,species\na.wav,02:41,02:44,Tit"
    with pytest.raises(InputError, match="'02:41' could be a time within the recording, or the time of day"):
        read(text)
    assert read(text, "annotations").marks[0][2:4] == (161, 164)
    assert read(text.replace("start", "start (mm:ss)")).marks[0][2:4] == (161, 164)
    assert read(text, "labels").rows[0].labels == ("Tit",)
    assert read(text.replace("a.wav", "S1_20240501_024100.wav")).rows[0].labels == ("Tit",)
    counts = "file,date,start,end,species\na.wav,2024-05-01,05:30,05:40,Tit"
    for listed in (counts, text.replace(":41", ":41:00").replace(":44", ":44:00")):
        assert read(listed).rows[0].labels == ("Tit",)
    assert "read as minutes and seconds" in said(read(text.replace(",0", ",")))


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        *[(labels, labels) for labels in (['"chip" note', '6" tit', '"chip', "Owl"], ['"chip"', "Owl"])],
        (['"The ""chip"""', "Owl", '"Tit, Great"'], ['The "chip"', "Owl", "Tit, Great"]),
        (['"Tit"', '"Owl"'], ["Tit", "Owl"]),
    ],
)
def test_quotation_marks_in_audacity_labels_are_kept_unless_a_csv_writer_added_them(read, written, labels):
    assert [mark.label for mark in read("".join(f"1\t2\t{text}\n" for text in written)).marks] == labels
