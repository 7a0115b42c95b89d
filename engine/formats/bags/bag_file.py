"""Files of feature bags: telling their layouts apart."""

import re
from pathlib import Path

from ...core.errors import InputError
from ..tables.text import ZIP_SIGNATURE, decoded, encoding_notices, read_bytes, read_start, text_start
from .arff import read_arff
from .bag_rows import BagFile
from .csv_bags import read_csv_bags
from .hja import read_hja
from .matlab import read_mat

BAG_FILES = "*.arff *.csv *.tsv *.txt *.data *.mat *.xlsx"
"""The patterns for a file dialog."""
_HJA_HEADER = re.compile(r'\s*(sep=.\s*)?"?bag_?id\b[^\w\[]*(\[|(segment )?features\W*[\r\n])', re.IGNORECASE)
_ARFF_HEADER = re.compile(r"(^|[\r\n])[ \t]*@relation\b", re.IGNORECASE)
_NOT_FEATURES = re.compile(
    r"begin time|in file|primary_label|common.name|^\s*[\[<]|^\\\t", re.IGNORECASE | re.MULTILINE
)
"""Signs of an annotation file or a label table."""
_NUMERIC_CELL = re.compile(
    r'[,;\t|][ "]*[-+]?\d*[.,]?\d+(e[-+]?\d+)?[ "]*([,;\t|]|\r|$)', re.IGNORECASE | re.MULTILINE
)


def read_bag_file(path: Path, labels: Path | None = None, encoding: str | None = None) -> BagFile:
    """Read feature bags in whichever layout the file has.

    ``labels`` is an HJA label file that does not lie beside its features.
    """
    start = read_start(path)
    is_matlab = start.startswith(b"MATLAB") or path.suffix.lower() == ".mat"
    content = b"" if is_matlab or start.startswith(ZIP_SIGNATURE) else read_bytes(path)
    text, used = decoded(path, content, encoding)
    if _HJA_HEADER.match(text):
        return read_hja(path, labels, encoding)
    if labels:
        raise InputError(labels, f"has the HJA layout, and {path.name} has not; head it with bag and labels")
    if _ARFF_HEADER.search(text):
        bags = read_arff(path, text)
        bags.warnings.extend(f"{path}: {notice}" for notice in encoding_notices(used))
        return bags
    return read_mat(path) if is_matlab else read_csv_bags(path, encoding)


def looks_like_bags(path: Path, encoding: str | None = None) -> bool | None:
    """Return whether a file holds feature bags, going by its start, or None if that cannot tell.

    A workbook, or a table with numbers in it that could be features, has to be read in full.
    """
    start = read_start(path)
    if start.startswith(b"MATLAB") or path.suffix.lower() in (".mat", ".arff"):
        return True
    if start.startswith(ZIP_SIGNATURE):
        return None
    text = text_start(path, encoding, 1 << 16)
    if _HJA_HEADER.match(text) or _ARFF_HEADER.search(text):
        return "[labels]" not in text[:80]
    if _NOT_FEATURES.search(text[:2000]):
        return False
    return None if _NUMERIC_CELL.search(text) else False
