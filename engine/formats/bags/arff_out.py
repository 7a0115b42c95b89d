"""Writing bags as Weka's relational ARFF."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...core.recording import ABSENT, PRESENT, UNCHECKED
from ...runtime.atomic_files import replacing
from .bag_rows import binary_class_labels

_STATES = {PRESENT: "1", ABSENT: "0", UNCHECKED: "?"}


def write_arff_bags(
    path: Path, names: Sequence[str], bags: Sequence[np.ndarray], labels: Sequence[str], truth: np.ndarray
) -> None:
    """Write bags and their labels. ``truth`` is (bags, labels), of `PRESENT`, `ABSENT` and `UNCHECKED`."""
    attributes, label_cells = _label_attributes(labels, truth)
    prefix = "_" if "id" in attributes or "bag" in attributes else ""  # A label may have either name.
    header = [
        f"@relation {_quoted(path.stem)}",
        f"@attribute {prefix}id {{{','.join(map(_quoted, names))}}}",
        f"@attribute {prefix}bag relational",
        *(f"  @attribute f{number} numeric" for number in range(1, bags[0].shape[1] + 1)),
        f"@end {prefix}bag",
        *(f"@attribute {_quoted(name)} {{{options}}}" for name, options in attributes.items()),
        "@data",
    ]
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in header)
        for name, instances, cells in zip(names, bags, label_cells, strict=True):
            rows = "\\n".join(",".join(row) for row in instances.astype(str).tolist())
            file.write(",".join([_quoted(name), f'"{rows}"' if rows else "?", *cells]) + "\n")


def _label_attributes(labels: Sequence[str], truth: np.ndarray) -> tuple[dict[str, str], list[list[str]]]:
    """Return the possible values of each label attribute by its name, and each bag's values.

    There is one class attribute if every checked bag has exactly one label, and otherwise one for each label.
    """
    unchecked = (truth == UNCHECKED).any(axis=1)
    present = truth == PRESENT
    one_label_each = (present[~unchecked].sum(axis=1) == 1).all()
    if len(labels) > 1 and one_label_each and binary_class_labels(labels) is None:
        classes = [
            ["?" if is_unchecked else _quoted(labels[int(row.argmax())])]
            for is_unchecked, row in zip(unchecked, present, strict=True)
        ]
        return {"class": ",".join(map(_quoted, labels))}, classes
    names = ["class"] if list(labels) == ["1"] else labels
    return dict.fromkeys(names, "0,1"), [[_STATES[state] for state in row] for row in truth.tolist()]


def _quoted(text: str) -> str:
    """Return a name as ARFF needs it: on one line, and in quotes unless it is a plain word."""
    if re.fullmatch(r"[\w.\-/]+", text):
        return text
    one_line = re.sub(r"[\r\n]", " ", text)
    escaped = re.sub(r"""(['"\\])""", r"\\\1", one_line)
    return f"'{escaped}'"
