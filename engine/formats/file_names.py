"""Matching the file names in a table to recordings."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from ..core.errors import InputError
from ..core.phrases import counted, some
from ..core.progress import Progress
from .table import is_media_name

Value = TypeVar("Value")


def match_rows(
    table: Path, rows: Iterable[tuple[int, str, Value]], paths: Sequence[str], progress: Progress
) -> dict[str, list[tuple[int, Value]]]:
    """Group (row, file, value) by the recording that each names, and report the rows that name none.

    A name matches by path, then by the end of a path, then with another extension or none. Raises
    `InputError` if a name fits several recordings, or if no row fits any.
    """
    index = _Index(paths)
    matched: dict[str, list[tuple[int, Value]]] = defaultdict(list)
    folders: dict[str, tuple[int, str]] = {}
    unmatched = []
    for row, file, value in rows:
        candidates = index.find(file)
        if len(candidates) > 1:
            raise InputError(
                table, f"{file!r} could be any of {some(candidates)}; give its whole path", row=row
            )
        if not candidates:
            unmatched.append(f"{file} (row {row})")
            continue
        (path,) = candidates
        if len(_parts(file)) > len(_parts(path)):
            first_row, first = folders.setdefault(path, (row, file))
            if _parts(first)[:-1] != _parts(file)[:-1]:
                raise InputError(
                    table, f"{file!r} and {first!r} (row {first_row}) both match {path}", row=row
                )
        matched[path].append((row, value))
    if not matched:
        raise InputError(
            table, f"none of its files is among the recordings: {some(unmatched, 3) or 'it lists none'}"
        )
    if unmatched:
        progress.warn(
            f"{table}: {counted(len(unmatched), 'row')} matched no recording: {some(unmatched, 50)}"
        )
    return dict(matched)


def _parts(name: str) -> tuple[str, ...]:
    # macOS stores accents decomposed, and Windows tables use backslashes and any case.
    folded = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return tuple(part for part in folded.split("/") if part not in ("", "."))


def _without_suffix(parts: tuple[str, ...]) -> tuple[str, ...]:
    return (*parts[:-1], parts[-1].rpartition(".")[0]) if parts and is_media_name(parts[-1]) else parts


def _endings(parts: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (parts[start:] for start in range(len(parts)))


class _Index:
    def __init__(self, paths: Sequence[str]) -> None:
        self._exact = set(paths)
        self._whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for path in paths:
            unpadded = (
                (path.lstrip("0") or "0",) if path.isdecimal() else _parts(path)
            )  # Spreadsheets drop the zeros.
            for parts in {_parts(path), _without_suffix(_parts(path)), unpadded}:
                self._whole[parts].append(path)
                for ending in _endings(parts):
                    self._ending[ending].append(path)

    def find(self, name: str) -> list[str]:
        """Folders may be left off either side, but never contradict: north/a.wav is not south/a.wav."""
        if name in self._exact:
            return [name]
        for parts in (_parts(name), _without_suffix(_parts(name))):
            longer = (self._whole[ending] for ending in _endings(parts) if ending in self._whole)
            if found := self._whole.get(parts) or self._ending.get(parts) or next(longer, None):
                return found
        return []
