"""Writing questions as a sheet, to be answered in a spreadsheet and imported."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ...core.errors import InputError, os_cause
from ...formats.annotations.review_sheet import write_review_sheet
from ...project.project_folder import ProjectFolder
from ...project.sheet_questions import Question, SheetNames, remember_questions
from ...runtime.atomic_files import move
from ...runtime.progress import Progress
from ..importing import ImportOptions, plan_import
from ..review.item import ReviewItem


def write_sheet(
    project: ProjectFolder, items: Sequence[ReviewItem], out: Path, progress: Progress
) -> list[Path]:
    """Write a review sheet, and return the folders that the paths in it start from.

    The project remembers the questions, so that an answer finds its sound after a spreadsheet's rounding.
    """
    recordings = {recording.id: recording for recording in project.recordings()}
    names = SheetNames(project.library(), [recording.path for recording in recordings.values()])
    paths = [recordings[item.recording].path for item in items]
    rows = (
        (names.name(path), item.box, item.label, item.score) for path, item in zip(paths, items, strict=True)
    )
    _set_aside_answers(project, out, progress)
    write_review_sheet(out, rows)
    remember_questions(
        project, [Question(item.recording, item.label, item.box, item.scope) for item in items]
    )
    return list(dict.fromkeys(map(names.folder, paths)))


def _set_aside_answers(project: ProjectFolder, out: Path, progress: Progress) -> None:
    """Rename a sheet that is about to be written over, if it has answers that the project lacks."""
    if not (out.is_file() and _has_new_answers(project, out)):
        return
    names = (out.with_stem(f"{out.stem} (earlier{f' {n}' if n > 1 else ''})") for n in count(1))
    aside = next(name for name in names if not name.exists())
    try:
        move(out, aside)
    except OSError as error:
        raise InputError(out, f"cannot be replaced: {os_cause(error)}") from error
    progress.warn(f"{out} had verdicts that were not imported, so it was kept as {aside.name}")


def _has_new_answers(project: ProjectFolder, sheet: Path) -> bool:
    quiet = Progress()
    quiet.warn = lambda message: None
    try:
        return plan_import(project, [sheet], ImportOptions(), quiet).verdicts.any_new
    except InputError as error:
        return error.row is not None  # A slip in one row, which its author will want to mend.
