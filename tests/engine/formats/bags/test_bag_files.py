"""ARFF and HJA bags."""

import numpy as np
import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.bags.bag_file import read_bag_file

HEAD = """% A comment
@RELATION birds
@attribute id {a,'b c',d}
@attribute bag relational
\t@attribute f0 numeric
\t@attribute f1 REAL
@end bag
@attribute Wren {0,1}
@attribute 'Song Thrush' {0, 1}

@data
"""
ROWS = """a,"1,2\\n3e-1,-4",1,0\n'b c' , '5, 6', 1, 1\n\nd,?,0,0\n"""


def read(tmp_path, text, name="bags.arff", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_bag_file(tmp_path / name)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_arff_bags_and_labels(tmp_path, encoding, end):
    content = read(tmp_path, (HEAD + ROWS).replace("\n", end), encoding=encoding)
    assert content.labels == {"a": ("Wren",), "b c": ("Wren", "Song Thrush"), "d": ()}
    assert content.bags["a"] == pytest.approx(np.array([[1, 2], [0.3, -4]]))
    assert content.bags["b c"].tolist() == [[5, 6]] and content.bags["d"].shape == (0, 2)


@pytest.mark.parametrize(
    ("values", "labels"), [(("0", "1"), [(), ("1",), None]), (("fox", "cat"), [("fox",), ("cat",), None])]
)
def test_an_arff_class_gives_its_value_and_a_question_mark_is_unchecked(tmp_path, values, labels):
    head = HEAD[: HEAD.index("@attribute Wren")] + f"@attribute class {{{','.join(values)}}}\n@data\n"
    content = read(tmp_path, head + "".join(f"{n},'1,2',{v}\n" for n, v in enumerate([*values, "?"])))
    assert [content.labels.get(name) for name in content.bags] == labels and "unchecked" in content.warnings[
        0
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "a,'1,2,3',0,1", "row 12: an instance has 3 features"),
        (HEAD + "a,'1,?',0,1", "row 12: feature 2 should be a number"),
        (HEAD + "a,'1,1e99',0,1", "row 12: feature 2 should be a number"),
        (HEAD + "a,'1,2',0", "row 12: has 3 values"),
        (HEAD + "a,'1,2',0,2", "row 12: Song Thrush should be one of 0, 1"),
        (HEAD + "a,'1,2,0,1", "row 12: a quotation mark"),
        (HEAD + "a,'1,2',0,1\na,'1,2',0,1", "row 13: a second bag"),
        (HEAD, "no bags"),
        (HEAD.replace("REAL", "string") + ROWS, "row 6: the feature 'f1' is not numeric"),
        ("@relation flat\n@attribute x numeric\n@data\n1", "one relational attribute"),
        ("file,labels\na.wav,Wren", "has no column of features"),
        ("bag_id,[labels]\n1,2,0", "is not the file of features"),
        ("bag_id, [features]\n1,2\nTotal,2", "row 3: bag_id should be a whole number"),
        ("bag_id, [features]\n1,2,3\n1,2", "row 3: an instance has 1 features"),
        ("bag_id, [features]\n1,2,nan", "row 2: feature 2 should be a number"),
    ],
)
def test_a_bad_bag_file_is_named_with_its_row(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"bags\.arff.*{message}"):
        read(tmp_path, text)


def test_hja_labels_and_names_are_found_beside_the_features(tmp_path):
    (tmp_path / "x_bag_labels.txt").write_text("bag_id, [labels]\n1,2,1\n2\n4,1\n")
    (tmp_path / "x_class_names.txt").write_text("1\tWIWR - Winter Wren\n2\tThrush, Varied\n")
    content = read(tmp_path, "bag_id, [segment features]\n1,1,2\n2,3,4\n1.0,5,6\n3,7,8\n", "x_features.txt")
    assert {name: bag.tolist() for name, bag in content.bags.items()} == {
        "1": [[1, 2], [5, 6]], "2": [[3, 4]], "3": [[7, 8]], "4": []
    }  # fmt: skip
    assert content.labels == {
        "1": ("Thrush, Varied", "WIWR - Winter Wren"),
        "2": (),
        "4": ("WIWR - Winter Wren",),
    }
    assert "no instances: 4" in content.warnings[0] and "unchecked: 3" in content.warnings[1]
    (tmp_path / "x_bag_labels.txt").write_text("bag_id, [labels]\n1,3\n")
    with pytest.raises(InputError, match=r"x_bag_labels\.txt, row 2: '3' is not the number of a class"):
        read_bag_file(tmp_path / "x_features.txt")


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("hja/hja_birdsong_features.txt", (548, 10_232, 38, 13)),
        ("mlsp2013/miml_birds.arff", (257, 2062, 38, 19)),
    ],
)
def test_the_public_sets(data, name, sizes):
    content = read_bag_file(data / name)
    labels = {label for labels in content.labels.values() for label in labels}
    assert (len(content.labels), *np.vstack(list(content.bags.values())).shape, len(labels)) == sizes


def test_mlsps_two_ways_of_quoting_agree(data):
    whole, part = (read_bag_file(data / "mlsp2013" / f"miml_birds{n}.arff") for n in ("", "_random_20test"))
    for name, bag in part.bags.items():
        assert part.labels[name] == whole.labels[name] and np.allclose(bag, whole.bags[name], atol=1e-5)
