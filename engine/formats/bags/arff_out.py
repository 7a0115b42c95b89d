"""Writing bags as Weka's relational ARFF."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...core.recording import ABSENT, PRESENT, UNCHECKED
from ...runtime.atomic_files import replacing
from .bag_rows import class_labels

_STATES = {PRESENT: "1", ABSENT: "0", UNCHECKED: "?"}


def write_arff_bags(
    path: Path, names: Sequence[str], bags: Sequence[np.ndarray], labels: Sequence[str], truth: np.ndarray
) -> None:
    """One class attribute if every checked bag has exactly one label, and otherwise one attribute a label."""
    unknown, present = (truth == UNCHECKED).any(axis=1), truth == PRESENT
    if len(labels) > 1 and (present[~unknown].sum(axis=1) == 1).all() and class_labels(labels) is None:
        attributes = {"class": ",".join(map(_quoted, labels))}
        values = [
            ["?" if blank else _quoted(labels[int(row.argmax())])]
            for blank, row in zip(unknown, present, strict=True)
        ]
    else:
        attributes = dict.fromkeys(["class"] if list(labels) == ["1"] else labels, "0,1")
        values = [[_STATES[state] for state in row] for row in truth.tolist()]
    key, bag = ("_" * any(name in attributes for name in ("id", "bag")) + name for name in ("id", "bag"))
    header = [
        f"@relation {_quoted(path.stem)}",
        f"@attribute {key} {{{','.join(map(_quoted, names))}}}",
        f"@attribute {bag} relational",
        *(f"  @attribute f{number} numeric" for number in range(1, bags[0].shape[1] + 1)),
        f"@end {bag}",
        *(f"@attribute {_quoted(name)} {{{options}}}" for name, options in attributes.items()),
        "@data",
    ]
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in header)
        for name, instances, own in zip(names, bags, values, strict=True):
            rows = "\\n".join(",".join(row) for row in instances.astype(str).tolist())
            file.write(",".join([_quoted(name), f'"{rows}"' if rows else "?", *own]) + "\n")


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.\-/]+", text):
        return text
    return "'" + re.sub(r"""(['"\\])""", r"\\\1", re.sub(r"[\r\n]", " ", text)) + "'"
