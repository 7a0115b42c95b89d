"""Giving recordings their species lists and their sites."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import InputError
from ...core.name_forms import composed
from ...core.origin import origin_from_name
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
    """The species lists, sites and other columns that an import's tables give, by recording path.

    A recording in several tables gets the labels of all of them.
    """

    columns: dict[str, dict[str, str]]
    """The tables' other columns by heading, such as the site, to group folds by."""
    present: dict[str, dict[str, None]] = field(default_factory=dict)
    """Each listed recording's labels, as the keys of a dict so that they keep their order."""
    absent: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unchecked: set[str] = field(default_factory=set)
    sites_given: int = 0
    """How many recordings the tables of sites name."""

    def add(
        self,
        reading: FileReading,
        table: LabelTable,
        picks: ColumnPicks,
        index: FileIndex,
        names: LabelNames,
        progress: Progress,
    ) -> None:
        """Take in a label table's species lists and its other columns."""
        paths = index.match(reading.path, ((row.row, row.file) for row in table.rows), progress)
        for row in table.rows:
            if not (path := paths.get(row.file)):
                continue
            if row.labels is None:
                self.unchecked.add(path)
                continue
            self.present.setdefault(path, {}).update(dict.fromkeys(map(names.label, row.labels)))
            if row.absent:
                self.absent[path].update(row.absent)
        self._add_columns(read_columns(reading.path, table, picks, reading.sheets), paths)

    def _add_columns(self, cells: Iterable[tuple[str, str, str]], paths: Mapping[str, str]) -> None:
        """Keep the columns that tell recordings apart. Each cell is (file, heading, value)."""
        columns: dict[str, dict[str, str]] = defaultdict(dict)
        varying = set()
        for file, heading, value in cells:
            if file in paths and columns[heading].setdefault(paths[file], value) != value:
                varying.add(heading)  # It describes the rows, not the recordings.
        for heading, values in columns.items():
            informative = (
                heading in self.columns or len(set(values.values())) > 1 or heading.casefold() == "site"
            )
            if informative and heading not in varying:
                self.columns[heading] = self.columns.get(heading, {}) | values

    def add_sites(
        self,
        path: Path,
        table: SiteTable,
        recordings: Sequence[Recording],
        index: FileIndex,
        progress: Progress,
    ) -> None:
        """Take in a table that gives a site for each file, folder or recorder."""
        if table.by == "file":
            found = index.match(path, ((row, name) for row, name, _ in table.rows), progress)
            sites = {found[name]: site for _, name, site in table.rows if name in found}
        else:
            site_by_name = {
                name.casefold().replace("\\", "/").strip("/"): site for _, name, site in table.rows
            }
            name_by_path = {
                r.path: next((name for name in _names_for(r, table.by) if name in site_by_name), None)
                for r in recordings
            }
            sites = {
                recording_path: site_by_name[name] for recording_path, name in name_by_path.items() if name
            }
            if not sites:
                raise InputError(
                    path,
                    f"none of its {table.by}s is among the recordings': {first_few(list(site_by_name), 3)}",
                )
            if unused := sorted(site_by_name.keys() - set(name_by_path.values())):
                progress.warn(
                    f"{path}: {counted(len(unused), table.by)} with no recording: {first_few(unused)}"
                )
        heading = next((heading for heading in self.columns if heading.casefold() == "site"), "site")
        self.columns[heading] = self.columns.get(heading, {}) | sites
        self.sites_given += len(sites)

    def warn_of_losses(self, recordings: Sequence[Recording], progress: Progress) -> None:
        """Warn of recordings whose new list lacks a label that their old one had."""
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
        """Store the lists and columns. ``ids`` gives each path's recording id.

        Complete lists take the place of the old ones. Others only add what they say.
        """
        if complete:
            edit.set_lists({path: list(labels) for path, labels in self.present.items()})
        else:
            for path, labels in self.present.items():
                absent = dict.fromkeys(map(names.label, sorted(self.absent.get(path, ()))), ABSENT)
                for label, state in (absent | dict.fromkeys(labels, PRESENT)).items():
                    edit.set_state(ids[path], label, state)
        if self.columns:
            edit.set_setting(settings.COLUMNS, self.columns)


def _names_for(recording: Recording, by: str) -> list[str]:
    """Return what a table might call a recording's recorder or folder, the most exact first."""
    if by == "recorder":
        recorder = recording.details.origin.recorder.casefold()
        return [recorder, recorder.rpartition(" ")[2], origin_from_name(recording.path).recorder.casefold()]
    folders = [part.strip("[]") for part in composed(recording.path).casefold().split("/")[:-1]]
    return ["/".join(folders[first:last]) for last in range(len(folders), 0, -1) for first in range(last)]
