"""Weka's relational ARFF: a name, a bag of numeric instances, and then a class or a 0/1 column a label.

SciPy's reader fails on the quoting of MLSP 2013's files, and names no row when it does.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from .bag_rows import BagFile, class_labels, read_instance

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"""\s*({_QUOTED}|[^,'"]*?)\s*(,|$)""")
_NUMERIC = ("numeric", "real", "integer")


def read_arff(path: Path, text: str) -> BagFile:
    lines = (
        (row, line.strip())
        for row, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)
        if line.strip() and not line.lstrip().startswith("%")
    )
    features, classes = _header(path, lines)
    bags: dict[str, np.ndarray] = {}
    labels, unchecked = {}, 0
    for row, line in lines:
        cells = _cells(path, row, line)
        if len(cells) != 2 + len(classes):
            raise InputError(path, f"has {len(cells)} values, but the header has {2 + len(classes)}", row=row)
        name, bag, *values = cells
        if name in bags or not name:
            raise InputError(
                path, f"a second bag is called {name!r}" if name else "a bag has no name", row=row
            )
        rows = [part for part in bag.split("\\n") if part.strip() not in ("", "?")]
        instances = [read_instance(path, row, part.split(","), features) for part in rows]
        bags[name] = np.array(instances, np.float32).reshape(-1, features)
        if "?" in values:
            unchecked += 1
        else:
            labels[name] = tuple(
                filter(None, (_label(path, row, *pair) for pair in zip(classes, values, strict=True)))
            )
    if not bags:
        raise InputError(path, "has no bags after @data")
    return BagFile(
        bags, labels, [f"{path}: bags with a ? for a label are left unchecked: {unchecked}"] * bool(unchecked)
    )


def _header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[int, list[tuple[str | None, list[str]]]]:
    """How many features there are, and each class attribute's values with the label that it stands for."""
    before, inside, after, part = [], [], [], 0
    for row, line in lines:
        if line.casefold().startswith("@data"):
            break
        if line.casefold().startswith("@end"):
            part += 1
        elif found := _ATTRIBUTE.fullmatch(line):
            if found[2].casefold() == "relational":
                part += 1
            else:
                (before, inside, after)[min(part, 2)].append((row, _unquoted(found[1]), found[2]))
        elif not line.casefold().startswith("@relation"):
            raise InputError(path, "is neither an @attribute nor @data", row=row)
    if part != 2 or len(before) != 1 or not inside:
        raise InputError(path, "needs an attribute that names each bag, and then one relational attribute")
    for row, name, kind in inside:
        if kind.casefold() not in _NUMERIC:
            raise InputError(path, f"the feature {name!r} is not numeric", row=row)
    classes: list[tuple[str | None, list[str]]] = []
    for row, name, kind in after:
        if not (kind.startswith("{") and kind.endswith("}")):
            raise InputError(path, f"the label {name!r} should list its values, such as {{0,1}}", row=row)
        values = _cells(path, row, kind[1:-1])
        is_flag = class_labels(values) is not None
        if any(name == other for other, _ in classes) or not (is_flag or len(after) == 1):
            raise InputError(path, f"the label {name!r} should appear once, with the values {{0,1}}", row=row)
        classes.append((name if is_flag and (len(after) > 1 or name.casefold() != "class") else None, values))
    return len(inside), classes


def _label(path: Path, row: int, attribute: tuple[str | None, list[str]], value: str) -> str | None:
    """A 0/1 column gives its name. A class gives its value, unless that is the 0 of a 0/1 class."""
    name, values = attribute
    if value not in values:
        raise InputError(
            path, f"{name or 'the class'} should be one of {', '.join(values)}, not {value!r}", row=row
        )
    if (flags := class_labels(values)) and not flags[value]:
        return None
    return name or value


def _cells(path: Path, row: int, line: str) -> list[str]:
    cells, position = [], 0
    while found := _CELL.match(line, position):
        cells.append(_unquoted(found[1]))
        if not found[2]:
            return cells
        position = found.end()
    raise InputError(path, "a quotation mark is misplaced or never closed", row=row)


def _unquoted(text: str) -> str:
    return re.sub(r"""\\(['"\\])""", r"\1", text[1:-1]) if text[:1] in ("'", '"') else text
