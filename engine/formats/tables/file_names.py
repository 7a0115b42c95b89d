"""Matching the file names in a table to recordings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from ...core.errors import InputError
from ...core.name_forms import composed
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .cell_kinds import is_media_name

Value = TypeVar("Value")
_Parts = tuple[str, ...]
"""The folders and the name of a path, in the form in which they are compared."""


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
    """An error for a file none of whose rows is about the project's recordings."""


class FileIndex:
    """The paths of a project's recordings, for looking up the names that tables give them.

    Case, the direction of slashes and the suffix of a recording or an image make no difference.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = dict.fromkeys(paths)
        self._by_whole_path: dict[_Parts, list[str]] = defaultdict(list)
        self._by_ending: dict[_Parts, list[str]] = defaultdict(list)
        self._parent_folders: set[str] = set()
        for path in self.paths:
            parts = _parts(path)
            self._parent_folders.update(parts[-2:-1])
            variants = {parts, _without_suffix(parts)}
            if path.isdecimal():  # Spreadsheets drop the leading zeros.
                variants.add((path.lstrip("0") or "0",))
            for variant in variants:
                self._by_whole_path[variant].append(path)
                for ending in _endings(variant):
                    self._by_ending[ending].append(path)

    def match(self, table: Path, rows: Iterable[tuple[int, str]], progress: Progress) -> dict[str, str]:
        """Return the recording of each name in (row, name) that has one: by path, then by name, then by stem.

        The names that have none are warned of. Raises `InputError` if a name fits several recordings, and
        `NoMatch` if no name fits any.
        """
        first_rows: dict[str, int] = {}
        row_counts: Counter[str] = Counter()
        for row, file in rows:
            first_rows.setdefault(file, row)
            row_counts[file] += 1
        found = self._match_paths(table, first_rows)
        if moved := self._match_moved(table, first_rows, found):
            example = next(iter(moved))
            progress.warn(
                f"{table}: {counted(len(moved), 'file')} in another folder matched by name alone, "
                f"such as {example} to {moved[example]}"
            )
        found |= moved
        unmatched = [f"{file} (row {row})" for file, row in first_rows.items() if file not in found]
        if not found:
            raise NoMatch(
                table,
                f"none of its files is among the recordings: {first_few(unmatched, 3) or 'it lists none'}",
            )
        if unmatched:
            count = sum(count for file, count in row_counts.items() if file not in found)
            progress.warn(
                f"{table}: {counted(count, 'row')} matched no recording: {first_few(unmatched, 50)}"
            )
        return found

    def by_path(self, name: str) -> list[str]:
        """Return the recordings whose paths agree with a name.

        Folders may be left off either side, but never contradict: north/a.wav is not south/a.wav.
        """
        if name in self.paths:
            return [name]
        parts = _parts(name)
        for variant in (parts, _without_suffix(parts)):
            if found := self._by_whole_path.get(variant) or self._by_ending.get(variant):
                return found
            for ending in _endings(variant):  # The name has folders that the recording's path has not.
                if ending in self._by_whole_path:
                    return self._by_whole_path[ending]
        return []

    def by_name(self, name: str) -> list[str]:
        """Return the recordings whose paths share the longest ending with a name, whatever comes before.

        A file that is said to be in one of the project's folders is not looked for in another.
        """
        parts = _parts(name)
        in_known_folder = not self._parent_folders.isdisjoint(parts[-2:-1])
        for variant in (parts, _without_suffix(parts)):
            for ending in _endings(variant):
                if ending in self._by_ending and (len(ending) > 1 or not in_known_folder):
                    return self._by_ending[ending]
        return []

    def _match_paths(self, table: Path, first_rows: Mapping[str, int]) -> dict[str, str]:
        """Match names by path. Two names in different folders may not both end in one recording's path."""
        found: dict[str, str] = {}
        first_longer_name: dict[str, str] = {}
        for file, row in first_rows.items():
            path = _at_most_one(table, row, file, self.by_path(file))
            if not path:
                continue
            found[file] = path
            if file != path and len(_parts(file)) > len(_parts(path)):
                first = first_longer_name.setdefault(path, file)
                if _parts(first)[:-1] != _parts(file)[:-1]:
                    raise InputError(
                        table, f"{file!r} and {first!r} (row {first_rows[first]}) both match {path}", row=row
                    )
        return found

    def _match_moved(
        self, table: Path, first_rows: Mapping[str, int], found: Mapping[str, str]
    ) -> dict[str, str]:
        """Match by name alone the files that were not found by path.

        Recorders at two sites use the same names, so a name counts only if the table has it once.
        """
        moved = {}
        for file, row in first_rows.items():
            if file not in found and (path := _at_most_one(table, row, file, self.by_name(file))):
                moved[file] = path
        names_per_recording = Counter([*moved.values(), *found.values()])
        return {file: path for file, path in moved.items() if names_per_recording[path] == 1}


def _at_most_one(table: Path, row: int, file: str, candidates: Sequence[str]) -> str | None:
    """Return the one recording that a name fits, or None. A name that fits several is refused."""
    if len(candidates) > 1:
        raise InputError(
            table, f"{file!r} could be any of {first_few(candidates)}; give its whole path", row=row
        )
    return candidates[0] if candidates else None


def _parts(name: str) -> _Parts:
    # macOS stores accents decomposed, and Windows tables use backslashes and any case.
    folded = composed(name).casefold().replace("\\", "/")
    return tuple([part for part in folded.split("/") if part not in ("", ".")])


def _without_suffix(parts: _Parts) -> _Parts:
    return (*parts[:-1], parts[-1].rpartition(".")[0]) if parts and is_media_name(parts[-1]) else parts


def _endings(parts: _Parts) -> Iterator[_Parts]:
    """Yield a path, and then what is left as each folder is taken off its start."""
    return (parts[start:] for start in range(len(parts)))
