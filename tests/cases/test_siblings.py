"""Tables that are near a program's, or that people and scripts make from one."""

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.annotations.untimed_scores import UntimedScores
from earmark.engine.formats.bags.bag_file import read_bag_file
from earmark.engine.formats.reading import read_any

RAVEN = "Selection,Begin Time (s),End Time (s),Low Freq (Hz),High Freq (Hz),Begin Path,File Offset (s)"


@pytest.fixture
def read(tmp_path):
    def run(*lines, kind=None):
        (tmp_path / "t.csv").write_text("\n".join(lines), "utf-8")
        return read_any(tmp_path / "t.csv", kind).content

    return run


def labels(found):
    return [(mark.label, mark.confidence, bool(mark.detector)) for mark in found.marks]


def said(found):
    return " ".join(found.warnings)


@pytest.mark.parametrize("grade", ["2", "4", "sure"])
@pytest.mark.parametrize(
    "lines",
    [
        ("recording,name,start_time,end_time,score", "a.wav,Tit,1,2,{}"),
        (f"{RAVEN},Common Name,Confidence", "1,1,2,0,8000,a.wav,1,Tit,{}"),
        (f"{RAVEN},Common Name,Scientific Name,Confidence", "1,1,2,900,8000,a.wav,1,Tit,Parus major,{}"),
    ],
    ids=["hawkears", "chirpity", "birdnet"],
)
def test_a_persons_grades_under_a_detectors_headings_stay_a_persons(read, lines, grade):
    found = read(*(line.format(grade) for line in lines))
    assert labels(found) == [("Tit", None, False)] and "count as a person's" in said(found)


def test_chirpitys_raven_table_is_known_by_its_band_when_every_row_is_confirmed(read):
    (mark,) = read(f"{RAVEN},Common Name,Confidence", "1,1,4,0,15000,a.wav,1,Tit,2").marks
    assert (mark.detector, mark.verdict) == ("Chirpity", "yes")


@pytest.mark.parametrize(
    "lines",
    [
        ("file,species,max_conf", "a.wav,Tit,0.76"),
        ("filename,timestamp_s,label,logit", "a.wav,5,Tit,-2.4"),
        ("Date;Time;Sci_Name;Com_Name;Confidence", "2024-03-03;06:48:01;Parus major;Tit;0.77"),
    ],
)
def test_a_detectors_results_with_no_times_are_neither_labels_nor_a_species_list(read, lines):
    with pytest.raises(UntimedScores, match=r"seems to be a detector's results.*--as labels"):
        read(*lines)


def test_scores_with_no_times_are_read_on_the_users_word_and_other_numbers_need_none(read):
    assert read("file,species,confidence", "a.wav,Tit,0.76", kind="labels").rows[0].labels == ("Tit",)
    assert read("file,species,quality_score", "a.wav,Tit,3.5").rows[0].labels == ("Tit",)
    assert read("code,common name,detection probability", "GT,Great Tit,0.4")[0].label == "GT"


@pytest.mark.parametrize(
    ("heading", "is_machines"), [("predicted_species", True), ("auto_id", True), ("predator", False)]
)
def test_labels_that_are_headed_as_a_machines_are_detections(read, heading, is_machines):
    assert labels(read(f"file,start,end,{heading}", "a.wav,0,3,Owl")) == [("Owl", None, is_machines)]


@pytest.mark.parametrize(
    "cell", ["x.wav_1", "x.wav-2", "a.Table.1.selections", r"D:\tables\marsh", "/data/marsh", "ja"]
)
def test_names_of_selections_tables_and_folders_are_no_labels(read, cell):
    found = read("sound.files,selec,start,end,origin", f"a.wav,1,1,2,{cell}")
    assert labels(found) == [("", None, False)] and "not used: 'origin'" in said(found)


def test_a_mark_that_is_not_present_is_rejected(read):
    found = read("file,start,end,species,present", "a.wav,0,3,Tit,1", "b.wav,0,3,Tit,0")
    assert [mark.verdict for mark in found.marks] == ["yes", "no"] and "'present'" in said(found)


@pytest.mark.parametrize("heading", ["detected", "correct"])
def test_a_label_that_a_person_said_no_to_is_absent(read, heading):
    found = read(f"file,species,{heading}", "a.wav,Tit,yes", "b.wav,Tit,no", "c.wav,Tit,")
    assert [row[2:] for row in found.rows] == [(("Tit",), ()), ((), ("Tit",)), (None, ())]


@pytest.mark.parametrize("cell", ["Tit;Owl", '"AMRO,COLO"', '"AMRO, COLO"'])
def test_a_list_in_a_marks_label_is_pointed_out(read, cell):
    assert "was taken for one label" in said(read("start,end,species", f"0,3,{cell}"))
    assert not read("start,end,species", '0,3,"Tit, Great"').warnings


def test_clips_with_lists_of_species_give_marks_and_absences(read):
    found = read("file,start_time,end_time,labels", "a.wav,0,3,\"['Tit', 'Owl']\"", "a.wav,3,6,[]")
    assert [mark[2:4] + mark[6:7] for mark in found.marks] == [(0, 3, "Tit"), (0, 3, "Owl")]
    assert [each[2:] for each in found.absences] == [(3, 6, ("Tit", "Owl"))] and not found.exhaustive


@pytest.mark.parametrize(
    ("heading", "cell"), [("habitat", "marsh"), ("latitude", "52.1"), ("birds heard", "2")]
)
def test_another_column_beside_a_clip_matrix_is_left_out(read, heading, cell):
    found = read(
        f"file,start_time,end_time,Tit,Owl,{heading}", f"a.wav,0,3,1,0,{cell}", f"a.wav,3,6,0,1,{cell}"
    )
    assert labels(found) == [("Tit", None, False), ("Owl", None, False)]
    assert f"not used: {heading!r}" in said(found)


def test_a_matrix_is_known_by_its_clips_and_a_lone_flag_on_sounds_is_no_species(read):
    found = read("filename,start,end,Tit,Owl", "a.wav,0,3,0.93,0.01", "a.wav,3,6,0.02,0.4")
    assert labels(found) == [("Tit", 0.93, True), ("Owl", 0.4, True)]
    found = read("file,start_time,end_time,is_song", "a.wav,0.3,1,1", "a.wav,2,2.4,0")
    assert labels(found) == [("", None, False)] * 2


def test_a_number_that_may_be_no_score_goes_by_the_other_labels(read):
    assert labels(read("1\t2\tsong 0.5", "3\t4\tOwl")) == [("song 0.5", None, False), ("Owl", None, False)]
    assert labels(read("1\t2\tOwl;1")) == [("Owl;1", None, False)]
    found = read("1\t2\tOwl;1", "3\t4\tOwl;2.5e-01")
    assert labels(found) == [("Owl", 1, True), ("Owl", 0.25, True)]


@pytest.mark.parametrize(
    "lines",
    [
        ("file,t_min,t_max,species", "a.wav,3,6,Tit"),
        ("filename,window_start,window_end,label", "a.wav,3,6,Tit"),
        ("tmin\ttier\ttext\ttmax", "3\tbirds\tTit\t6"),
        (
            "Start (s),End (s),Scientific name,Common name,Confidence",
            "0001-01-01 00:00:03,0001-01-01 00:00:06,Parus major,Tit,0.7600",
        ),
        (
            "location,recording_date_time,species_code,tag_start_time,tag_duration",
            "F,2024-05-01 05:00:00,Tit,3,3",
        ),
        ("location,recordingDate,species,startTime,tagLength", "F,2024-05-01 05:00:00,Tit,3,3"),
        ("IN.FILE,OFFSET,DURATION,OUT.FILE.FS,AUTO.ID.,MANUAL.ID", "a.wav,3,3,a_0.wav,Tit,NA"),
    ],
    ids=["t_min", "windows", "praat", "birdnet-go", "wildtrax", "old wildtrax", "kaleidoscope from r"],
)
def test_more_layouts_give_the_same_mark(read, lines):
    assert [(mark.start_s, mark.end_s, mark.label) for mark in read(*lines).marks] == [(3, 6, "Tit")]


def test_a_time_of_day_is_called_one(read):
    with pytest.raises(InputError, match="not '05:00 AM', which is a time of day"):
        read("Common Name,Time,Duration (Min)", "Tit,05:00 AM,10")


def test_lists_of_recordings_use_their_names_and_whole_species_names(read):
    assert read("location,recording_id,source_file_name", "F,11,a.wav").rows == [(2, "a.wav", "F")]
    assert read("gen,sp,en,file-name", "Parus,major,Great Tit,a.mp3").rows[0].labels == ("Great Tit",)
    assert read("IN FILE,MANUAL ID", "a.wav,NA").rows[0].labels is None


def test_bags_that_are_not_in_utf_8_name_their_encoding(tmp_path):
    def mixed(name, text):
        (tmp_path / name).write_bytes(text.encode().replace(b"~", b"\xe9"))
        return tmp_path / name

    header = "@relation r\n@attribute id {a,b}\n@attribute bag relational\n@attribute f numeric\n@end bag\n"
    arff = mixed("a.arff", f"{header}@attribute class {{Mésange,H~ron}}\n@data\na,'1',Mésange\nb,'2',H~ron\n")
    assert "read as Windows-1252" in said(read_bag_file(arff))
    mixed("x_bag_labels.txt", "bag_id,[labels]\n1,1\n")
    mixed("x_class_names.txt", "1,Mésange\n2,H~ron\n")
    features = mixed("x_features.txt", "bag_id,[segment features]\n1,0.5\n")
    assert "x_class_names.txt: Its text was read as Windows-1252" in said(read_bag_file(features))


@pytest.mark.parametrize("padding", ["", "x"])
@pytest.mark.parametrize("at", [0, 3, 4, 19, 20])
def test_a_table_with_one_nul_is_not_taken_for_utf_16(read, padding, at):
    text = f"file,labels\na.wav,Tit{padding}\nb.wav,Owl\n"
    with pytest.raises(InputError, match="is not a table of text"):
        read(f"{text[:at]}\0{text[at:]}")
