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
from ...core.recording import ABSENT, PRESENT
from ...core.training_set import TrainingSet
from ...evaluation.scores import ENOUGH_EXAMPLES
from ...model import EDITED, IMPORTED, Model, with_threshold
from ...project.models import add_model, current_record, model_if_any
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .analysis import Analysis, analyse, analyse_current, apply_model, remeasured
from .carry_over import inherit, what_stays
from .find_instances import load_dataset, prune_cache, suited_method
from .operator_removals import keep_removed

_ENOUGH_NEGATIVE_CLIPS = 30
_NO_LABELS = "no readable recording has a label yet; import a table of species lists, or cluster its sounds"


def learn(project: ProjectFolder, method: Method, progress: Progress) -> Analysis:
    """Fit once on every checked recording. The model is saved last, so stopping early changes nothing."""
    if not any(recording.labels for recording in project.studied_recordings()):
        raise InputError(project.folder, _NO_LABELS)
    method, earlier = suited_method(project, method), None
    try:
        earlier = model_if_any(project)
    except InputError as error:
        progress.warn(f"nothing is carried over from the earlier rules: {error}")
    kept = what_stays(earlier, method)
    revision = project.revision()
    dataset = load_dataset(project, method, progress)
    if earlier and earlier.method.features == method.features and dataset.width != earlier.bank.features:
        progress.warn("nothing is carried over from the earlier rules, since the features have changed")
        earlier, kept = None, CarriedOver()
    training = learnable_recordings(project, dataset)
    examples, removed = training.training_set(method.layout).thinned(method.bag_operator(), progress)
    classifier = fit_rule_model(method.detector(), method.learner(), examples, method.seed, progress, kept)
    warn_of_poor_labels(training, progress)
    _warn_of_ultrasound(training, method, progress)
    model = replace(_drafted(method, classifier, earlier, kept, examples), clip_s=training.clip_s())
    draft = apply_model(project, model, dataset, revision, progress)
    digest = training.digest
    keep_removed(project, method, digest, training, removed)
    analysis = _finish(project, draft, earlier, kept, examples, digest, None, progress)
    prune_cache(project, method)
    return analysis


def relearn_label(project: ProjectFolder, analysis: Analysis, label: str, progress: Progress) -> Analysis:
    """Learn one label again from what is known now. Other labels keep their rules."""
    analysis = analyse_current(project, progress, analysis)
    if any(r.details.scanned and r.labels is not None for r in project.studied_recordings()):
        analysis = analyse(project, analysis.model, progress)  # New verdicts bring new clips with them.
    earlier, training = analysis.model, learnable_recordings(project, analysis.dataset)
    if label not in training.labels:
        raise SettingError(
            f"no checked recording has the label {label!r}; choose from: {first_few(training.labels)}"
        )
    method = earlier.method
    examples, removed = training.training_set(method.layout).thinned(method.bag_operator(), progress)
    kept, examples = what_stays(earlier, method, label), examples.of_label(label)
    classifier = refit_label(kept, method.learner(), examples, method.seed, progress)
    model = _drafted(method, classifier, earlier, kept, examples)
    altered = {other: why for other, why in earlier.altered.items() if other != label}
    model = replace(model, altered=altered | dict(model.altered), clip_s=earlier.clip_s).revised(
        examples={**model.examples, **earlier.examples}
    )
    # The other labels may still be out of date, so the model keeps the digest of the data that they saw.
    digest = training.digest if training.labels == (label,) else current_record(project).data_digest
    draft = remeasured(analysis, model, (), (), progress)
    keep_removed(project, method, digest, training, removed)
    return _finish(project, draft, analysis, kept, examples, digest, label, progress)


def is_outdated(project: ProjectFolder, dataset: Dataset) -> bool:
    """Whether the labels, the annotations or the audio have changed since the current model was learnt."""
    record = project.current_model()
    return record is not None and record.data_digest != dataset.digest


def _drafted(
    method: Method, classifier: RuleModel, earlier: Model | None, kept: CarriedOver, examples: TrainingSet
) -> Model:
    """A moved threshold carries over, unless under another detector it would mean something else."""
    thresholds = earlier.thresholds if earlier and earlier.method.concepts == method.concepts else {}
    concepts = (
        earlier.concepts[id_]
        if earlier and id_ in kept.made_for
        else Concept(id_, "", None if label is None else str(label))
        for id_, label in classifier.made_for.items()
    )
    rules = (
        with_threshold(rule, thresholds[str(rule.label)])
        if rule.label in thresholds and rule not in kept.rules
        else rule
        for rule in classifier.rules
    )
    labels = dict.fromkeys(map(str, classifier.labels), 0)
    before = earlier.altered if earlier else {}
    imported = {str(rule.label): IMPORTED for rule in kept.rules if before.get(str(rule.label)) == IMPORTED}
    return Model(method, classifier, {}, labels, len(examples.truth), imported).revised(
        concepts=concepts, rules=rules
    )


def _finish(
    project: ProjectFolder,
    draft: Analysis,
    earlier: Model | Analysis | None,
    kept: CarriedOver,
    examples: TrainingSet,
    data_digest: str,
    only: str | None,
    progress: Progress,
) -> Analysis:
    model = inherit(project, draft, earlier, kept, progress) if earlier and kept.taken else draft.model
    learnt = [only] if only else model.labels
    edited = {
        str(rule.label): EDITED
        for rule in model.rules
        if rule.edited or any(model.concepts[concept].edited for concept in rule.concepts)
    }
    model = replace(model, altered=edited | dict(model.altered)).revised(
        bank=model.bank.only(model.concepts).tidied()
    )
    new = [id_ for id_ in model.concepts if id_ not in kept.made_for]
    analysis = remeasured(draft, model, learnt, new, progress)
    _warn_of_weak_labels(analysis, examples, progress)
    progress.check()
    before = project.current_model()
    summary = f"Learnt {only} again" if only else f"Learnt {analysis.model.summary()}"
    model = add_model(project, analysis.model, summary, data_digest, only)
    # Held-out scores depend on the method and the data alone, so they may still hold.
    if before and before.data_digest == data_digest:
        with suppress(OSError):
            copyfile(before.scores_path, current_record(project).scores_path)
    return analysis.with_model(model)


def _warn_of_weak_labels(analysis: Analysis, examples: TrainingSet, progress: Progress) -> None:
    model, audible = analysis.model, analysis.store.source.audible
    columns = dict(zip(map(str, examples.labels), examples.states.T, strict=True))
    if everywhere := [label for label, column in columns.items() if ABSENT not in column]:
        progress.warn(
            f"no checked recording lacks {first_few(everywhere)}, so its rules may fire on any sound"
        )
    if audible and (
        exposed := [
            label
            for label, column in columns.items()
            if 0 < (column == ABSENT).sum() < _ENOUGH_NEGATIVE_CLIPS
        ]
    ):
        progress.warn(
            f"few clips lack {first_few(exposed)}, so other birds may fire the rules; add other recordings"
        )
    if unexplained := [label for label in columns if not model.rules.for_label(label)]:
        advice = "; more recordings, or a lower threshold_db, may help" if audible else ""
        progress.warn(f"no rule was found for {first_few(unexplained)}{advice}")


def warn_of_poor_labels(training: Dataset, progress: Progress) -> None:
    if weak := [r.details.listed_by for r in training.recordings if r.details.listed_by]:
        progress.warn(
            f"the labels of {counted(len(weak), 'recording')} are unverified, from "
            f"{first_few(sorted(set(weak)))}: rules and scores can only show agreement with that"
        )
    counts = zip(training.labels, (training.truth() == PRESENT).sum(axis=0).tolist(), strict=True)
    if rare := [f"{label} ({count})" for label, count in counts if count < ENOUGH_EXAMPLES]:
        progress.warn(
            f"too few examples to trust the rules or the scores (under {ENOUGH_EXAMPLES}): {first_few(rare)}"
        )


def _warn_of_ultrasound(training: Dataset, method: Method, progress: Progress) -> None:
    """Nobody records at such a rate except to catch what lies above the default band."""
    fast = sum(recording.info.sample_rate >= 192_000 for recording in training.recordings)
    if fast and (high_hz := method.extractor().high_hz) <= 24_000:
        count = counted(fast, "recording")
        progress.warn(f"{count} may hold ultrasound, but sounds above high_hz = {high_hz:g} were ignored")


def learnable_recordings(project: ProjectFolder, dataset: Dataset) -> Dataset:
    """The checked recordings, if there is anything in them to learn."""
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
