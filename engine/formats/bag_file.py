"""Files of feature bags: telling their layouts apart."""

import re
from pathlib import Path

from ..core.errors import InputError
from .arff_bags import read_arff
from .bag_rows import BagFile
from .csv_bags import read_csv_bags
from .hja_bags import read_hja
from .mat_bags import read_mat
from .sheets import read_start, read_text

BAG_FILES = "*.arff *.csv *.tsv *.txt *.data *.mat *.xlsx"
_HJA = re.compile(r'\s*(sep=.\s*)?"?bag_?id\b[^\w\[]*(\[|(segment )?features\W*[\r\n])', re.IGNORECASE)


def read_bag_file(path: Path, labels: Path | None = None) -> BagFile:
    """``labels`` is an HJA label file that does not lie beside its features."""
    start = read_start(path)
    matlab = start.startswith(b"MATLAB") or path.suffix.lower() == ".mat"
    text = "" if matlab or start.startswith(b"PK\x03\x04") else read_text(path)
    if _HJA.match(text):
        return read_hja(path, labels)
    if labels:
        raise InputError(labels, f"has the HJA layout, and {path.name} has not; head it with bag and labels")
    if re.search(r"(^|[\r\n])[ \t]*@relation\b", text, re.IGNORECASE):
        return read_arff(path, text)
    return read_mat(path) if matlab else read_csv_bags(path)
