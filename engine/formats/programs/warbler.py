"""The selection tables of warbleR and ohun. Their frequencies are in kHz, and people add the labels."""

from ..annotations.columns import timed_columns
from ..annotations.mark import MarkFile
from ..annotations.plain_table import add_peoples_columns
from ..annotations.rows import read_marks
from ..tables.table import Table
from .program import Program

_COLUMNS = ("selec", "channel", "selecfile", "reccomment")


def _read(table: Table) -> MarkFile:
    found = MarkFile("warbler", columns=timed_columns(table, note=("selcomment", "notes", "note", "comment")))
    add_peoples_columns(table, found, _COLUMNS)
    return read_marks(table, found, own_headings=_COLUMNS)


WARBLER = Program("warbleR", ("soundfiles selec start end",), _read)
