"""Files of feature bags: telling their layouts apart."""

import re
from pathlib import Path

from .arff_bags import read_arff
from .bag_rows import BagFile
from .csv_bags import read_csv_bags
from .hja_bags import read_hja
from .mat_bags import read_mat
from .sheets import read_start, read_text

BAG_FILES = "*.arff *.csv *.tsv *.txt *.data *.mat *.xlsx"


def read_bag_file(path: Path, labels: Path | None = None) -> BagFile:
    """``labels`` is an HJA label file that does not lie beside its features."""
    start = read_start(path)
    if start.startswith(b"MATLAB") or path.suffix.lower() == ".mat":
        return read_mat(path)
    text = "" if start.startswith(b"PK\x03\x04") else read_text(path)
    if re.search(r"(^|[\r\n])[ \t]*@relation\b", text, re.IGNORECASE):
        return read_arff(path, text)
    if re.match(r'\s*(sep=.\s*)?"?bag_?id\b[^\w\[]*(\[|(segment )?features\W*[\r\n])', text, re.IGNORECASE):
        return read_hja(path, labels)
    return read_csv_bags(path)
