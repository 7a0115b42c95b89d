"""Giving a new project the labels that its history starts from."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import Cure, InputError
from ...core.name_forms import composed
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from ..importing.gathering import Gathered, gather
from ..importing.identifying import FileKind
from ..importing.options import ImportOptions
from ..importing.plan import ImportPlan, plan_gathered

_IMPORT_LATER = Cure(
    window="Start the project without it, and then drop it on the window",
    command="Start the project without it, and then give it to `earmark import`",
)


def read_first_labels(table: Path, options: ImportOptions, progress: Progress) -> Gathered:
    """Read a label table, an annotation file or a folder of them, and refuse what labels no recording."""
    gathered = gather([table], options, progress)
    accounts = gathered.accounts(options)
    if not any(each.kind in (FileKind.LABELS, FileKind.MARKS) for each in accounts):
        cause = f"is {accounts[0].read_as}, which gives no recording its labels"
        raise InputError(accounts[0].path, cause, cure=_IMPORT_LATER)
    return gathered


def label_from_tables(
    project: ProjectFolder, gathered: Gathered, options: ImportOptions, progress: Progress
) -> ImportPlan:
    """Import what `read_first_labels` read, outside the history, and warn of the recordings that it omits."""
    plan = plan_gathered(project, gathered, options, progress)
    with project.outside_history() as edit:
        plan.save(edit)
    listed_paths = {*plan.lists.present, *plan.lists.unchecked}
    marked_ids = plan.placed.checked | plan.placed.searched.keys()
    unlisted = [path for path, id_ in plan.ids.items() if path not in listed_paths and id_ not in marked_ids]
    if unlisted:
        count = counted(len(unlisted), "recording")
        progress.warn(
            f"{gathered.given[0]}: {count} not listed, and so left unchecked: {first_few(unlisted)}"
        )
    return plan


def labels_from_folders(
    paths: Sequence[str], progress: Progress, *, stated: bool
) -> dict[str, tuple[str, ...] | None]:
    """Label each file by its top subfolder. Loose files stay unchecked.

    A lone subfolder is as often a memory card or a site, so it counts only if the user has ``stated`` that
    the subfolders are species.
    """
    lists: dict[str, tuple[str, ...] | None] = {
        path: (composed(path.partition("/")[0]),) for path in paths if "/" in path
    }
    names = sorted({composed(path.partition("/")[0]) for path in lists})
    if not names:
        if stated:
            progress.warn("there are no subfolders to name species, so the files have no labels")
        return {}
    if len(names) == 1 and not stated:
        progress.warn(
            f"the only subfolder, {names[0]}, was not taken for a species. If it is one, start again and say "
            "that the subfolders are species (--folders labels)"
        )
        return {}
    progress.warn(f"with no label table, the subfolders' names became the labels: {first_few(names)}")
    return lists
