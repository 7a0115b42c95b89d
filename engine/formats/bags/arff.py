"""Weka's relational ARFF: a name, a bag of numeric instances, and then a class or a 0/1 column a label.

SciPy's reader fails on the quoting of MLSP 2013's files, and names no row when it does.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from .bag_rows import BagFile, binary_class_labels, read_instance

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"""\s*({_QUOTED}|[^,'"]*?)\s*(,|$)""")
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    """One ``@attribute`` line of the header."""

    row: int
    name: str
    type: str


class _ClassAttribute(NamedTuple):
    """An attribute after the bag, which gives labels."""

    label: str | None
    """The label that a 1 stands for, or None if the value is itself the label."""
    values: list[str]


def read_arff(path: Path, text: str) -> BagFile:
    """Read the bags in the text of an ARFF file. A bag with ``?`` for any label is unchecked."""
    lines = (
        (row, line.strip())
        for row, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)
        if line.strip() and not line.lstrip().startswith("%")
    )
    features, classes = _read_header(path, lines)
    bags: dict[str, np.ndarray] = {}
    labels = {}
    for row, line in lines:
        cells = _split_cells(path, row, line)
        if len(cells) != 2 + len(classes):
            raise InputError(path, f"has {len(cells)} values, but the header has {2 + len(classes)}", row=row)
        name, bag, *values = cells
        if not name:
            raise InputError(path, "a bag has no name", row=row)
        if name in bags:
            raise InputError(path, f"a second bag is called {name!r}", row=row)
        parts = [part for part in bag.split("\\n") if part.strip() not in ("", "?")]
        instances = [read_instance(path, row, part.split(","), features) for part in parts]
        bags[name] = np.array(instances, np.float32).reshape(-1, features)
        if "?" not in values:
            pairs = zip(classes, values, strict=True)
            given = (_label(path, row, attribute, value) for attribute, value in pairs)
            labels[name] = tuple(filter(None, given))
    if not bags:
        raise InputError(path, "has no bags after @data")
    warnings = []
    if unchecked := len(bags) - len(labels):
        warnings.append(f"{path}: bags with a ? for a label are left unchecked: {unchecked}")
    return BagFile(bags, labels, warnings)


def _read_header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[int, list[_ClassAttribute]]:
    """Take the lines up to ``@data``, and return the number of features and the class attributes."""
    # The relational attribute and its @end divide the others into the bag's name, features and classes.
    sections: list[list[_Attribute]] = [[]]
    for row, line in lines:
        if line.casefold().startswith("@data"):
            break
        if line.casefold().startswith("@end"):
            sections.append([])
        elif found := _ATTRIBUTE.fullmatch(line):
            name, type_ = found.groups()
            if type_.casefold() == "relational":
                sections.append([])
            else:
                sections[-1].append(_Attribute(row, _unquoted(name), type_))
        elif not line.casefold().startswith("@relation"):
            raise InputError(path, "is neither an @attribute nor @data", row=row)
    if len(sections) != 3 or len(sections[0]) != 1 or not sections[1]:
        raise InputError(path, "needs an attribute that names each bag, and then one relational attribute")
    _, features, classes = sections
    for feature in features:
        if feature.type.casefold() not in _NUMERIC:
            raise InputError(path, f"the feature {feature.name!r} is not numeric", row=feature.row)
    return len(features), _class_attributes(path, classes)


def _class_attributes(path: Path, attributes: list[_Attribute]) -> list[_ClassAttribute]:
    """Check that the attributes after the bag are one class of any values, or a 0/1 column for each label."""
    classes: list[_ClassAttribute] = []
    is_alone = len(attributes) == 1
    for row, name, type_ in attributes:
        if not (type_.startswith("{") and type_.endswith("}")):
            raise InputError(path, f"the label {name!r} should list its values, such as {{0,1}}", row=row)
        values = _split_cells(path, row, type_[1:-1])
        is_binary = binary_class_labels(values) is not None
        if any(name == other.label for other in classes) or not (is_binary or is_alone):
            raise InputError(path, f"the label {name!r} should appear once, with the values {{0,1}}", row=row)
        value_is_label = not is_binary or (is_alone and name.casefold() == "class")
        classes.append(_ClassAttribute(None if value_is_label else name, values))
    return classes


def _label(path: Path, row: int, attribute: _ClassAttribute, value: str) -> str | None:
    """Return the label that one value gives a bag, or None.

    A 0/1 column gives its name. A class gives its value, unless that is the 0 of a 0/1 class.
    """
    name, values = attribute
    if value not in values:
        raise InputError(
            path, f"{name or 'the class'} should be one of {', '.join(values)}, not {value!r}", row=row
        )
    binary = binary_class_labels(values)
    if binary and not binary[value]:
        return None
    return name or value


def _split_cells(path: Path, row: int, line: str) -> list[str]:
    """Return the comma-separated values on a line, without their quotes."""
    cells = []
    position = 0
    while found := _CELL.match(line, position):
        cells.append(_unquoted(found[1]))
        if not found[2]:
            return cells
        position = found.end()
    raise InputError(path, "a quotation mark is misplaced or never closed", row=row)


def _unquoted(text: str) -> str:
    return re.sub(r"""\\(['"\\])""", r"\1", text[1:-1]) if text[:1] in ("'", '"') else text
