"""Label tables and species lists as other people lay them out, through the commands."""

import json

import pytest

from tests.support.commands import run
from tests.support.sounds import write

WREN = ("Eurasian Wren", "Troglodytes troglodytes")


@pytest.fixture
def inspect(tmp_path):
    """Call it with a file's content, to get the facts that ``inspect`` gives or else its refusal."""

    def facts(content, *options, status=0, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = run("inspect", tmp_path / name, "--json", *options, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return facts


def said(facts):
    return "\n".join(facts["warnings"])


def species(facts):
    assert facts["kind"] == "species"
    return [(each["label"], each["common"], each["scientific"]) for each in facts["species"]]


def test_a_list_for_each_minute_is_labels_and_not_feature_bags(inspect):
    facts = inspect('recording,minute,species\n7,1,"OVEN,HETH"\n8,1,"OVEN,VEER"\n8,2,WIWR\n')
    assert facts["labels"] == {"7": ["OVEN", "HETH"], "8": ["OVEN", "VEER", "WIWR"]}
    assert "not used as labels: minute" in said(facts)


@pytest.mark.parametrize(
    ("header", "row", "labels_heading"),
    [
        ("clip_path,true_scientific_name", "{file},{label}", "true_scientific_name"),
        ("Art,Tonspur", "{label},{file}", "Art"),
        ("n,wav,ok,origin,taxon_name,predicted_species", "3,{file},yes,x.txt,{label},Owl", "taxon_name"),
        ("recording_id,species,source_file_name", "11,{label},{file}", "species"),
    ],
)
def test_a_column_that_plainly_holds_audio_paths_gives_the_files(inspect, header, row, labels_heading):
    wanted = {"D:\\x\\a.wav": ["Pica_pica"], "D:\\x\\b.wav": ["Sitta_europaea"]}
    rows = [row.format(file=file, label=label) for file, (label,) in wanted.items()]
    facts = inspect("\n".join(["Clips of 2024", header, *rows]))
    assert facts["labels"] == wanted
    assert "files were taken from" in said(facts) and "as 1 title: row 1" in said(facts)
    assert f"labels were taken from {labels_heading!r}" in said(facts)


def test_a_manifest_labels_a_new_project(tmp_path):
    for seed, name in enumerate("ab"):
        write(tmp_path / "clips" / f"{name}.wav", seconds=0.2, seed=seed)
    manifest = tmp_path / "manifest.csv"
    manifest.write_text("clip_path,true_name\nD:\\clips\\a.wav,Magpie\nD:\\clips\\b.wav,Jay\n", "utf-8")
    result = run("new", tmp_path / "p", tmp_path / "clips", "--labels", manifest)
    assert "labels were taken from 'true_name'" in result.stderr
    assert "2 labels" in result.output


@pytest.mark.parametrize(
    "content",
    [
        "clip_path,origin\na.wav,a.Table.1.selections.txt\n",
        "clip_path,true_species\na.wav,17\nb.wav,4\n",
        "clip_path,observer\na.wav,Ann\n",
        "clip_path,predicted_species\na.wav,Wren\n",
        "clip_path,full_path,species\na.wav,x/a.wav,Wren\n",
        "file,species,label\na.wav,Wren,TRUE\nb.wav,Wren,FALSE\n",
        "file,label\na.wav,a.txt\n",
        "file,Wren,Vogel,Ort\na.wav,present,Zaunkönig,Moor\n",
        "a.wav,yes\nb.wav,no\n",
    ],
)
def test_file_names_numbers_and_flags_do_not_become_labels(inspect, content):
    assert "--column" in inspect(content, status=1)


def test_digits_under_a_known_heading_are_labels_and_a_matrix_names_its_species(inspect):
    assert inspect("file,label\na.wav,3\nb.wav,0\n")["labels"] == {"a.wav": ["3"], "b.wav": ["0"]}
    assert "taken for a species: rain" in said(inspect("file,rain\na.wav,1\nb.wav,0\n"))


@pytest.mark.parametrize("cell", ["COYE;0.912", "winwre4;0.5", "Wren (0.91)", "Eurasian Wren 91%"])
def test_a_score_in_a_list_is_not_taken_for_a_persons_label(inspect, cell):
    assert f"row 2: {cell!r} has a detector's score" in inspect(f"file,labels\na.wav,{cell}\n", status=1)


def test_a_column_with_no_heading_is_named_by_its_number(inspect):
    assert "not used as labels: column 2" in said(inspect("file,,labels\na.wav,Jay,Wren\n"))


def test_a_point_count_of_nought_is_no_presence(inspect):
    facts = inspect("point,file,species,count\nP1,a.wav,Wren,2\nP1,a.wav,Jay,0\nP2,b.wav,Jay,0\n")
    assert facts["labels"] == {"a.wav": ["Wren"], "b.wav": []}
    assert "a count of 0 was taken for an absence, in 2 rows" in said(facts)


def test_a_first_cell_like_a_comment_or_a_total_is_read_and_real_ones_are_counted(inspect):
    facts = inspect("label,file\nWren,a\n#2 song,b\nSum,c\n# more to come\nTotal,3\n")
    assert facts["labels"] == {"a": ["Wren"], "b": ["#2 song"], "c": ["Sum"]}
    assert "2 rows skipped, as 1 comment, 1 total: rows 5, 6" in said(facts)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_latin_1_byte_in_a_utf_8_table_is_announced(inspect, mark, tmp_path):
    facts = inspect(mark + "file,labels\na.wav,Grünfink\n".encode() + "b.wav,Grünfink\n".encode("latin-1"))
    assert facts["encoding"] == "Windows-1252"
    for name in ("a.wav", "b.wav"):
        write(tmp_path / "audio" / name, [], 0.2)
    table, project = tmp_path / "t.csv", tmp_path / "p"
    for command in (("inspect",), ("new", project, tmp_path / "audio", "--labels"), ("import", project)):
        assert "read as Windows-1252. If names look wrong" in run(*command, table).output


def test_a_named_encoding_is_used(inspect):
    content = "file,labels\na.wav,Pěnkava\n".encode("cp1250")
    assert inspect(content, "--encoding", "windows-1250")["labels"] == {"a.wav": ["Pěnkava"]}


def test_birdnets_lists_give_both_names(inspect):
    lines = [
        *("Troglodytes troglodytes_Eurasian Wren", "Dog_Dog", "Pica pica_Elster, Eurasische"),
        *("Gryllus fultoni_Cricket", "Gryllus rubens_Cricket"),
    ]
    facts = inspect("\n".join(lines), name="species_list.txt")
    assert species(facts) == [
        ("Eurasian Wren", *WREN),
        ("Dog", "Dog", "Dog"),
        ("Elster, Eurasische", "Elster, Eurasische", "Pica pica"),
        ("Gryllus fultoni", "Cricket", "Gryllus fultoni"),
        ("Gryllus rubens", "Cricket", "Gryllus rubens"),
    ]
    assert "share a common name" in said(facts)


@pytest.mark.parametrize(
    ("header", "rows", "label"),
    [
        ("SP,SPEC,CONF,COMMONNAME,SCINAME,SPEC6,CONF6", ",EUWR,*,{0},{1},TROTRO,", "EUWR"),
        ("COMMON_NAME,SCIENTIFIC_NAME,CODE6,CODE4", "{0},{1},TROTRO,EUWR", "EUWR"),
        (
            "TAXON_ORDER,CATEGORY,SPECIES_CODE,PRIMARY_COM_NAME,SCI_NAME",
            "1,species,winwre4,{0},{1}",
            "winwre4",
        ),
        ("Species eBird Code,Scientific Name,Common Name", "winwre4,{1},{0}", "winwre4"),
        (
            "sort v2025,species_code,category,English name,scientific name",
            "1,,family,Wrens,Troglodytidae\n2,winwre4,species,{0},{1}",
            "winwre4",
        ),
        (
            "Sequence,Taxon_rank,Scientific_name,English_name_AviList",
            "1,genus,Troglodytes,\n2,species,{1},{0}",
            WREN[0],
        ),
        (
            "Family (English),Genus,Species (Scientific),Subspecies,Species (English)",
            "Wrens,,,,\n,Troglodytes,,,\n,,troglodytes,,{0}\n,,,hirtensis,",
            WREN[0],
        ),
        ("seq,IOC_15.1,English,German", "1,{1},{0},Zaunkönig", WREN[0]),
    ],
    ids=[
        "IBP",
        "CODE4",
        "eBird",
        "Cornell's soundscapes",
        "Clements",
        "AviList",
        "IOC",
        "IOC in many languages",
    ],
)
def test_published_checklists_keep_their_codes_and_names(inspect, header, rows, label):
    assert species(inspect(f"{header}\n{rows.format(*WREN)}\n")) == [(label, *WREN)]


@pytest.mark.parametrize("heading", ["Species name", "species", "Common Name", "Code"])
def test_one_column_of_species_is_a_species_list(inspect, heading):
    assert [label for label, *_ in species(inspect(f"{heading}\nWater Rail\nSora\n"))] == [
        "Water Rail",
        "Sora",
    ]


def test_a_column_with_no_heading_is_a_species_list_if_the_user_says_so(inspect):
    assert "species" in inspect("Water Rail\nSora\n", status=1)
    facts = inspect("Water Rail\nSora\n", "--as", "species")
    assert [label for label, *_ in species(facts)] == ["Water Rail", "Sora"]
    assert "it has no heading" in said(facts)


def test_a_bag_called_sum_is_read_and_a_total_is_counted(inspect):
    facts = inspect("bag,label,f,g\nA,x,0.5,1.5\nA,x,0.7,2.5\nSum,y,0.1,0.2\nTotal,,1.3,4.2\n")
    assert (facts["bags"], facts["instances"]) == (2, 3)
    assert "as 1 total: row 5" in said(facts)


def test_a_table_of_sites_says_what_it_left_out(inspect):
    facts = inspect("recorder,site,height\nA1,Marsh,2\nA2,,2\n")
    assert facts["sites"] == {"A1": "Marsh"}
    assert "as 1 empty site: row 3" in said(facts) and "not used: height" in said(facts)
