"""OpenSoundscape's tables: its boxed annotations, and its clips, with a list or a column for each species.

A matrix holds a person's labels as 0 and 1, or a model's scores, which are most often logits.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from ...core.errors import InputError
from ...core.species import tidy_name
from ...runtime.phrases import counted, first_few
from ..annotations.columns import first_cells, first_cells_under, role_columns, timed_columns
from ..annotations.headings import MARK_LABEL_HEADINGS, NOT_LABEL_HEADINGS
from ..annotations.mark import Absence, MarkFile
from ..annotations.plain_table import add_peoples_columns
from ..annotations.rows import MarkRow, mark_rows, read_marks
from ..annotations.scores import is_like_a_score
from ..labels.label_rows import split_list
from ..tables.cell_kinds import MISSING, as_flag
from ..tables.numbers import as_number
from ..tables.table import Table
from .program import Program

_NAME = "OpenSoundscape"
_COLUMNS = ("annotationfile", "ravenfile")
_LEAST_SCORE = 0.1
"""A matrix scores every species in every clip, and those under this are no detections."""


def _read_annotations(table: Table) -> MarkFile:
    found = MarkFile("opensoundscape", columns=timed_columns(table))
    add_peoples_columns(table, found, _COLUMNS)
    return read_marks(table, found, own_headings=_COLUMNS)


OPENSOUNDSCAPE = Program(_NAME, ("annotation starttime endtime lowf highf",), _read_annotations)


def _read_lists(table: Table) -> MarkFile:
    """Read clips that list their species as Python does. A clip lacks those that only others have."""
    found = MarkFile("opensoundscape", columns=timed_columns(table, label=("labels",)), exhaustive=False)
    clips = [(clip, split_list(clip.label, commas=True)) for clip, _ in _clips(table, found)]
    species = dict.fromkeys(label for _, labels in clips for label in labels)
    shared = lru_cache(4096)(tuple[str, ...])
    for clip, labels in clips:
        if absent := shared(tuple(label for label in species if label not in labels)):
            found.absences.append(Absence(clip.row, clip.file, clip.start_s, clip.end_s, absent))
    rows = ((clip._replace(label=label), []) for clip, labels in clips for label in labels)
    return read_marks(table, found, rows)


def _has_lists(table: Table) -> bool:
    cells = first_cells_under(table, "labels")
    return bool(cells) and all(re.fullmatch(r"""\[(['"].*['"])?\]""", cell) for cell in cells)


CLIP_LISTS = Program(_NAME, (), _read_lists, _has_lists)


def _species_columns(table: Table) -> dict[int, str]:
    """Return the name over each column that has no other part to play.

    Among columns of flags, a few of other numbers are measurements.
    """
    taken = role_columns(table).values()
    cells = {
        column: _filled(table, column)
        for column, key in enumerate(table.keys)
        if key and key != "unnamed0" and key not in NOT_LABEL_HEADINGS and column not in taken
    }
    measured = [column for column, texts in cells.items() if _are_measurements(texts)]
    if 2 * len(measured) >= len(cells) or not all(
        _are_flags(cells[each]) for each in cells.keys() - measured
    ):
        measured = []
    return {column: tidy_name(table.header[column]) for column in cells if column not in measured}


def _is_matrix(table: Table) -> bool:
    """Return whether a timed table has no label, band or score, and only flags or numbers beside its times.

    It needs two of three signs: OpenSoundscape's headings, clips of one length, and several columns. Numbers
    that are not from 0 to 1 may be measurements, and need the first two.
    """
    columns = role_columns(table)
    if not {"start", "end"} <= columns.keys() <= {"file", "start", "end", "note"} or table.picks.get("label"):
        return False
    species = _species_columns(table)
    if any(table.keys[each] in MARK_LABEL_HEADINGS or is_like_a_score(table.keys[each]) for each in species):
        return False
    filled = [_filled(table, column) for column in species]
    if not any(filled):
        return False
    spans = zip(first_cells(table, columns["start"]), first_cells(table, columns["end"]), strict=True)
    lengths = [round((as_number(end) or 0) - (as_number(start) or 0), 3) for start, end in spans]
    are_clips = 2 * lengths.count(max(lengths, default=0)) > len(lengths)  # A file's last may be short.
    is_headed = {"file", "starttime", "endtime"} <= set(table.keys)
    has_signs = is_headed + are_clips + (len(species) > 1) > 1
    if not _has_fractions(chain(*filled)):
        return has_signs and all(map(_are_flags, filled))
    values = [as_number(text) for text in chain(*filled)]
    are_scores = has_signs and len(lengths) > 1 and all(0 <= (value or 0) <= 1 for value in values)
    return are_clips and None not in values and (is_headed or are_scores)


def _filled(table: Table, column: int) -> list[str]:
    return [text for text in first_cells(table, column) if not _is_blank(text)]


def _are_flags(texts: list[str]) -> bool:
    """Return whether most of some cells, if there are any, say yes or no."""
    return 2 * [*map(as_flag, texts)].count(None) < len(texts) or not texts


def _are_measurements(texts: list[str]) -> bool:
    values = [as_number(text) for text in texts]
    return (
        None not in values and not _are_flags(texts) and any(not 0 <= (value or 0) <= 1 for value in values)
    )


def _is_blank(text: str) -> bool:
    return not text or text.casefold() in MISSING


def _has_fractions(texts: Iterable[str]) -> bool:
    """Return whether any cell holds a number that could be no count: a fraction, or one below 0."""
    return any(value and (value < 0 or value % 1) for value in map(as_number, texts))


def _read_matrix(table: Table) -> MarkFile:
    species = _species_columns(table)
    found = MarkFile("opensoundscape", columns=timed_columns(table), exhaustive=False)
    found.warnings.append(f"columns taken as species: {first_few(list(species.values()))}")

    def texts() -> Iterator[str]:
        return (cells[column] for _, cells in table.body() for column in species)

    if _has_fractions(texts()):
        found.detector, found.why = _NAME, "its columns hold scores"
        are_logits = any(value and not 0 <= value <= 1 for value in map(as_number, texts()))
        rows = _scored(table, found, species, are_logits=are_logits)
    else:
        rows = _flagged(table, found, species)
    read_marks(table, found, rows, [table.keys[column] for column in species])
    found.unused = [heading for heading in found.unused if tidy_name(heading) not in species.values()]
    return found


def _clips(table: Table, found: MarkFile) -> Iterator[MarkRow]:
    """Yield each clip as a mark with no label, noting its file in case nothing is found there."""
    files = set()
    for clip, cells in mark_rows(table, found):
        if clip.file and clip.file not in files:
            files.add(clip.file)
            found.empty_recordings.append((clip.row, clip.file))
        yield clip, cells


def _flagged(table: Table, found: MarkFile, species: dict[int, str]) -> Iterator[MarkRow]:
    """Yield a mark for each 1, and note the zeros as absences. A blank cell says nothing."""
    shared = lru_cache(4096)(tuple[str, ...])
    for clip, cells in _clips(table, found):
        absent = []
        for column, label in species.items():
            if _is_blank(text := cells[column]):
                continue
            if (flag := as_flag(text)) is None:
                raise InputError(table.path, f"{label!r} should be 0 or 1, not {text!r}", row=clip.row)
            if flag:
                yield clip._replace(label=label), cells
            else:
                absent.append(label)
        if absent:
            found.absences.append(
                Absence(clip.row, clip.file, clip.start_s, clip.end_s, shared(tuple(absent)))
            )


def _scored(table: Table, found: MarkFile, species: dict[int, str], *, are_logits: bool) -> Iterator[MarkRow]:
    """Yield a detection for each score that is high enough. A clip that could not be read has none."""
    if are_logits:
        found.warnings.append("its scores are not from 0 to 1, so they were taken for logits, and converted")
    faint = 0
    for clip, cells in _clips(table, found):
        for column, label in species.items():
            if _is_blank(text := cells[column]):
                continue
            score = table.number(clip.row, text, f"the score of {label!r}")
            score = 0.5 + math.tanh(score / 2) / 2 if are_logits else score
            if score >= _LEAST_SCORE:
                yield clip._replace(label=label, confidence=score), cells
            else:
                faint += 1
    if faint:
        found.warnings.append(f"{counted(faint, 'score')} under {_LEAST_SCORE:g} gave no detection")


CLIP_MATRIX = Program(_NAME, (), _read_matrix, _is_matrix)
