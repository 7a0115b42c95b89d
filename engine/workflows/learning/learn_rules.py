"""Learning a project's rules, or one label's."""

from contextlib import suppress
from dataclasses import replace
from shutil import copyfile

from ...catalogue import Method
from ...classifier.carried_over import CarriedOver
from ...classifier.fitting import fit_rule_model, refit_label
from ...classifier.rule_model import RuleModel
from ...core.concept import Concept
from ...core.dataset import Dataset
from ...core.errors import InputError, SettingError
from ...model import EDITED, IMPORTED, Model, with_threshold
from ...project.models import add_model, current_record, model_if_any
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .analysis import Analysis, analyse, analyse_current, apply_model, remeasured
from .background_audio import check_background, with_background
from .carry_over import carry_over_names, parts_to_carry_over
from .distant_copies import with_copies
from .find_instances import load_dataset, prune_cache, suited_method
from .operator_removals import save_removed
from .training_warnings import warn_of_poor_labels, warn_of_ultrasound, warn_of_unreliable_rules

_NO_LABELS = "no readable recording has a label yet; import a table of species lists, or cluster its sounds"


def learn(project: ProjectFolder, method: Method, progress: Progress) -> Analysis:
    """Learn concepts and rules from every checked recording, and make them the current model.

    The model is saved last, so stopping early changes nothing.
    """
    if not any(recording.labels for recording in project.studied_recordings()):
        raise InputError(project.folder, _NO_LABELS)
    method = suited_method(project, method)
    check_background(method)
    earlier = None
    try:
        earlier = model_if_any(project)
    except InputError as error:
        progress.warn(f"nothing is carried over from the earlier rules: {error}")
    carried_over = parts_to_carry_over(earlier, method)
    revision = project.revision()
    dataset = load_dataset(project, method, progress, to_learn=True)
    if earlier and earlier.method.features == method.features and dataset.width != earlier.bank.features:
        progress.warn("nothing is carried over from the earlier rules, since the features have changed")
        earlier, carried_over = None, CarriedOver()
    training = with_background(project, learnable_recordings(project, dataset), method, progress)
    training_set = with_copies(project, training, method, progress).training_set(method.layout)
    training_set, removed = training_set.thinned(method.bag_operator(), progress)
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
    model = _draft_model(method, classifier, earlier, carried_over, training)
    model = replace(model, clip_s=training.clip_s())
    draft = apply_model(project, model, dataset, revision, progress)
    digest = training.digest
    save_removed(project, method, digest, training, removed)
    analysis = _finalised(project, draft, earlier=earlier, carried_over=carried_over, progress=progress)
    warn_of_unreliable_rules(analysis, training_set, progress)
    analysis = _save(project, analysis, digest, progress)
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
    training = with_background(project, training, method, progress)
    training_set = with_copies(project, training, method, progress).training_set(method.layout)
    training_set, removed = training_set.thinned(method.bag_operator(), progress)
    carried_over = parts_to_carry_over(earlier, method, label)
    training_set = training_set.of_label(label)
    classifier = refit_label(carried_over, method.learner(), training_set, method.seed, progress)
    model = _draft_model(method, classifier, earlier, carried_over, training)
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
    analysis = _finalised(
        project, draft, earlier=analysis, carried_over=carried_over, progress=progress, only_label=label
    )
    warn_of_unreliable_rules(analysis, training_set, progress)
    return _save(project, analysis, digest, progress, only_label=label)


def is_outdated(project: ProjectFolder, dataset: Dataset) -> bool:
    """Tell whether the labels, annotations or audio have changed since the current model was learnt."""
    record = project.current_model()
    return record is not None and record.data_digest != dataset.digest


def _draft_model(
    method: Method,
    classifier: RuleModel,
    earlier: Model | None,
    carried_over: CarriedOver,
    training: Dataset,
) -> Model:
    """Return a fitted classifier as a model, with its new concepts not yet described.

    A moved threshold carries over, unless under another detector it would mean something else.
    """
    thresholds = earlier.thresholds if earlier and earlier.method.concepts == method.concepts else {}
    concepts = (
        earlier.concepts[id_]
        if earlier and id_ in carried_over.made_for
        else Concept(id_, label=None if label is None else str(label))
        for id_, label in classifier.made_for.items()
    )
    rules = (
        with_threshold(rule, thresholds[str(rule.label)])
        if rule.label in thresholds and rule not in carried_over.rules
        else rule
        for rule in classifier.rules
    )
    labels = dict.fromkeys(map(str, classifier.labels), 0)
    alterations = earlier.altered if earlier else {}
    imported = {
        str(rule.label): IMPORTED
        for rule in carried_over.rules
        if alterations.get(str(rule.label)) == IMPORTED
    }
    model = Model(
        method, classifier, concepts={}, examples=labels, recordings=len(training.bags), altered=imported
    )
    return model.revised(concepts=concepts, rules=rules)


def _finalised(
    project: ProjectFolder,
    draft: Analysis,
    *,
    earlier: Model | Analysis | None,
    carried_over: CarriedOver,
    progress: Progress,
    only_label: str | None = None,
) -> Analysis:
    """Return a draft with the earlier model's ids and names, its rules counted and its concepts described."""
    model = draft.model
    if earlier and carried_over.taken:
        model = carry_over_names(project, draft, earlier, carried_over, progress)
    learnt_labels = [only_label] if only_label else model.labels
    edited = {
        str(rule.label): EDITED
        for rule in model.rules
        if rule.edited or any(model.concepts[concept].edited for concept in rule.concepts)
    }
    model = replace(model, altered=edited | dict(model.altered)).revised(
        bank=model.bank.only(model.concepts).tidied()
    )
    new_concepts = [id_ for id_ in model.concepts if id_ not in carried_over.made_for]
    return remeasured(draft, model, labels=learnt_labels, concepts=new_concepts, progress=progress)


def _save(
    project: ProjectFolder,
    analysis: Analysis,
    data_digest: str,
    progress: Progress,
    *,
    only_label: str | None = None,
) -> Analysis:
    """Save an analysis's model as the project's current one, unless the user has stopped the work."""
    progress.check()
    before = project.current_model()
    summary = f"Learnt {only_label} again" if only_label else f"Learnt {analysis.model.summary()}"
    model = add_model(project, analysis.model, summary, data_digest, label=only_label)
    # Held-out scores depend on the method and the data alone, so they may still hold.
    if before and before.data_digest == data_digest:
        with suppress(OSError):
            copyfile(before.scores_path, current_record(project).scores_path)
    return analysis.with_model(model)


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
