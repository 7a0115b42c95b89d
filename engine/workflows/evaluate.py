"""Scoring a method on recordings that it has not seen."""

import json
from pathlib import Path

import numpy as np

from ..catalogue import Method
from ..core.annotation import Annotation
from ..core.errors import DataError, InputError, SettingError
from ..core.files import write_file
from ..core.phrases import counted, some
from ..core.progress import Progress
from ..core.scores import Evaluation
from ..evaluation.cross_validation import cross_validate
from ..evaluation.folds import balanced_folds
from ..formats.evaluation_json import evaluation_as_json, evaluation_from_json
from ..formats.event_table import read_events
from ..formats.file_names import match_rows
from ..formats.fold_table import read_folds
from ..project.store import Project
from .analysis import Analysis
from .extract import load_dataset
from .learn import training_set

DEFAULT_FOLDS = 5
LEAVE_ONE_OUT = "loo"


def evaluate(
    project: Project,
    method: Method,
    progress: Progress,
    folds: int | str | Path = DEFAULT_FOLDS,
    test_fold: int | None = None,
    events: Path | None = None,
) -> Evaluation:
    """``folds`` is a number, `LEAVE_ONE_OUT` or a table. The project's model is left as it is."""
    paths = [recording.path for recording in project.recordings()]
    # The tables are read first, so that a mistake in one does not cost the wait for extraction.
    fixed = _fixed_folds(folds, paths, progress) if isinstance(folds, Path) else {}
    timed = None if events is None else _events(events, paths, progress)
    dataset = training_set(project, load_dataset(project, method, progress, checked_only=True))
    if isinstance(folds, Path):
        if left_out := [r.path for r in dataset.recordings if r.path not in fixed]:
            count = counted(len(left_out), "recording")
            progress.warn(f"{folds}: {count} in no fold, and so left out: {some(left_out)}")
        dataset = training_set(
            project, dataset.select(np.array([r.path in fixed for r in dataset.recordings]))
        )
        numbers = np.array([fixed[recording.path] for recording in dataset.recordings])
    elif isinstance(folds, int):
        numbers = balanced_folds(dataset.truth(), folds, method.seed, dataset.identities())
    else:
        numbers = np.unique(np.array(dataset.identities()), return_inverse=True)[1]
    known = [str(number) for number in np.unique(numbers)]
    scheme = "leave-one-out cross-validation" if folds == LEAVE_ONE_OUT else _scheme(len(known))
    if test_fold is not None:
        if str(test_fold) not in known:
            raise SettingError(f"there is no fold {test_fold}; the folds are {some(known)}")
        scheme = f"a test on fold {test_fold}"
    scheme += f" with the folds in {folds.name}" if isinstance(folds, Path) else ""
    return cross_validate(dataset, method, numbers, scheme, progress, test_fold, timed)


def held_out_scores(project: Project, analysis: Analysis, progress: Progress) -> Evaluation:
    """Cross-validate the current model's method, or recall the result if nothing has changed since."""
    if saved := saved_scores(project, analysis):
        return saved
    dataset, method = training_set(project, analysis.dataset), analysis.model.method
    identities = dataset.identities()
    count = min(DEFAULT_FOLDS, len(set(identities)))
    if count < 2:
        raise DataError("cross-validation needs at least two different labelled recordings")
    folds = balanced_folds(dataset.truth(), count, method.seed, identities)
    evaluation = cross_validate(dataset, method, folds, _scheme(count), progress)
    if path := _scores_path(project):
        content = {"key": _key(analysis), **evaluation_as_json(evaluation)}
        try:
            write_file(path, json.dumps(content, indent=1).encode())
        except InputError as error:
            progress.warn(f"the scores are not being kept: {error}")
    return evaluation


def saved_scores(project: Project, analysis: Analysis) -> Evaluation | None:
    path = _scores_path(project)
    try:
        content = json.loads(path.read_bytes()) if path else {}
        return evaluation_from_json(content) if content["key"] == _key(analysis) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _key(analysis: Analysis) -> list[str]:
    return [analysis.dataset.checked().digest(), analysis.model.method.describe()]


def _scores_path(project: Project) -> Path | None:
    record = project.current_model()
    return record and record.path.with_suffix(".scores")


def _scheme(folds: int) -> str:
    return f"{folds}-fold cross-validation"


def _fixed_folds(table: Path, paths: list[str], progress: Progress) -> dict[str, int]:
    folds = {}
    for path, ((first_row, fold), *others) in match_rows(table, read_folds(table), paths, progress).items():
        for row, other in others:
            if other != fold:
                raise InputError(
                    table, f"puts {path} in fold {other}, but row {first_row} has {fold}", row=row
                )
        folds[path] = fold
    return folds


def _events(table: Path, paths: list[str], progress: Progress) -> dict[str, list[Annotation]]:
    matched = match_rows(table, read_events(table), paths, progress)
    return {path: [event for _, event in rows] for path, rows in matched.items()}
