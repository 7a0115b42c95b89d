"""CSV, MUSK and MATLAB bags, and writing ARFF."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import io, sparse
from scipy.io import arff

from earmark.engine import EarmarkError, read_bags, write_arff
from earmark.engine.formats.bags.bag_file import read_bag_file

BAGS = {"7": [[1.5, 2], [3, 4]], "8": [[5, 6]], "9": [[7, 8], [9, -1]]}
LABELS = {"7": ("1",), "8": (), "9": ("1",)}
ROWS = [(name, int(bool(LABELS[name])), *row) for name, bag in BAGS.items() for row in bag]


def read(tmp_path, text):
    (tmp_path / "bags.csv").write_text(text, "utf-8")
    return read_bag_file(tmp_path / "bags.csv")


def plain(content):
    return {name: bag.tolist() for name, bag in content.bags.items()}, content.labels


def lines(pattern, header=""):
    return header + "\n".join(pattern.format(*row, at=at, sign=2 * row[1] - 1) for at, row in enumerate(ROWS))


@pytest.mark.parametrize(
    "text",
    [
        lines("{0},{1},{2},{3}", "bag,label,a,b\n"),
        lines("{2},{3},{sign},{0}", "x,y,Class,Bag ID\n"),
        lines("{at},{0},{1}.0,{2},{3}", ",bag_id,label,f1,f2\n"),
        lines("{0};{1};{2};{3}", "My bags\n\nbag;label;a;b\n").replace(".", ","),
        lines("{1},{0},{2},{3}"),
        lines("{0}\t{1}\t{2}\t{3}"),
        lines("{0};{2};{3};{1}", "sep=;\n"),
        lines("{0},{0}_{at}+1,{2},{3},{1}."),
    ],
)
def test_each_table_layout_gives_the_same_bags(tmp_path, text):
    assert plain(read(tmp_path, text)) == (BAGS, LABELS)


def test_a_bag_or_a_class_with_an_awkward_name_is_still_data(tmp_path):
    assert list(read(tmp_path, "# made today\n# bag,label,0,1\n#1,a,1,2\n#2,b,3,4").bags) == ["#1", "#2"]
    content = read(tmp_path, "bag,1,0.5\nbag,1,0.7\nshoe,2,0.1\nshoe,3,0.2")
    assert content.labels == {"1": ("bag",), "2": ("shoe",), "3": ("shoe",)}


def test_thousands_are_told_from_decimals_by_the_other_features(tmp_path):
    content = read(tmp_path, 'bag,f,g\na,"1,250",0.5\na,"2,500.5",3')
    assert content.bags["a"].tolist() == [[1250, 0.5], [2500.5, 3]]
    with pytest.raises(EarmarkError, match="row 2: the comma in '1,250' could mark"):
        read(tmp_path, 'bag,f,g\na,"1,250",5')


def test_lists_flag_columns_empty_bags_and_unchecked_ones(tmp_path):
    content = read(
        tmp_path, "bag,labels,label_Owl,f\na,Wren;Robin,0,1\nb,,1,2\nc,wren,0,\nd,?,0,3\na,Wren,0,4"
    )
    assert plain(content) == (
        {"a": [[1], [4]], "b": [[2]], "c": [], "d": [[3]]},
        {"a": ("Robin", "Wren"), "b": ("Owl",), "c": ("Wren",)},
    )
    assert read(tmp_path, "bag,class,f\na,0,1\nb,1,1\nc,2.0,1").labels == {
        "a": ("0",),
        "b": ("1",),
        "c": ("2",),
    }
    assert read(tmp_path, "bag,class,f\na,0,1\nb,1,1\nc,,1").labels == {"a": (), "b": ("1",)}


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("bag,Wren,f\na,1,5\na,1,6\nb,0,7", "look like labels: Wren"),
        ("bag,label,f\na,1,5\na,0,6\nb,0,7", "1 bag with both classes"),
        (lines("{1},{0},{2},{3}"), "read as label, bag, features"),
    ],
)
def test_a_doubtful_reading_is_reported(tmp_path, text, warning):
    assert warning in "".join(read(tmp_path, text).warnings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bag,label,a,b\nx,1,1,2\nx,1,3", "row 3: has 3 cells, but 4"),
        ("bag,label,a,b\nx,1,1,2,3", "row 2: has 5 cells, but 4"),
        ("bag,label,a,b\nx,1,1,NaN", "row 2: feature 2 should be a number, not 'NaN'"),
        ("bag,label,a,b\nx,1,,2", "row 2: feature 1 should be a number"),
        ("bag,label,a\nx,1,2\na remark", "row 3: has 1 cell,"),
        ("bag,y,z\na,0.25,2", "row 2: the label 0.25 is no class"),
        ("bag,label,a\n,1,2", "row 2: names no bag"),
        ("bag,label_x,a\nb,2,2", "row 2: label_x should be 0 or 1"),
        ("bag,label,a\n", "has no instances"),
        ("1,0.5,3\n1,0.25,4\n2,0.5,5\n2,0.75,6", "needs a header row"),
        (lines("{1},{0},{2},{3}") + "\n1,9,5", "row 6: has 3 cells, but 4"),
        ("some words", "nor a file of feature bags"),
    ],
)
def test_a_bad_table_is_named_with_its_row(tmp_path, text, message):
    with pytest.raises(EarmarkError, match=rf"bags\.csv.*{message}"):
        read(tmp_path, text)


def test_matlab_layouts(tmp_path):
    path, table = tmp_path / "bags.mat", np.array([row[1:] for row in ROWS], float)
    ids = [int(row[0]) for row in ROWS]
    for labels in (sparse.csc_matrix(2 * table[:, 0] - 1), [1, 0, 1], [0, 1, 0, 1, 0]):
        io.savemat(path, {"features": sparse.csc_matrix(table[:, 1:]), "bag_ids": ids, "labels": labels})
        assert plain(read_bag_file(path)) == (BAGS, LABELS)
    cells = np.array([*map(np.array, BAGS.values()), np.zeros((0, 0))], object)
    io.savemat(path, {"bags": cells, "targets": [[1, -1, 1, -1], [1, 1, -1, -1]]})
    assert plain(read_bag_file(path)) == (
        dict(zip("1234", [*BAGS.values(), []], strict=True)),
        {"1": ("1", "2"), "2": ("2",), "3": ("1",), "4": ()},
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"x": [1]}, "needs the variables features and bag_ids.*it has x"),
        ({"features": [[1, np.nan]], "bag_ids": [1]}, "features has nan in row 1, column 2"),
        ({"features": [[1], [2]], "bag_ids": [1]}, "2 rows of features, but 1 bag_ids"),
        (
            {"features": [[1], [2]], "bag_ids": [1, 2], "labels": [1, 0, 1]},
            "neither classes nor a 0/1 matrix",
        ),
        (b"MATLAB 5.0 MAT-file, and then it stops", "is damaged"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "save it again with the option -v7"),
    ],
)
def test_a_bad_matlab_file_is_named(tmp_path, content, message):
    path = tmp_path / "bags.mat"
    path.write_bytes(content) if isinstance(content, bytes) else io.savemat(path, content)
    with pytest.raises(EarmarkError, match=rf"bags\.mat.*{message}"):
        read_bag_file(path)


NAMES = st.text("ab10n é'\"\\,{}%@?", min_size=1, max_size=4).filter(
    lambda text: text.strip() not in ("", "?")
)


@given(
    st.lists(NAMES, min_size=4, max_size=4, unique=True),
    st.lists(NAMES | st.just("bag"), min_size=1, max_size=3, unique=True),
    st.integers(0, 999),
    st.booleans(),
)
def test_written_arff_reads_back_the_same(tmp_path_factory, names, labels, seed, exclusive):
    random, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "out.arff"
    bags = [
        (random.normal(size=(size, 3)) * 10.0 ** random.integers(-9, 9)).astype(np.float32)
        for size in (2, 0, 1, 3)
    ]
    y = (
        np.eye(len(labels))[random.integers(len(labels), size=4)]
        if exclusive
        else random.integers(2, size=(4, len(labels)))
    )
    write_arff(path, bags, np.vstack([y[:3], np.full(len(labels), np.nan)]), labels, names)
    content = read_bag_file(path)
    assert list(content.bags) == names and all(map(np.array_equal, content.bags.values(), bags))
    assert content.labels == {
        name: tuple(np.array(labels)[row > 0]) for name, row in zip(names[:3], y, strict=False)
    }


@pytest.mark.parametrize(
    ("y", "column", "written"),
    [
        ([1, 0, 1], "class", b"1"),
        (["owl", "jay", "owl"], "class", b"owl"),
        ([[1, 1], [0, 0], [1, 0]], "1", b"1"),
    ],
)
def test_scipy_reads_written_arff(tmp_path, y, column, written):
    write_arff(tmp_path / "out.arff", BAGS.values(), y)
    table, _ = arff.loadarff(tmp_path / "out.arff")
    assert (table["bag"][0].tolist(), table[column][0]) == ([(1.5, 2), (3, 4)], written)


def test_the_public_sets_are_read_as_their_sources_count_them(data):
    uci = read_bags(data / "musk1" / "clean1.data")
    with pytest.warns(UserWarning, match="label, bag, features"):
        bare = read_bags(data / "musk1" / "musk1.csv")
    assert all(map(np.array_equal, uci.bags, bare.bags)) and np.array_equal(uci.y, bare.y)
    sets = [
        uci,
        *(
            read_bags(data / "andrews" / f"{name}_100x100_matlab.mat")
            for name in ("elephant", "fox", "tiger")
        ),
    ]
    assert [(len(its.bags), its.y.sum(), np.concatenate(its.bags).shape, its.labels) for its in sets] == [
        (92, 47, (476, 166), ("1",)),
        *((200, 100, (instances, 230), ("1",)) for instances in (1391, 1320, 1220)),
    ]
