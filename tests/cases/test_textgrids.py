"""Praat's TextGrids, as Praat and people write them."""

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.reading import read_any

HEAD = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
LONG = f"""{HEAD}xmin = 0
xmax = 2.5
tiers? <exists>
size = 1
item []:
    item [1]:
        class = "IntervalTier"
        name = "calls"
        xmin = 0
        xmax = 2.5
        intervals: size = 3
        intervals [1]:
            xmin = 0
            xmax = 5e-05
            text = ""
        intervals [2]:
            xmin = 5e-05
            xmax = 1.25
            text = "Mésange"
        intervals [3]:
            xmin = 1.25
            xmax = 2.5
            text = "The ""chip"" of item [2] ! 3"
"""


def short(**tiers):
    """A TextGrid in the short form, whose tiers have a text for each second."""
    lines = ["0", "9", "<exists>", str(len(tiers))]
    for name, texts in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', "0", "9", f"{len(texts)} ! how many"]
        lines += [f'{at}\n{at + 1}\n"{text}"' for at, text in enumerate(texts)]
    return HEAD + "\n".join(lines) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "dawn.TextGrid").write_bytes(text.encode(encoding))
        return read_any(tmp_path / "dawn.TextGrid").content

    return read


def labels(found):
    return [(mark.start_s, mark.label) for mark in found.marks]


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", ""), ("utf-16-be", "\ufeff"), ("latin-1", "")])
@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_the_long_form_gives_a_persons_marks(read, encoding, mark, line_end):
    found = read(mark + LONG.replace("\n", line_end), encoding)
    assert [(each.start_s, each.end_s, each.label, each.detector) for each in found.marks] == [
        (0.00005, 1.25, "Mésange", ""),
        (1.25, 2.5, 'The "chip" of item [2] ! 3', ""),
    ]
    assert any("taken from: 'calls'" in warning for warning in found.warnings)


def test_a_tier_of_species_is_read_alone_and_the_others_are_named(read):
    found = read(short(notes=["windy"], Species=["", "Wren", "?"], spare=[""]))
    assert labels(found) == [(1, "Wren"), (2, "")]
    assert [warning.rpartition(": ")[2] for warning in found.warnings] == ["'notes'"]


def test_numbers_and_praats_own_words_never_become_species(read):
    found = read(short(syllables=["1", "2", "3"], silences=["silent", "sounding"]))
    assert [(mark.label, mark.note) for mark in found.marks] == [("", "1"), ("", "2"), ("", ""), ("", "3")]
    assert any("1 silent interval" in warning for warning in found.warnings)


def test_a_score_in_a_text_is_a_machines(read):
    (mark,) = read(short(species=["COYE;0.912"])).marks
    assert (mark.label, mark.confidence, bool(mark.detector)) == ("COYE", 0.912, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LONG[: LONG.index("        intervals [3]")], "cut short"),
        (LONG.replace("size = 3", "size = 2"), "row 24: is a damaged TextGrid"),
        (LONG.replace("xmax = 1.25", "xmax = 1,25"), "damaged"),
        (LONG.replace("xmin = 1.25", "xmin = -1.25"), "no time within a recording"),
        (short(species=["", ""]), "boundaries but no text"),
        (short(**{"species": ["Wren"], "band (Hz)": ["high"]}), "a band should be like"),
        ("ooBinaryFile\x08TextGrid\0\0\0\0", "binary Praat file"),
        (
            '"Praat chronological TextGrid text file"\n0 2 ! Time domain.\n',
            "chronological TextGrid; in Praat",
        ),
    ],
    ids=["cut", "miscounted", "comma", "negative", "no text", "band", "binary", "chronological"],
)
def test_a_faulty_textgrid_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
