"""Learning a label that is sought in a season, whose stored sounds stand in for negatives."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...catalogue import Method
from ...classifier.carried_over import CarriedOver
from ...classifier.sought_label import fit_sought_label
from ...core.annotation import Verdict
from ...core.dataset import Dataset
from ...core.errors import DataError, InputError
from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from ...model import Model
from ...project.changes import Revision
from ...project.models import model_if_any
from ...project.project_folder import ProjectFolder
from ...project.season_sounds import SeasonSounds
from ...project.species_searches import SpeciesSearch, example_recordings, searches
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .analysis import Analysis, apply_model
from .background_audio import check_background, with_background
from .carry_over import parts_to_carry_over
from .distant_copies import makes_copies, with_copies
from .drafts import draft_model, finalised, save_learnt
from .find_instances import load_dataset

_BACKGROUND_S, _BACKGROUND_BYTES = 2 * 3600.0, 300e6  # The most of the season that is learnt against.
_TRIAL_S = 300.0
_COPIES_WANTED, _MOST_COPIES = 36, 6  # Of all the examples' clips together, and of each.


def learn_against_season(
    project: ProjectFolder, search: SpeciesSearch, progress: Progress, current: Analysis | None = None
) -> Analysis:
    """Learn a sought label from its examples, its verdicts and the stored season, and save the model.

    Other labels keep their rules. The analysis has the recordings of ``current``, or else the checked ones.
    """
    method, earlier = search.method, current.model if current else model_if_any(project)
    check_background(project, method)
    check_others_can_stay(earlier, method, search.label)
    stored_sounds(project, search.label, method)
    revision = current.revision if current else project.revision()
    dataset = current.dataset if current else load_dataset(project, method, progress, checked_only=True)
    analysis = _with_sought_label(project, earlier, search, dataset, revision, progress)
    record = project.current_model()
    # The other labels may still be out of date, so the model keeps the digest of the data that they saw.
    digest = record.data_digest if record and other_labels(earlier, search.label) else dataset.digest
    return save_learnt(project, analysis, digest, progress, only_label=search.label)


def sought_labels(project: ProjectFolder, earlier: Model | None, method: Method) -> dict[str, SpeciesSearch]:
    """Return the searches that have rules in a model, which learning all its labels must not wreck.

    Raises `DataError` if the season's stored sounds are not those that ``method`` finds.
    """
    sought = {
        label: search
        for label, search in searches(project).items()
        if earlier and earlier.rules.for_label(label) and search.method.finds_like(earlier.method)
    }
    if earlier and sought and not earlier.method.finds_like(method):
        raise DataError(
            f"the rules for {first_few(list(sought))} were learnt against a season that was read with "
            f"{earlier.method.describe()}; keep those features and their settings, or start the search "
            "again with others"
        )
    return sought


def with_labels_kept(carried: CarriedOver, earlier: Model | None, labels: Collection[str]) -> CarriedOver:
    """Return what is carried over from a model, with all the rules of some labels and their concepts."""
    if earlier is None or not labels:
        return carried
    rules = [rule for rule in earlier.rules if rule.label in labels or rule in carried.rules]
    wanted = {*carried.made_for, *(id_ for rule in rules for id_ in rule.concepts)}
    made_for = {id_: concept.label for id_, concept in earlier.concepts.items() if id_ in wanted}
    taken = frozenset([*earlier.concepts, *(rule.id for rule in earlier.rules)])
    return replace(carried, bank=earlier.bank.only(made_for), made_for=made_for, rules=rules, taken=taken)


def relearnt_if_stored(
    project: ProjectFolder, analysis: Analysis, search: SpeciesSearch, progress: Progress
) -> Analysis:
    """Return an analysis with a sought label learnt anew, unsaved. Without its season, the rules stay."""
    if not len(SeasonSounds(project, search.method).recordings):
        progress.warn(f"{search.label} keeps its rules, since the stored sounds of its season are missing")
        return analysis
    if search.label not in analysis.dataset.labels:
        progress.warn(f"{search.label} keeps its rules, since no recording that can be read has it")
        return analysis
    return _with_sought_label(project, analysis.model, search, analysis.dataset, analysis.revision, progress)


def _with_sought_label(
    project: ProjectFolder,
    earlier: Model | None,
    search: SpeciesSearch,
    dataset: Dataset,
    revision: Revision,
    progress: Progress,
) -> Analysis:
    """Return the analysis of a dataset under an earlier model with one sought label learnt anew, unsaved."""
    label, method = search.label, search.method
    training = _training_set(project, dataset.checked(), label, method, progress)
    training, _ = training.thinned(method.bag_operator(), progress)
    if earlier and not earlier.method.measures_like(method):
        parts_to_carry_over(earlier, method)  # Refuses if something is pinned.
        earlier = None
    carried = parts_to_carry_over(earlier, method, label)
    classifier = fit_sought_label(method.detector(), method.learner(), training, progress, carried)
    model = draft_model(method, classifier, earlier, carried, dataset.checked())
    model = replace(model, clip_s=method.extractor().clip_s)
    if earlier and (others := other_labels(earlier, label)):
        model = replace(
            model,
            method=earlier.method,
            altered={each: how for each, how in earlier.altered.items() if each != label}
            | dict(model.altered),
            clip_s=earlier.clip_s,
            without_negatives=earlier.without_negatives,
        ).revised(examples={**model.examples, **{each: earlier.examples[each] for each in others}})
    draft = apply_model(project, model, dataset, revision, progress)
    return finalised(
        project, draft, earlier=earlier, carried_over=carried, progress=progress, only_label=label
    )


def other_labels(model: Model | None, label: str) -> list[str]:
    """Return a model's labels but one."""
    return [each for each in model.labels if each != label] if model else []


def check_others_can_stay(model: Model | None, method: Method, label: str) -> None:
    """Raise `DataError` if a model's other labels were learnt on other sounds than a method finds."""
    if model and (others := other_labels(model, label)) and not model.method.finds_like(method):
        raise DataError(
            f"the rules for {first_few(others)} were learnt with {model.method.describe()}, and a project "
            f"has one kind of features; search for {label} with those, or in a new project"
        )


def stored_sounds(project: ProjectFolder, label: str, method: Method) -> SeasonSounds:
    """Return the season's stored sounds, or raise `InputError` if there are none."""
    sounds = SeasonSounds(project, method)
    if not len(sounds.recordings):
        raise InputError(
            project.folder,
            "has no stored sounds of its season: it has not been read yet, or the store was deleted or is on "
            f"a drive that is not connected. Search the season for {label} again; no verdict is lost",
        )
    return sounds


def _training_set(
    project: ProjectFolder, checked: Dataset, label: str, method: Method, progress: Progress
) -> TrainingSet:
    """Return what is known of one label, with copies of its examples, and the season as the background."""
    has_label = checked.states(label) == PRESENT
    if not has_label.any():
        raise DataError(f"no recording that can be read has {label}; give examples of it, or draw boxes")
    checked = with_background(project, checked, method, progress)
    checked = _with_example_copies(project, checked, has_label, method, progress)
    training = checked.training_set(method.layout, [label])
    confirmed = {
        each.id
        for each in checked.recordings
        if any(mark.label == label and mark.verdict is Verdict.YES for mark in each.annotations)
    }
    progress.stage("Sampling the season")
    left_out = confirmed | example_recordings(project, label)
    sounds = stored_sounds(project, label, method)
    # In a season of a few long files, each may hold the bird. They are still mostly something else.
    left_out = left_out if _are_few(left_out, sounds) else ()
    season = sounds.background(left_out, _background_s(sounds), method.seed)
    return replace(training, background=(*season.clips, *training.background), seed=method.seed)


def _background_s(sounds: SeasonSounds) -> float:
    """Return how much of a season to learn against: less of one that is so full that memory would not do."""
    trial = sounds.background((), _TRIAL_S)
    size = sum(clip.features.nbytes for clip in trial.clips)
    return min(_BACKGROUND_S, _BACKGROUND_BYTES * float(trial.lengths_s.sum()) / max(size, 1)) or _TRIAL_S


def _are_few(recordings: set[int], sounds: SeasonSounds) -> bool:
    return 2 * len(recordings.intersection(sounds.recordings)) < len(sounds.recordings)


def _with_example_copies(
    project: ProjectFolder, checked: Dataset, has_label: np.ndarray, method: Method, progress: Progress
) -> Dataset:
    """Return the dataset with copies of the label's own examples: the fewer those are, the more of each."""
    rows = np.flatnonzero(has_label & [not each.details.scanned for each in checked.recordings])
    if not makes_copies(method) or not len(rows):
        return checked
    examples = checked.in_order(rows)
    wanted = min(_MOST_COPIES, _COPIES_WANTED // sum(bags.n_clips for bags in examples.bags))
    copies = max(method.training_audio().copies, wanted)
    copying = replace(method, settings={**method.settings, "copies": copies})
    made = dict(zip(rows.tolist(), with_copies(project, examples, copying, progress).copies, strict=False))
    return replace(checked, copies=tuple(made.get(row, {}) for row in range(len(checked.recordings))))
