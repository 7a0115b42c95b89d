"""Timed tables in no program's layout, and the columns that people add to a program's.

A column whose heading is unknown is used only with a message that names it.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from ...runtime.phrases import first_few
from ..labels.label_column import speaks_of_a_machine
from ..labels.label_rows import PRESENCE_HEADINGS
from ..tables.cell_kinds import is_audio_name, kind_of_column
from ..tables.numbers import as_number
from ..tables.sheets import Sheet
from ..tables.table import AmbiguousTable, ColumnPicks, Table
from .columns import first_cells, timed_columns
from .finding import find_timed_table
from .headings import MARK_LABEL_HEADINGS, NOT_LABEL_HEADINGS
from .mark import SOME_DETECTOR, MarkFile
from .rows import VERDICT_WORDS, read_marks, sample_of
from .scores import are_grades, is_like_a_score
from .untimed_scores import refuse_untimed_scores

_NO_WORD = re.compile(r"([\W\d_]|(?<=\d)[tze]|inf|nan?)*", re.IGNORECASE)
_LIST = re.compile(r"\D+([;|]|,(?! ))\D+|[A-Z]{4,6}(, [A-Z]{4,6})+")


def read_plain_table(
    path: Path, sheets: Sequence[Sheet], picks: ColumnPicks, insist: bool = False
) -> MarkFile | None:
    """Read a file's table of timed rows, or return None if it has none."""
    table = find_timed_table(path, sheets, picks, insist=insist)
    if table is None:
        if not (insist or picks):
            refuse_untimed_scores(path, sheets)
        return None
    found = MarkFile("table", program="a plain table", columns=timed_columns(table))
    add_peoples_columns(table, found)
    return read_marks(table, found)


def add_peoples_columns(table: Table, found: MarkFile, own_headings: Collection[str] = ()) -> None:
    """Find the file, the label and any score among the columns that ``found`` has no role for yet."""
    free = [
        column
        for column, key in enumerate(table.keys)
        if key and key not in own_headings and column not in found.columns.values()
    ]

    def take(role: str, column: int | None, what: str) -> None:
        if column is not None and role not in found.columns and role not in table.picks:
            found.columns[role] = column
            found.warnings.append(f"{what} were taken from the column {table.heading(column)!r}")
            free.remove(column)

    # A program has its own column for the recording, so other files there are clips that were cut from it.
    files = [] if own_headings else [column for column in free if _all_audio(first_cells(table, column))]
    take("file", files[0] if len(files) == 1 else None, "the recordings' names")
    scores = (column for column in free if is_like_a_score(table.keys[column]))
    take(
        "confidence",
        next((each for each in scores if not are_grades(sample_of(table, each))), None),
        "scores",
    )
    presence = (column for column in free if table.keys[column] in PRESENCE_HEADINGS)
    take("verdict", next((each for each in presence if _are_verdicts(table, each)), None), "verdicts")
    label = table.picked("label") if "label" in table.picks else _label_column(table, free, found.warnings)
    if label is not None:
        found.columns["label"] = label
        if "label" not in table.picks and speaks_of_a_machine(table.keys[label]):
            found.detector, found.why = SOME_DETECTOR, f"its labels are headed {table.heading(label)!r}"
        if listed := next(filter(_LIST.fullmatch, first_cells(table, label)), None):
            found.warnings.append(
                f"{listed!r} was taken for one label; if it names several species, give each a row of its own"
            )
    if "confidence" in found.columns:
        _judge_confidence(table, found)


def _all_audio(cells: list[str]) -> bool:
    return any(cells) and all(map(is_audio_name, filter(None, cells)))


def _are_verdicts(table: Table, column: int) -> bool:
    words = {text.casefold() for text in sample_of(table, column)}
    return bool(words) and words <= VERDICT_WORDS.keys()


def _label_column(table: Table, free: list[int], warnings: list[str]) -> int | None:
    """Return the best filled column that is headed like labels, or else the only column of words.

    Rows are read only until the best heading's column is seen to be filled.
    """
    headed = [column for key in MARK_LABEL_HEADINGS for column in free if table.keys[column] == key]
    unknown = [each for each in free if each not in headed and table.keys[each] not in NOT_LABEL_HEADINGS]
    seen: dict[int, set[str]] = {column: set() for column in (*headed, *unknown)}
    for _, cells in table.body() if seen else ():
        for column, texts in seen.items():
            if cells[column] and len(texts) < 100:
                texts.add(cells[column])
        if headed and seen[headed[0]]:
            break
    candidates = [column for column in headed if kind_of_column(seen[column]) not in ("empty", "file names")]
    candidates += [column for column in unknown if _are_words(seen[column])]
    if not candidates:
        return next((column for column in headed if kind_of_column(seen[column]) == "empty"), None)
    best, *rest = candidates
    headings = [repr(table.header[column]) for column in candidates]
    if rest and (best not in headed or table.keys[best] == table.keys[rest[0]]):
        raise AmbiguousTable(table.path, f"its labels could be in any of {first_few(headings)}")
    if rest or best not in headed:
        others = f"; not used as labels: {first_few(headings[1:])}" if rest else ""
        warnings.append(f"labels were taken from {headings[0]}{others}")
    return best


def _are_words(cells: Collection[str]) -> bool:
    """Return whether cells are text with letters in it, and so not dates or Raven's lists of numbers."""
    return kind_of_column(cells) == "text" and not all(map(_NO_WORD.fullmatch, cells))


def _judge_confidence(table: Table, found: MarkFile) -> None:
    """Decide whose marks a column of confidences makes them, and give it up if it is not from 0 to 1."""
    column = found.columns["confidence"]
    heading = table.heading(column)
    values = [0.5 if text.endswith("%") else as_number(text) for text in sample_of(table, column)]
    found.why = f"it has a column {heading!r}"
    if "confidence" in table.picks or "%" in heading or all(v is not None and 0 <= v <= 1 for v in values):
        if set(values) == {1} and "detector" not in found.columns:
            found.warnings.append(
                f"{heading!r} is 1 throughout, as a person might fill it in, but it makes the rows a "
                "machine's detections; if they are a person's marks, import them as annotations "
                "(--as annotations)"
            )
        return
    del found.columns["confidence"]
    if not found.detector and are_grades(sample_of(table, column)):
        whose = "a person's; if they are not, import them as detections (--as detections)"
    else:
        found.detector = SOME_DETECTOR
        whose = "a machine's; if it holds percentages, put % in its heading"
    found.warnings.append(
        f"{heading!r} is not from 0 to 1, so it was not used, and the rows count as {whose}"
    )
