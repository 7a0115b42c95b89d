"""Matching the file names in a table to recordings."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from ...core.errors import InputError
from ...runtime.phrases import counted, some
from ...runtime.progress import Progress
from .table import is_media_name

Value = TypeVar("Value")
_Parts = tuple[str, ...]


def match_rows(
    table: Path, rows: Iterable[tuple[int, str, Value]], paths: Sequence[str], progress: Progress
) -> dict[str, list[tuple[int, Value]]]:
    """Group (row, file, value) by the recording that each names, and report the rows that name none."""
    rows = list(rows)
    found = FileIndex(paths).match(table, ((row, file) for row, file, _ in rows), progress)
    matched: dict[str, list[tuple[int, Value]]] = defaultdict(list)
    for row, file, value in rows:
        if file in found:
            matched[found[file]].append((row, value))
    return dict(matched)


class NoMatch(InputError):
    """None of a file's rows is about the project's recordings."""


class FileIndex:
    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = dict.fromkeys(paths)
        self._whole: dict[_Parts, list[str]] = defaultdict(list)
        self._ending: dict[_Parts, list[str]] = defaultdict(list)
        self._folders: set[str] = set()
        for path in self.paths:
            own = _parts(path)
            self._folders.update(own[-2:-1])
            unpadded = (path.lstrip("0") or "0",) if path.isdecimal() else own  # Spreadsheets drop the zeros.
            for parts in {own, _without_suffix(own), unpadded}:
                self._whole[parts].append(path)
                for ending in _endings(parts):
                    self._ending[ending].append(path)

    def match(self, table: Path, rows: Iterable[tuple[int, str]], progress: Progress) -> dict[str, str]:
        """The recording of each name that has one: by path, then by name, then by stem.

        Raises `InputError` if a name fits several recordings, or if none fits any.
        """
        first_rows: dict[str, int] = {}
        counts: Counter[str] = Counter()
        for row, file in rows:
            first_rows.setdefault(file, row)
            counts[file] += 1
        found: dict[str, str] = {}
        longer: dict[str, str] = {}
        for file, row in first_rows.items():
            if path := self._only(table, row, file, self.by_path(file)):
                found[file] = path
                if file != path and len(_parts(file)) > len(_parts(path)):
                    first = longer.setdefault(path, file)
                    if _parts(first)[:-1] != _parts(file)[:-1]:
                        raise InputError(
                            table,
                            f"{file!r} and {first!r} (row {first_rows[first]}) both match {path}",
                            row=row,
                        )
        if moved := self._moved(table, {f: row for f, row in first_rows.items() if f not in found}, found):
            example = next(iter(moved))
            progress.warn(
                f"{table}: {counted(len(moved), 'file')} in another folder matched by name alone, "
                f"such as {example} to {moved[example]}"
            )
        found |= moved
        unmatched = [f"{file} (row {row})" for file, row in first_rows.items() if file not in found]
        if not found:
            raise NoMatch(
                table, f"none of its files is among the recordings: {some(unmatched, 3) or 'it lists none'}"
            )
        if unmatched:
            count = sum(count for file, count in counts.items() if file not in found)
            progress.warn(f"{table}: {counted(count, 'row')} matched no recording: {some(unmatched, 50)}")
        return found

    def by_path(self, name: str) -> list[str]:
        """Folders may be left off either side, but never contradict: north/a.wav is not south/a.wav."""
        if name in self.paths:
            return [name]
        for parts in dict.fromkeys((own := _parts(name), _without_suffix(own))):
            longer = (self._whole[ending] for ending in _endings(parts) if ending in self._whole)
            if found := self._whole.get(parts) or self._ending.get(parts) or next(longer, None):
                return found
        return []

    def by_name(self, name: str) -> list[str]:
        """By as much of the end of the path as fits. A file in a known folder is in no other."""
        for parts in (own := _parts(name), _without_suffix(own)):
            for ending in _endings(parts):
                if ending in self._ending and (len(ending) > 1 or not self._folders.intersection(own[-2:-1])):
                    return self._ending[ending]
        return []

    def _moved(self, table: Path, rows: Mapping[str, int], found: Mapping[str, str]) -> dict[str, str]:
        """Recorders at two sites use the same names, so a name counts only if the table has it once."""
        moved = {
            file: path
            for file, row in rows.items()
            if (path := self._only(table, row, file, self.by_name(file)))
        }
        claims = Counter([*moved.values(), *found.values()])
        return {file: path for file, path in moved.items() if claims[path] == 1}

    @staticmethod
    def _only(table: Path, row: int, file: str, candidates: Sequence[str]) -> str | None:
        if len(candidates) > 1:
            raise InputError(
                table, f"{file!r} could be any of {some(candidates)}; give its whole path", row=row
            )
        return candidates[0] if candidates else None


def _parts(name: str) -> _Parts:
    # macOS stores accents decomposed, and Windows tables use backslashes and any case.
    folded = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return tuple([part for part in folded.split("/") if part not in ("", ".")])


def _without_suffix(parts: _Parts) -> _Parts:
    return (*parts[:-1], parts[-1].rpartition(".")[0]) if parts and is_media_name(parts[-1]) else parts


def _endings(parts: _Parts) -> Iterator[_Parts]:
    return (parts[start:] for start in range(len(parts)))
