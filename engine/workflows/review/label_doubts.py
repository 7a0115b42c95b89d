"""Finding labels that may be wrong, because rules that were learnt without the recording contradict them."""

import numpy as np

from ...core.annotation import Scope
from ...core.bags import Bags
from ...core.box import Box
from ...core.dataset import Dataset
from ...core.grading import fires
from ...core.recording import ABSENT, PRESENT, Recording
from ...evaluation.scores import HeldOut
from .item import ReviewItem


def doubtful_labels(dataset: Dataset, held_out: HeldOut) -> list[ReviewItem]:
    """Return a question for each label that held-out rules contradict, the most surprising first.

    Labels that a person has changed or judged since are left out.
    """
    rows = {recording.path: row for row, recording in enumerate(dataset.recordings)}
    labels = set(dataset.labels)  # One may have been renamed.
    found: list[tuple[float, ReviewItem]] = []
    for column, label in enumerate(held_out.labels):
        if label not in labels:
            continue
        truth, scores = held_out.truth[:, column], held_out.scores[:, column]
        for at, surprise in _surprises(truth, scores).items():
            if (row := rows.get(held_out.paths[at])) is None:
                continue
            recording = dataset.recordings[row]
            judged = any(annotation.label == label for annotation in recording.annotations)
            if recording.state(label) == truth[at] and not judged:
                instance = int(held_out.instances[at, column])
                item = _item(recording, dataset.bags[row], label, instance=instance, score=float(scores[at]))
                found.append((surprise, item))
    return [item for _, item in sorted(found, key=lambda pair: -pair[0])]


def _surprises(truth: np.ndarray, scores: np.ndarray) -> dict[int, float]:
    """Return, by row, how far each doubted score of one label lies from what is usual for its state.

    An unlisted label is doubted if it fires and scores as well as a quarter of the recordings that list it. A
    listed one is doubted if it scores no more than nine in ten of those that do not, although at least half
    of its recordings are found.
    """
    listed, unlisted = scores[truth == PRESENT], scores[truth == ABSENT]
    if not len(listed) or not len(unlisted):
        return {}
    missing = (truth == ABSENT) & fires(scores) & (scores >= np.quantile(listed, 0.25))
    mistaken = (truth == PRESENT) & ~fires(scores) & (scores <= np.quantile(unlisted, 0.9))
    surprise = np.where(missing, scores - unlisted.mean(), listed.mean() - scores)
    doubted = missing | (mistaken & (fires(listed).mean() >= 0.5))
    return {at: float(surprise[at]) for at in np.flatnonzero(doubted).tolist()}


def _item(recording: Recording, bags: Bags, label: str, instance: int, score: float) -> ReviewItem:
    """Return the question to ask about one doubted label.

    One sound can show that a label is missing, but only the whole recording that it is mistaken.
    """
    nearest = instance if 0 <= instance < len(bags.boxes) else None
    listed = recording.state(label) == PRESENT
    reason = (
        "Listed, but held-out rules find nothing like it"
        if listed
        else "Not listed, but held-out rules find it"
    )
    if listed or nearest is None:
        scope, box = Scope.RECORDING, Box(0, bags.seconds, 0, 0)
    else:
        scope, box = Scope.SOUND, bags.box(nearest)
    return ReviewItem(recording.id, label, scope=scope, box=box, instance=nearest, score=score, reason=reason)
