"""Learning a project's rules, or one label's."""

from dataclasses import replace

from ...catalogue import Method
from ...classifier.carried_over import CarriedOver
from ...classifier.fitting import fit_rule_model, refit_label
from ...core.dataset import Dataset
from ...core.errors import InputError, SettingError
from ...project.models import current_record, model_if_any
from ...project.project_folder import ProjectFolder
from ...project.species_searches import searches
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .against_season import learn_against_season, relearnt_if_stored, sought_labels, with_labels_kept
from .analysis import Analysis, analyse, analyse_current, apply_model, remeasured
from .background_audio import check_background, with_background
from .carry_over import parts_to_carry_over
from .distant_copies import with_copies
from .drafts import draft_model, finalised, save_learnt
from .find_instances import load_dataset, prune_cache, suited_method
from .operator_removals import save_removed
from .training_warnings import warn_of_poor_labels, warn_of_ultrasound, warn_of_unreliable_rules

_NO_LABELS = "no readable recording has a label yet; import a table of species lists, or cluster its sounds"


def learn(project: ProjectFolder, method: Method, progress: Progress) -> Analysis:
    """Learn concepts and rules from every checked recording, and make them the current model.

    A label that is sought in a season is learnt against that season, and not by ``method``.
    The model is saved last, so stopping early changes nothing.
    """
    if not any(recording.labels for recording in project.studied_recordings()):
        raise InputError(project.folder, _NO_LABELS)
    method = suited_method(project, method)
    check_background(project, method)
    earlier = None
    try:
        earlier = model_if_any(project)
    except InputError as error:
        progress.warn(f"nothing is carried over from the earlier rules: {error}")
    sought = sought_labels(project, earlier, method)
    carried_over = with_labels_kept(parts_to_carry_over(earlier, method), earlier, sought)
    revision = project.revision()
    dataset = load_dataset(project, method, progress, to_learn=True)
    if earlier and earlier.method.features == method.features and dataset.width != earlier.bank.features:
        progress.warn("nothing is carried over from the earlier rules, since the features have changed")
        earlier, carried_over = None, CarriedOver()
    training = learnable_recordings(project, dataset)
    if earlier and set(training.labels) <= sought.keys():
        analysis = apply_model(project, earlier, dataset, revision, progress)
    else:
        training = with_background(project, training, method, progress)
        training_set = with_copies(project, training, method, progress).training_set(method.layout)
        training_set, removed = training_set.thinned(method.bag_operator(), progress)
        if sought:
            columns = [column for label, column in training_set.columns.items() if label not in sought]
            training_set = training_set.of_columns(columns)
        classifier = fit_rule_model(
            method.detector(),
            method.learner(),
            training_set,
            seed=method.seed,
            progress=progress,
            carried=carried_over,
        )
        warn_of_poor_labels(training, progress)
        warn_of_ultrasound(training, method, progress)
        model = draft_model(method, classifier, earlier, carried_over, training)
        model = replace(model, clip_s=training.clip_s())
        draft = apply_model(project, model, dataset, revision, progress)
        save_removed(project, method, training.digest, training, removed)
        analysis = finalised(project, draft, earlier=earlier, carried_over=carried_over, progress=progress)
        warn_of_unreliable_rules(analysis, training_set, progress)
    for search in sought.values():
        analysis = relearnt_if_stored(project, analysis, search, progress)
    analysis = save_learnt(project, analysis, training.digest, progress)
    prune_cache(project, method)
    return analysis


def relearn_label(project: ProjectFolder, analysis: Analysis, label: str, progress: Progress) -> Analysis:
    """Learn one label again from what is known now. Other labels keep their rules."""
    analysis = analyse_current(project, progress, analysis)
    if any(r.details.scanned and r.labels is not None for r in project.studied_recordings()):
        analysis = analyse(project, analysis.model, progress)  # New verdicts bring new clips with them.
    earlier = analysis.model
    training = learnable_recordings(project, analysis.dataset)
    if label not in training.labels:
        raise SettingError(
            f"no checked recording has the label {label!r}; choose from: {first_few(training.labels)}"
        )
    method = earlier.method
    if (search := searches(project).get(label)) and search.method.finds_like(method):
        return learn_against_season(project, search, progress, analysis)
    training = with_background(project, training, method, progress)
    training_set = with_copies(project, training, method, progress).training_set(method.layout)
    training_set, removed = training_set.thinned(method.bag_operator(), progress)
    carried_over = parts_to_carry_over(earlier, method, label)
    training_set = training_set.of_label(label)
    classifier = refit_label(carried_over, method.learner(), training_set, method.seed, progress)
    model = draft_model(method, classifier, earlier, carried_over, training)
    altered = {other: alteration for other, alteration in earlier.altered.items() if other != label}
    model = replace(
        model,
        altered=altered | dict(model.altered),
        clip_s=earlier.clip_s,
        without_negatives=earlier.without_negatives,
    ).revised(examples={**model.examples, **earlier.examples})
    # The other labels may still be out of date, so the model keeps the digest of the data that they saw.
    digest = training.digest if training.labels == (label,) else current_record(project).data_digest
    draft = remeasured(analysis, model, labels=(), concepts=(), progress=progress)
    save_removed(project, method, digest, training, removed)
    analysis = finalised(
        project, draft, earlier=analysis, carried_over=carried_over, progress=progress, only_label=label
    )
    warn_of_unreliable_rules(analysis, training_set, progress)
    return save_learnt(project, analysis, digest, progress, only_label=label)


def is_outdated(project: ProjectFolder, dataset: Dataset) -> bool:
    """Tell whether the labels, annotations or audio have changed since the current model was learnt."""
    record = project.current_model()
    return record is not None and record.data_digest != dataset.digest


def learnable_recordings(project: ProjectFolder, dataset: Dataset) -> Dataset:
    """Return a dataset's checked recordings, or raise `InputError` if they have no label or instance."""
    training = dataset.checked()
    if not training.labels:
        raise InputError(project.folder, _NO_LABELS)
    if not any(len(bags.boxes) for bags in training.bags):
        raise nothing_found(project, "labelled ")
    return training


def nothing_found(project: ProjectFolder, which: str = "") -> InputError:
    """Return the error for recordings in which no instance was found, with the setting to try."""
    source = project.source()
    advice = f"; {source.how_to_find_more}" if source.how_to_find_more else ""
    return InputError(
        project.folder, f"no {source.medium.part} was found in the {which}{source.medium.unit}s{advice}"
    )
