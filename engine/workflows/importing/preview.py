"""All that a user is shown before an import: how the files are read, and what importing them would do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import EarmarkError, InputError
from ...formats.column_choices import ColumnChoice
from ...formats.reading import table_to_show
from ...formats.tables.table import Table
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from .accounts import FileAccount, alike
from .gathering import gather
from .options import ImportOptions
from .plan import ImportPlan, plan_gathered


@dataclass(frozen=True)
class ShownFiles:
    """Files that are read alike, with the first as their example."""

    paths: list[Path]
    account: FileAccount | None
    """None for a file that could not be read."""
    table: Table | None
    """The first file's rows, if it is a table."""
    choice: ColumnChoice | None
    """The picks of columns that hold for it, from this import or an earlier one."""


@dataclass(frozen=True)
class ImportPreview:
    """How an import's files are read, and what the import would do or why it cannot be done."""

    groups: list[ShownFiles]
    """If a file could not be read, there is that one alone."""
    outcome: ImportPlan | EarmarkError


def preview_import(
    project: ProjectFolder, files: Sequence[Path], options: ImportOptions, progress: Progress
) -> ImportPreview:
    """Plan an import, changing nothing. If it cannot be done, show as much as can be of the files."""

    def shown(paths: list[Path], account: FileAccount | None) -> ShownFiles:
        progress.check()
        found = table_to_show(paths[0], options.picks, options.encoding, options.choices)
        return ShownFiles(paths, account, *(found or (None, None)))

    try:
        gathered = gather(files, options, progress)
    except InputError as error:
        return ImportPreview([shown([Path(error.path)], None)], error)
    accounts = gathered.accounts(options)
    try:
        outcome = plan_gathered(project, gathered, options, progress)
        accounts = outcome.accounts
    except EarmarkError as error:
        outcome = error
    groups = [shown([each.path for each in group], group[0]) for group in alike(accounts)]
    return ImportPreview(groups, outcome)
