"""The cross-validation of a project's current model, which is kept beside that model."""

from dataclasses import replace
from pathlib import Path

from ...catalogue import PLAIN_TRAINING
from ...core.dataset import Dataset
from ...core.errors import InputError
from ...evaluation.cross_validation import cross_validate
from ...evaluation.left_out import SCORED_ANYWAY
from ...evaluation.metrics import score_held_out
from ...evaluation.scores import Evaluation
from ...model import Model
from ...project import settings
from ...project.held_out_cache import load_held_out, save_held_out
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..learning.background_audio import background_note, check_background, located_background, with_background
from ..learning.distant_copies import with_copies
from ..learning.find_instances import load_dataset
from ..learning.learn_rules import learnable_recordings
from .cross_validation import project_folds
from .default_grouping import Grouping, project_grouping
from .scoreable import with_unscored


def held_out_scores(
    project: ProjectFolder,
    model: Model,
    dataset: Dataset,
    progress: Progress,
    group_by: str | None = None,
    *,
    accept_older: bool = False,
) -> Evaluation:
    """Cross-validate the current model's method, or recall the result if nothing has changed since.

    ``group_by`` is the user's choice, and becomes the project's own if it works. Until there is one, sites
    or recordists are kept apart where that can be done. With ``accept_older``, the scores that an earlier
    release saved are recalled too, although they count no false alarms and score confirmed detections.
    """
    method = model.method
    if dataset.behind:
        dataset = load_dataset(project, method, progress, checked_only=True)
    learnable = with_unscored(project, learnable_recordings(project, dataset))
    folder = located_background(project, method)
    if folder and folder.is_dir():  # Only reading it shows whether it has changed.
        learnable = with_background(project, learnable, method, progress)
    grouping = Grouping(group_by, chosen=True) if group_by else project_grouping(project, learnable)
    saved, stale = latest_scores(project, model, dataset)
    held_out = saved.held_out if saved and not stale else None
    older = held_out and (held_out.labelled_alarms is None or held_out.left_out is SCORED_ANYWAY)
    if older and project.source().audible:
        if saved and accept_older:
            return saved
        held_out = None
    if held_out is None or grouping.name != project.setting(settings.GROUP_BY):
        check_background(project, method)
        folds, scheme = project_folds(
            project, learnable, count=None, group_by=grouping.name, seed=method.seed, progress=progress
        )
        learnable = with_copies(project, learnable, method, progress)
        held_out = cross_validate(learnable, method, folds, scheme=scheme, progress=progress)
    elif saved and held_out.grouping_note == grouping.note and not group_by:
        return saved
    held_out = replace(held_out, grouping_note=grouping.note)
    if path := _scores_path(project):
        try:
            with project.outside_history() as edit:
                edit.set_setting(settings.GROUP_BY, grouping.name)
                edit.set_setting(settings.GROUP_BY_CHOSEN, grouping.chosen)
            save_held_out(path, [_data_key(project, model, dataset), *_scheme_key(project, model)], held_out)
        except InputError as error:
            progress.warn(f"the scores are not being kept: {error}")
    return score_held_out(held_out, model.thresholds)


def latest_scores(
    project: ProjectFolder, model: Model, dataset: Dataset, known: Evaluation | None = None
) -> tuple[Evaluation | None, bool]:
    """Return the current model's last cross-validation, and whether the data has changed since.

    Scoring takes a while, so ``known`` is returned if it is the same.
    """
    path = _scores_path(project)
    saved = load_held_out(path) if path else None
    if saved is None:
        return None, False
    key, held_out = saved
    if key[1:] != _scheme_key(project, model):
        return None, False
    stale = key[0] != _data_key(project, model, dataset)
    if held_out.left_out is None and not stale and dataset.has_confirmed_detections:
        held_out = replace(held_out, left_out=SCORED_ANYWAY)
    thresholds = {label: value for label, value in model.thresholds.items() if label in held_out.labels}
    if known and known.thresholds == thresholds and known.held_out.same_as(held_out):
        return known, stale
    return score_held_out(held_out, thresholds), stale


def _data_key(project: ProjectFolder, model: Model, dataset: Dataset) -> str:
    """Return text that changes with the labels, the audio and, as it was last read, the background."""
    return dataset.digest + background_note(project, model.method).digest


def _scheme_key(project: ProjectFolder, model: Model) -> list[str]:
    """Return all that the scores depend on, besides the data. Saved projects hold it in this form."""
    group_by = project.setting(settings.GROUP_BY)
    options = model.method.describe().replace(f" --training {PLAIN_TRAINING}", "")
    return [options, group_by, repr(project.setting(settings.COLUMNS).get(group_by))]


def _scores_path(project: ProjectFolder) -> Path | None:
    record = project.current_model()
    return record.scores_path if record else None
