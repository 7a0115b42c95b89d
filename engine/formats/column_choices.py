"""The columns that a user has picked, kept for the next table with the same headings.

They lie in one small file among the user's settings, which all projects, the app and the commands share.
"""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..runtime.atomic_files import printable, write_file
from .tables.headers import DEEPEST_HEADER
from .tables.sheets import Sheet
from .tables.table import ROLES, folded

FOLDER_VARIABLE = "EARMARK_SETTINGS"
"""The environment variable that may name another folder for the user's settings."""
_MOST_REMEMBERED = 200


@dataclass(frozen=True)
class ColumnChoice:
    """A user's picks of columns, for any table with certain headings."""

    headings: tuple[str, ...]
    """Empty for tables that have no header."""
    picks: dict[str, str] = field(hash=False)
    made_for: str = ""
    """The name of the file that it was made for, if it is remembered from an earlier import."""

    def fits(self, sheets: Sequence[Sheet]) -> bool:
        """Return whether a file has these headings, in any case and under any titles.

        Their order matters only if a column was picked by its number.
        """
        by_number = any(pick and pick not in self.headings for pick in self.picks.values())
        arranged = list if by_number else sorted
        wanted = arranged(_compared(self.headings))
        rows = (cells for sheet in sheets for _, cells in sheet.head[:DEEPEST_HEADER])
        return any(arranged(_compared(cells)) == wanted for cells in rows)

    def in_words(self) -> str:
        """Return the picks as in ``file from 'Tonspur', no confidence``."""
        return ", ".join(
            f"{role} from {pick!r}" if pick else f"no {role}" for role, pick in self.picks.items()
        )


def remembered_choices() -> list[ColumnChoice]:
    """Return the remembered choices, the newest first. What is damaged counts as forgotten."""
    try:
        entries = json.loads(_choices_file().read_bytes())
    except (OSError, ValueError, RecursionError):
        return []
    return list(filter(None, map(_choice_from, entries))) if isinstance(entries, list) else []


def remember(choices: Sequence[ColumnChoice]) -> None:
    """Keep choices in place of any that were made for the same headings."""
    newest: dict[tuple[str, ...], ColumnChoice] = {}
    for choice in (*choices, *remembered_choices()):
        newest.setdefault(tuple(sorted(_compared(choice.headings))), choice)
    _save(list(newest.values())[:_MOST_REMEMBERED])


def forget(sheets: Sequence[Sheet]) -> list[ColumnChoice]:
    """Drop the choices that fit a file's headings, and return them."""
    remembered = remembered_choices()
    dropped = [choice for choice in remembered if choice.fits(sheets)]
    if dropped:
        _save([choice for choice in remembered if choice not in dropped])
    return dropped


def _choices_file() -> Path:
    from platformdirs import user_config_path

    chosen = os.environ.get(FOLDER_VARIABLE)
    folder = Path(chosen).expanduser() if chosen else user_config_path("earmark", appauthor=False)
    return folder / "columns.json"


def _save(choices: Iterable[ColumnChoice]) -> None:
    entries = [asdict(choice) | {"made_for": printable(choice.made_for)} for choice in choices]
    write_file(_choices_file(), json.dumps(entries, indent=1).encode())


def _choice_from(entry: object) -> ColumnChoice | None:
    """Return the choice in one entry of the file, or None if the entry is not as `remember` writes it."""
    match entry:
        case {"headings": [_, *_] as headings, "picks": dict(picks), "made_for": str(made_for)}:
            all_text = all(isinstance(text, str) for text in (*headings, *picks.values()))
            if all_text and made_for and picks.keys() <= set(ROLES):
                return ColumnChoice(tuple(headings), picks, made_for)
    return None


def _compared(headings: Sequence[str]) -> list[str]:
    """Return headings in lower case and with plain spacing, without any empty ones at the end."""
    compared = [" ".join(folded(heading).split()) for heading in headings]
    while compared and not compared[-1]:
        compared.pop()
    return compared
