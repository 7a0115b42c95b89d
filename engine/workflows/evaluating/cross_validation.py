"""Scoring a method on recordings that it has not seen."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ...catalogue import Method
from ...core.annotation import Annotation
from ...core.dataset import Dataset
from ...core.errors import InputError, SettingError
from ...core.recording import PRESENT
from ...evaluation.cross_validation import cross_validate
from ...evaluation.folds import balanced_folds
from ...evaluation.metrics import score_held_out
from ...evaluation.scores import Evaluation
from ...formats.labels.event_table import read_events
from ...formats.labels.fold_table import read_folds
from ...formats.tables.file_names import match_rows
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from ..learning.find_instances import load_dataset, suited_method
from ..learning.learn_rules import learnable_recordings, warn_of_poor_labels
from .baselines import chosen_baselines, score_baselines
from .grouping import RECORDING, check_grouping, group_numbers

DEFAULT_FOLDS = 5
LEAVE_ONE_OUT = "loo"


def evaluate(
    project: ProjectFolder,
    method: Method,
    progress: Progress,
    folds: int | str | Path | None = None,
    test_fold: int | None = None,
    events: Path | None = None,
    group_by: str = RECORDING,
    thresholds: Mapping[str, float] | None = None,
    baselines: Sequence[str] = (),
) -> Evaluation:
    """``folds`` is a number, `LEAVE_ONE_OUT` or a table. The project's model is left as it is."""
    method, group_by = suited_method(project, method), check_grouping(project, group_by)
    paths = [recording.path for recording in project.recordings()]
    rivals = chosen_baselines(baselines)
    if events is not None and not project.source().audible:
        raise InputError(events, f"cannot be used, since {method.medium} have no times")
    # The tables are read first, so that a mistake in one does not cost the wait for extraction.
    fixed = _fixed_folds(folds, paths, progress) if isinstance(folds, Path) else {}
    timed = None if events is None else _events(events, paths, progress)
    dataset = learnable_recordings(project, load_dataset(project, method, progress, checked_only=True))
    if isinstance(folds, Path):
        if left_out := [r.path for r in dataset.recordings if r.path not in fixed]:
            count = counted(len(left_out), "recording")
            progress.warn(f"{folds}: {count} in no fold, and so left out: {first_few(left_out)}")
        dataset = learnable_recordings(
            project, dataset.select(np.array([r.path in fixed for r in dataset.recordings]))
        )
        numbers = np.array([fixed[recording.path] for recording in dataset.recordings])
        _check_groups(
            folds, dataset, numbers, group_numbers(project, dataset, group_by, progress), group_by, progress
        )
    else:
        numbers = own_folds(project, dataset, folds, group_by, method.seed, progress)
    known = [str(number) for number in np.unique(numbers)]
    scheme = scheme_name("leave-one-out" if folds == LEAVE_ONE_OUT else f"{len(known)}-fold", group_by)
    if test_fold is not None:
        if str(test_fold) not in known:
            raise SettingError(f"there is no fold {test_fold}; the folds are {first_few(known)}")
        scheme = f"a test on fold {test_fold}"
    scheme += f" with the folds in {folds.name}" if isinstance(folds, Path) else ""
    warn_of_poor_labels(dataset, progress)
    held_out = cross_validate(dataset, method, numbers, scheme, progress, test_fold, timed)
    return score_held_out(
        held_out, thresholds or {}, score_baselines(dataset, method, rivals, numbers, test_fold, progress)
    )


def project_folds(
    project: ProjectFolder, dataset: Dataset, count: int | None, group_by: str, seed: int, progress: Progress
) -> tuple[np.ndarray, str]:
    """Return each recording's fold, and the scheme in words. ``count`` is the usual number if None."""
    folds = own_folds(project, dataset, count, group_by, seed, progress)
    return folds, scheme_name(f"{len(np.unique(folds))}-fold", group_by)


def scheme_name(kind: str, group_by: str) -> str:
    return f"{kind} cross-validation" + ("" if group_by == RECORDING else f" grouped by {group_by}")


def own_folds(
    project: ProjectFolder,
    dataset: Dataset,
    folds: int | str | None,
    group_by: str,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    groups, truth = group_numbers(project, dataset, group_by, progress), dataset.truth()
    spread = [len(np.unique(groups[column == PRESENT])) for column in truth.T]
    if group_by != RECORDING and (
        lone := [label for label, n in zip(dataset.labels, spread, strict=True) if n == 1]
    ):
        progress.warn(
            f"these labels have only one {group_by}, so held-out rules cannot find them: {first_few(lone)}"
        )
    if isinstance(folds, str):
        return groups
    return balanced_folds(truth, folds or min(DEFAULT_FOLDS, groups.max() + 1), seed, groups)


def _check_groups(
    table: Path, dataset: Dataset, folds: np.ndarray, groups: np.ndarray, group_by: str, progress: Progress
) -> None:
    first = np.unique(groups, return_index=True)[1][groups]
    for row in np.flatnonzero(folds != folds[first])[:1].tolist():
        pair = f"{dataset.recordings[first[row]].path} and {dataset.recordings[row].path}"
        if group_by != RECORDING:
            raise InputError(table, f"puts {pair} in different folds, but they have the same {group_by}")
        progress.warn(f"{table}: {pair} are copies but in different folds, which flatters the scores")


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
