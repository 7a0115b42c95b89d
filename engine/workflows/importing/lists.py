"""Giving recordings their species lists and their sites."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import InputError
from ...core.recording import ABSENT, PRESENT, Recording
from ...formats.labels.column_table import read_columns
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.reading import FileReading
from ...formats.tables.file_names import FileIndex
from ...formats.tables.table import ColumnPicks
from ...project import settings
from ...project.edit import Edit
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .names import LabelNames


@dataclass
class NewLists:
    """A recording in several tables gets the labels of all of them. Everything is by path."""

    columns: dict[str, dict[str, str]]
    """By heading: a table's other columns, such as the site, to group folds by."""
    present: dict[str, dict[str, None]] = field(default_factory=dict)
    absent: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unchecked: set[str] = field(default_factory=set)
    sited: int = 0

    def add(
        self,
        reading: FileReading,
        table: LabelTable,
        picks: ColumnPicks,
        index: FileIndex,
        names: LabelNames,
        progress: Progress,
    ) -> None:
        found = index.match(reading.path, ((row.row, row.file) for row in table.rows), progress)
        for row in table.rows:
            if (path := found.get(row.file)) and row.labels is None:
                self.unchecked.add(path)
            elif path:
                self.present.setdefault(path, {}).update(dict.fromkeys(map(names.label, row.labels or ())))
                if row.absent:
                    self.absent[path].update(row.absent)
        columns: dict[str, dict[str, str]] = defaultdict(dict)
        varying = set()
        for file, heading, value in read_columns(reading.path, table, picks, reading.sheets):
            if file in found and columns[heading].setdefault(found[file], value) != value:
                varying.add(heading)  # It describes the rows, not the recordings.
        for heading, values in columns.items():
            telling = heading in self.columns or len(set(values.values())) > 1 or heading.casefold() == "site"
            if telling and heading not in varying:
                self.columns[heading] = self.columns.get(heading, {}) | values

    def add_sites(
        self,
        path: Path,
        table: SiteTable,
        recordings: Sequence[Recording],
        index: FileIndex,
        progress: Progress,
    ) -> None:
        if table.by == "file":
            found = index.match(path, ((row, name) for row, name, _ in table.rows), progress)
            sites = {found[name]: site for _, name, site in table.rows if name in found}
        else:
            named = {name.casefold().replace("\\", "/").strip("/"): site for _, name, site in table.rows}
            keys = {
                r.path: next((key for key in _keys(r, table.by) if key in named), None) for r in recordings
            }
            sites = {own: named[key] for own, key in keys.items() if key}
            if not sites:
                raise InputError(
                    path, f"none of its {table.by}s is among the recordings': {first_few(list(named), 3)}"
                )
            if unused := sorted(named.keys() - set(keys.values())):
                progress.warn(
                    f"{path}: {counted(len(unused), table.by)} with no recording: {first_few(unused)}"
                )
        heading = next((heading for heading in self.columns if heading.casefold() == "site"), "site")
        self.columns[heading] = self.columns.get(heading, {}) | sites
        self.sited += len(sites)

    def warn_of_losses(self, recordings: Sequence[Recording], progress: Progress) -> None:
        lost = [
            r.path
            for r in recordings
            if r.path in self.present and set(r.labels or ()) - set(r.implied) - self.present[r.path].keys()
        ]
        if lost:
            progress.warn(
                f"{counted(len(lost), 'recording')} lost a label that the table lacks: {first_few(lost)}"
            )

    def save(self, edit: Edit, ids: Mapping[str, int], names: LabelNames, *, complete: bool) -> None:
        """Complete lists take the place of the old ones. Others only add what they say."""
        if complete:
            edit.set_lists({path: list(labels) for path, labels in self.present.items()})
        for path, labels in {} if complete else self.present.items():
            absent = dict.fromkeys(map(names.label, sorted(self.absent.get(path, ()))), ABSENT)
            for label, state in (absent | dict.fromkeys(labels, PRESENT)).items():
                edit.set_state(ids[path], label, state)
        if self.columns:
            edit.set_setting(settings.COLUMNS, self.columns)


def _keys(recording: Recording, by: str) -> list[str]:
    """What a table might call its recorder or its folder, the most exact first."""
    if by == "recorder":
        recorder = recording.details.origin.recorder.casefold()
        return [recorder, recorder.rpartition(" ")[2]]
    folders = [part.strip("[]") for part in recording.path.casefold().split("/")[:-1]]
    return ["/".join(folders[first:last]) for last in range(len(folders), 0, -1) for first in range(last)]
