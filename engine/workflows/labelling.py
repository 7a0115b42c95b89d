"""Giving recordings their species lists."""

from collections.abc import Sequence
from pathlib import Path

from ..core.files import printable
from ..core.phrases import counted, some
from ..core.progress import Progress
from ..formats.column_table import read_columns
from ..formats.file_names import match_rows
from ..formats.label_table import read_labels
from ..project.store import Project

SpeciesLists = dict[str, tuple[str, ...] | None]
Columns = dict[str, dict[str, str]]
"""By heading, then by path."""


def import_labels(project: Project, tables: Sequence[Path], progress: Progress) -> int:
    """Replace the lists of the recordings that the tables name, all or nothing. Returns how many they name.

    A recording in several of the tables gets the labels of all of them.
    """
    progress.stage("Reading labels")
    before = {r.path: set(r.labels or ()) - set(r.implied) for r in project.recordings()}
    spelling = {species.label.casefold(): species.label for species in project.species()}
    lists: SpeciesLists = {}
    for table in tables:
        for path, labels in _read_lists(table, list(before), progress).items():
            if labels is not None:
                spelt = tuple(spelling.setdefault(label.casefold(), label) for label in labels)
                lists[path] = _joined([lists.get(path), spelt])
    changed = [path for path, new in lists.items() if not before[path] <= set(new or ())]
    if changed:
        progress.warn(
            f"{counted(len(changed), 'recording')} lost a label that the table lacks: {some(changed)}"
        )
    columns = project.setting("columns", {})
    for table in tables:
        columns = _with_columns(columns, table, list(before), progress)
    names = some([printable(table.name) for table in tables])
    with project.editing(
        f"Imported the species lists of {counted(len(lists), 'recording')} from {names}"
    ) as edit:
        edit.set_lists(lists)
        edit.set_setting("columns", columns)
    return len(lists)


def labels_from_table(
    project: Project, table: Path, paths: Sequence[str], progress: Progress
) -> SpeciesLists:
    lists = _read_lists(table, paths, progress)
    project.set_setting("columns", _with_columns({}, table, paths, progress))
    if unlisted := [path for path in paths if path not in lists]:
        count = counted(len(unlisted), "recording")
        progress.warn(f"{table}: {count} not listed, and so left unchecked: {some(unlisted)}")
    return lists


def labels_from_folders(paths: Sequence[str], progress: Progress) -> SpeciesLists:
    """Label each file by its top subfolder, if there are at least two. Loose files stay unchecked."""
    lists: SpeciesLists = {path: (path.partition("/")[0],) for path in paths if "/" in path}
    names = sorted({path.partition("/")[0] for path in lists})
    if len(names) < 2:
        return {}
    progress.warn(f"with no label table, the subfolders' names became the labels: {some(names)}")
    return lists


def _read_lists(table: Path, paths: Sequence[str], progress: Progress) -> SpeciesLists:
    content = read_labels(table)
    for warning in content.warnings:
        progress.warn(warning)
    matched = match_rows(table, ((row.row, row.file, row.labels) for row in content.rows), paths, progress)
    return {path: _joined([labels for _, labels in rows]) for path, rows in matched.items()}


def _with_columns(known: Columns, table: Path, paths: Sequence[str], progress: Progress) -> Columns:
    """Add a table's columns such as the site, to group folds by."""
    silent = progress.quiet()
    silent.warn = lambda message: None  # Reading the labels has said it all.
    ignored = {label for row in read_labels(table).rows for label in row.labels or ()}
    found: dict[str, dict[str, str]] = {}
    for path, rows in match_rows(table, read_columns(table), paths, silent).items():
        for heading, value in (cell for _, cells in rows for cell in cells.items() if cell[0] not in ignored):
            if found.setdefault(heading, {}).setdefault(path, value) != value:
                ignored.add(heading)  # It varies within a recording, so it describes the rows.
    kept = dict(known)
    for heading, values in found.items():
        if heading not in ignored and (heading in kept or len(set(values.values())) > 1):
            kept[heading] = kept.get(heading, {}) | values
    return kept


def _joined(lists: Sequence[tuple[str, ...] | None]) -> tuple[str, ...] | None:
    checked = [labels for labels in lists if labels is not None]
    return tuple(dict.fromkeys(label for labels in checked for label in labels)) if checked else None
