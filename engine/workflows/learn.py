"""Learning a project's rules, and getting them back."""

from pathlib import Path

from ..catalogue import Method
from ..classifier.findings import find_all
from ..classifier.rule_model import fit_rule_model
from ..core.concept import Concept
from ..core.dataset import Dataset
from ..core.errors import InputError
from ..core.phrases import counted, some
from ..core.progress import Progress
from ..core.recording import ABSENT, PRESENT
from ..formats.model_file import load_model, save_model
from ..model import Model
from ..project.store import DATABASE, Project
from .analysis import Analysis
from .extract import load_dataset

_NO_LABELS = "no readable recording has a label yet; import a table of species lists"


def learn(project: Project, method: Method, progress: Progress) -> Analysis:
    """Fit once on every checked recording. The model is saved last, so stopping early changes nothing."""
    if not any(recording.labels for recording in project.recordings()):
        raise InputError(project.folder, _NO_LABELS)
    dataset = load_dataset(project, method, progress)
    training = training_set(project, dataset)
    labels, truth = training.labels, training.truth()
    classifier = fit_rule_model(
        method.detector(), method.learner(), *training.clips(), truth, labels, method.seed, progress
    )
    progress.stage("Matching concepts")
    findings = find_all(classifier, dataset, progress)
    concepts = {id_: Concept(id_, members.description()) for id_, members in findings.members.items()}
    examples = dict(zip(labels, (truth == PRESENT).sum(axis=0).tolist(), strict=True))
    model = Model(method, classifier, concepts, examples, len(truth))
    if everywhere := [label for label, column in zip(labels, truth.T, strict=True) if ABSENT not in column]:
        progress.warn(f"no checked recording lacks {some(everywhere)}, so its rules will fire on any sound")
    if unexplained := [label for label in labels if not model.rules.for_label(label)]:
        progress.warn(f"no rule was found for {some(unexplained)}; a lower threshold_db may find its sounds")
    _warn_of_ultrasound(training, method, progress)
    progress.check()
    with project.adding_model(training.digest()) as record:
        save_model(model, record.path)
    return Analysis(model, dataset, findings, project.audio_folder())


def _warn_of_ultrasound(training: Dataset, method: Method, progress: Progress) -> None:
    """Nobody records at such a rate except to catch what lies above the default band."""
    high_hz = method.settings.get("high_hz")
    fast = sum(recording.info.sample_rate >= 192_000 for recording in training.recordings)
    if fast and high_hz and high_hz <= 20_000:
        count = counted(fast, "recording")
        progress.warn(f"{count} may hold ultrasound, but sounds above high_hz = {high_hz:g} were ignored")


def training_set(project: Project, dataset: Dataset) -> Dataset:
    """The checked recordings, if there is anything in them to learn."""
    training = dataset.checked()
    if not training.labels:
        raise InputError(project.folder, _NO_LABELS)
    if not any(len(bags.boxes) for bags in training.bags):
        raise InputError(project.folder, "no sound was found in the labelled recordings; lower threshold_db")
    return training


def current_model(project: Project) -> Model:
    record = project.current_model()
    if record is None:
        raise InputError(project.folder, "has no rules yet; learn them first")
    return load_model(record.path)


def open_model(path: Path) -> Model:
    """The model in a model file, or a project's current one."""
    return current_model(Project.open(path)) if path.is_dir() or path.name == DATABASE else load_model(path)


def is_outdated(project: Project, analysis: Analysis) -> bool:
    """Whether the labels or the audio have changed since the current model was learnt."""
    record = project.current_model()
    return record is not None and record.data_digest != analysis.dataset.checked().digest()
