"""The timed tables of known programs: one small reader for each, which is recognised by its own headings.

To add a program, give it a module with a `Program`, and list that in `PROGRAMS`.
"""

from collections.abc import Sequence
from pathlib import Path

from ..annotations.finding import find_timed_table
from ..annotations.mark import MarkFile
from ..tables.sheets import Sheet
from ..tables.table import ColumnPicks, Table
from .audacity import AUDACITY
from .birdnet import BIRDNET
from .chirpity import CHIRPITY
from .exports import EARMARK
from .hawkears import HAWKEARS
from .kaleidoscope import KALEIDOSCOPE
from .nighthawk import NIGHTHAWK
from .opensoundscape import CLIP_LISTS, CLIP_MATRIX, OPENSOUNDSCAPE
from .raven import RAVEN
from .warbler import WARBLER
from .wildtrax import WILDTRAX

PROGRAMS = (
    *(EARMARK, NIGHTHAWK, HAWKEARS, CHIRPITY, WILDTRAX, BIRDNET),
    *(KALEIDOSCOPE, RAVEN, WARBLER, OPENSOUNDSCAPE, CLIP_LISTS, CLIP_MATRIX, AUDACITY),
)
"""A program comes before those whose layouts it borrows."""


def timed_table_of(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks, *, insist: bool) -> Table | None:
    """Return a file's table of timed rows, a program's or a plain one, from a look at its first rows."""
    return find_timed_table(
        path, sheets, picks, insist=insist, is_known=lambda keys: any(each.heads(keys) for each in PROGRAMS)
    )


def read_program_file(
    path: Path, sheets: Sequence[Sheet], picks: ColumnPicks, *, insist: bool = False
) -> MarkFile | None:
    """Read a known program's timed table, or return None if no program's headings fit."""
    table = timed_table_of(path, sheets, picks, insist=insist)
    if table is None or (program := next((each for each in PROGRAMS if each.wrote(table)), None)) is None:
        return None
    found = program.read(table)
    found.program = found.program or program.name
    if found.detector and not found.why:
        found.why = f"it has {found.program}'s layout"
    return found
