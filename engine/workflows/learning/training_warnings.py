"""Warning a user who has just learnt rules of what in the training data may have spoilt them."""

from ...catalogue import Method
from ...core.dataset import Dataset
from ...core.recording import ABSENT, PRESENT
from ...core.training_set import TrainingSet
from ...evaluation.scores import ENOUGH_EXAMPLES
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .analysis import Analysis

_ENOUGH_NEGATIVE_CLIPS = 30


def warn_of_unreliable_rules(analysis: Analysis, training_set: TrainingSet, progress: Progress) -> None:
    """Warn of labels that had few or no negative examples, and of those for which no rule was found."""
    audible = analysis.store.source.audible
    negatives = {
        str(label): int((states == ABSENT).sum()) + len(training_set.background)
        for label, states in zip(training_set.labels, training_set.states.T, strict=True)
    }
    if everywhere := [label for label, count in negatives.items() if count == 0]:
        advice = "; add other recordings, or background audio" if audible else ""
        progress.warn(
            f"no checked recording lacks {first_few(everywhere)}, so its rules may fire on any sound{advice}"
        )
    seldom_absent = [label for label, count in negatives.items() if 0 < count < _ENOUGH_NEGATIVE_CLIPS]
    if audible and seldom_absent:
        progress.warn(
            f"few clips lack {first_few(seldom_absent)}, so other birds may fire the rules; "
            "add other recordings, or background audio"
        )
    if without_rules := [label for label in negatives if not analysis.model.rules.for_label(label)]:
        advice = "; more recordings, or a lower threshold_db, may help" if audible else ""
        progress.warn(f"no rule was found for {first_few(without_rules)}{advice}")


def warn_of_ultrasound(training: Dataset, method: Method, progress: Progress) -> None:
    """Warn if recordings at 192 kHz or more were searched only for audible sounds.

    Nobody records at such a rate except to catch what lies above the default band.
    """
    fast = sum(recording.info.sample_rate >= 192_000 for recording in training.recordings)
    if fast and (high_hz := method.extractor().high_hz) <= 24_000:
        count = counted(fast, "recording")
        progress.warn(f"{count} may hold ultrasound, but sounds above high_hz = {high_hz:g} were ignored")


def warn_of_poor_labels(training: Dataset, progress: Progress) -> None:
    """Warn of labels that are a detector's unverified ones, that have too few examples, or vague lists."""
    if vague := training.vague_lists().unsettled:
        progress.warn(
            f"the lists of the long recordings do not show which sound is {first_few(vague)}. In the app, "
            "choose Review > List a few clips, tick what you hear and learn again, or import annotations"
        )
    if detectors := [r.details.listed_by for r in training.recordings if r.details.listed_by]:
        progress.warn(
            f"the labels of {counted(len(detectors), 'recording')} are unverified, from "
            f"{first_few(sorted(set(detectors)))}: rules and scores can only show agreement with that"
        )
    counts = zip(training.labels, (training.truth() == PRESENT).sum(axis=0).tolist(), strict=True)
    if rare := [f"{label} ({count})" for label, count in counts if count < ENOUGH_EXAMPLES]:
        progress.warn(
            f"too few examples to trust the rules or the scores (under {ENOUGH_EXAMPLES}): {first_few(rare)}"
        )
