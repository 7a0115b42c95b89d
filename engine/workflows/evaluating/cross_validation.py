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
from ...evaluation.folds import NEVER_TESTED, balanced_folds, tested_folds
from ...evaluation.metrics import score_held_out
from ...evaluation.scores import Evaluation
from ...formats.labels.event_table import read_events
from ...formats.labels.fold_table import read_folds
from ...formats.tables.file_names import match_rows
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from ..learning.background_audio import check_background, with_background
from ..learning.distant_copies import with_copies
from ..learning.find_instances import load_dataset, suited_method
from ..learning.learn_rules import learnable_recordings
from ..learning.training_warnings import warn_of_poor_labels
from .baselines import chosen_baselines, score_baselines
from .grouping import RECORDING, check_grouping, group_numbers
from .scoreable import with_unscored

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
    """Cross-validate a method and some baselines on a project's checked recordings.

    ``folds`` is a number, `LEAVE_ONE_OUT` or a table that gives each recording's fold. With ``test_fold``,
    only that fold is scored. ``events`` is a table of timed events to score the evidence against. The
    project's model is left as it is.
    """
    method = suited_method(project, method)
    check_background(project, method)
    group_by = check_grouping(project, group_by)
    paths = [recording.path for recording in project.recordings()]
    baseline_by_name = chosen_baselines(baselines)
    if events is not None and not project.source().audible:
        raise InputError(events, f"cannot be used, since {method.medium} have no times")
    # The tables are read first, so that a mistake in one does not cost the wait for extraction.
    fold_by_path = _read_fold_table(folds, paths, progress) if isinstance(folds, Path) else {}
    events_by_path = None if events is None else _read_event_table(events, paths, progress)
    dataset = learnable_recordings(
        project, load_dataset(project, method, progress, checked_only=True, to_learn=True)
    )

    if isinstance(folds, Path):
        if left_out := [each.path for each in dataset.recordings if each.path not in fold_by_path]:
            count = counted(len(left_out), "recording")
            progress.warn(f"{folds}: {count} in no fold, and so left out: {first_few(left_out)}")
        in_a_fold = np.array([recording.path in fold_by_path for recording in dataset.recordings])
        dataset = with_unscored(project, learnable_recordings(project, dataset.select(in_a_fold)))
        numbers = np.array([fold_by_path[recording.path] for recording in dataset.recordings])
        groups = group_numbers(project, dataset, group_by, progress)
        _check_groups(folds, dataset, folds=numbers, groups=groups, group_by=group_by, progress=progress)
        numbers = np.where(np.isin(numbers, numbers[dataset.scored]), numbers, NEVER_TESTED)
    else:
        dataset = with_unscored(project, dataset)
        numbers = _make_folds(project, dataset, folds, group_by=group_by, seed=method.seed, progress=progress)

    fold_names = [str(number) for number in tested_folds(numbers)]
    scheme = _scheme_name("leave-one-out" if folds == LEAVE_ONE_OUT else f"{len(fold_names)}-fold", group_by)
    if test_fold is not None:
        if str(test_fold) not in fold_names:
            raise SettingError(f"there is no fold {test_fold}; the folds are {first_few(fold_names)}")
        scheme = f"a test on fold {test_fold}"
    if isinstance(folds, Path):
        scheme += f" with the folds in {folds.name}"

    warn_of_poor_labels(dataset, progress)
    dataset = with_background(project, dataset, method, progress)
    copied = with_copies(project, dataset, method, progress)
    held_out = cross_validate(copied, method, numbers, scheme, progress, test_fold, events_by_path)
    baseline_scores = score_baselines(
        dataset, method, baseline_by_name, folds=numbers, test_fold=test_fold, progress=progress
    )
    return score_held_out(held_out, thresholds or {}, baseline_scores)


def project_folds(
    project: ProjectFolder, dataset: Dataset, count: int | None, group_by: str, seed: int, progress: Progress
) -> tuple[np.ndarray, str]:
    """Return each recording's fold, and the scheme in words. ``count`` is the usual number if None."""
    folds = _make_folds(project, dataset, count, group_by=group_by, seed=seed, progress=progress)
    return folds, _scheme_name(f"{len(tested_folds(folds))}-fold", group_by)


def _scheme_name(kind: str, group_by: str) -> str:
    """Return a scheme in words, such as ``5-fold cross-validation grouped by site``."""
    return f"{kind} cross-validation" + ("" if group_by == RECORDING else f" grouped by {group_by}")


def _make_folds(
    project: ProjectFolder,
    dataset: Dataset,
    folds: int | str | None,
    group_by: str,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Return each recording's fold, keeping groups whole. For `LEAVE_ONE_OUT`, each group is a fold.

    A group with nothing to score is in every fold's training, and has no say in how the others are split.
    """
    all_groups = group_numbers(project, dataset, group_by, progress)
    tested, groups = np.unique(all_groups[dataset.scored], return_inverse=True)
    truth = dataset.scored_truth()[dataset.scored]
    group_counts = [len(np.unique(groups[column == PRESENT])) for column in truth.T]
    lone = [label for label, count in zip(dataset.labels, group_counts, strict=True) if count == 1]
    if group_by != RECORDING and lone:
        progress.warn(
            f"these labels have only one {group_by}, so held-out rules cannot find them: {first_few(lone)}"
        )
    fold_of_group = np.full(all_groups.max() + 1, NEVER_TESTED)
    fold_of_group[all_groups[dataset.scored]] = (
        groups
        if isinstance(folds, str)
        else balanced_folds(truth, folds or min(DEFAULT_FOLDS, len(tested)), seed, groups)
    )
    return fold_of_group[all_groups]


def _check_groups(
    table: Path, dataset: Dataset, folds: np.ndarray, groups: np.ndarray, group_by: str, progress: Progress
) -> None:
    """Refuse a fold table that splits a group. If only copies of a recording are split, warn of it."""
    first_of_group = np.unique(groups, return_index=True)[1][groups]
    strays = np.flatnonzero(folds != folds[first_of_group])
    if len(strays):
        row = strays[0]
        pair = f"{dataset.recordings[first_of_group[row]].path} and {dataset.recordings[row].path}"
        if group_by != RECORDING:
            raise InputError(table, f"puts {pair} in different folds, but they have the same {group_by}")
        progress.warn(f"{table}: {pair} are copies but in different folds, which flatters the scores")


def _read_fold_table(table: Path, paths: list[str], progress: Progress) -> dict[str, int]:
    """Return the fold that a table gives each recording, by path."""
    warnings: list[str] = []
    rows = read_folds(table, warnings)
    for warning in warnings:
        progress.warn(warning)
    folds = {}
    for path, ((first_row, fold), *others) in match_rows(table, rows, paths, progress).items():
        for row, other in others:
            if other != fold:
                raise InputError(
                    table, f"puts {path} in fold {other}, but row {first_row} has {fold}", row=row
                )
        folds[path] = fold
    return folds


def _read_event_table(table: Path, paths: list[str], progress: Progress) -> dict[str, list[Annotation]]:
    """Return the timed events that a table gives each recording, by path."""
    matched = match_rows(table, read_events(table), paths, progress)
    return {path: [event for _, event in rows] for path, rows in matched.items()}
