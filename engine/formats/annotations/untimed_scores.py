"""Keeping a detector's results that have no times from passing for a person's labels or a species list."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import Cure
from ..labels.label_column import speaks_of_species
from ..tables.headers import find_table, has_any
from ..tables.numbers import as_number
from ..tables.sheets import Sheet
from ..tables.table import FILE_HEADINGS, AmbiguousTable
from .columns import first_cells
from .scores import is_like_a_score


class UntimedScores(AmbiguousTable):
    """An error for a table that scores species, but does not say where in a recording they were heard."""

    cure = Cure(
        window="Import the detector's tables that have times, or pick the columns for them in the import "
        "preview. If a person has checked every row, have it read as labels",
        command="Import the detector's tables that have times, or name the columns for them with --column "
        "ROLE=HEADING. If a person has checked every row, give --as labels",
    )


def refuse_untimed_scores(path: Path, sheets: Sequence[Sheet]) -> None:
    """Raise `UntimedScores` if a table of files or times gives its species fractions or logits as scores."""
    if (table := find_table(path, sheets, _heads_scores)) is None:
        return
    for column, key in enumerate(table.keys):
        values = [as_number(cell) or 0 for cell in first_cells(table, column)] if is_like_a_score(key) else []
        if any(value % 1 for value in values) and ("logit" in key or 0 <= min(values) <= max(values) <= 1):
            raise UntimedScores(
                path,
                f"seems to be a detector's results, since it has scores under {table.heading(column)!r}, but "
                "no heading gives the start and end of each sound within its recording",
            )


def _heads_scores(keys: list[str]) -> bool:
    return (
        has_any(keys, (*FILE_HEADINGS, "time"))
        and not has_any(keys, ("bag", "bagid"))
        and any(map(is_like_a_score, keys))
        and any(map(speaks_of_species, keys))
    )
