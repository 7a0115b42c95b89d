"""What is known of one label, bag by bag and sound by sound."""

from dataclasses import dataclass

import numpy as np

from ...core.concept import ANY_LABEL
from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from .learning_bags import Role
from .training_points import TrainingPoints

_ALIKE = 0.5  # Two sounds of one clip that are this similar are taken for one bird repeating itself.


@dataclass(frozen=True, eq=False)
class LabelExamples:
    """One label's positive and negative bags, and the verdicts on its sounds.

    Bags and sounds are numbered as in `TrainingPoints`.
    """

    states: np.ndarray
    """The label's state in each bag."""
    confirmed: np.ndarray
    """A person has said that these are the label."""
    rejected: np.ndarray
    """A person has said that these are not."""
    trusted: np.ndarray
    """The confirmed sounds, and those like them in the same clips."""
    barred: np.ndarray
    """Sounds in the label's clips that cannot be its evidence: rejected, like those, or another label's."""

    @classmethod
    def of(
        cls, training: TrainingSet, label: int, training_points: TrainingPoints, states: np.ndarray
    ) -> "LabelExamples":
        """Collect what is known of the label in one column, and spread each verdict within its clip.

        ``states`` has the label's state in each of the `LearningBags`.
        """
        states = states[training_points.bags]
        point, column, yes = training.verdicts.T
        confirmed = np.unique(point[(column == label) & (yes == 1)])
        rejected = np.setdiff1d(point[(column == label) & (yes == 0)], confirmed)
        claimed = np.setdiff1d(point[(yes == 1) | (column == ANY_LABEL)], confirmed)
        barred = np.union1d(rejected, claimed)
        barred = barred[states[training_points.bag[barred]] == PRESENT]
        judged = np.union1d(confirmed, np.intersect1d(rejected, barred))
        like_confirmed: list[int] = []
        like_rejected: list[int] = []
        for bag in np.unique(training_points.bag[judged]).tolist():
            rows = training_points.starts[bag] + np.arange(int(training_points.sizes[bag]))
            to_confirmed = _best_similarity(training_points, rows, confirmed)
            to_rejected = _best_similarity(training_points, rows, rejected)
            like_confirmed += rows[to_confirmed > to_rejected].tolist()
            like_rejected += rows[to_rejected > to_confirmed].tolist()
        barred = np.setdiff1d(np.union1d(barred, np.array(like_rejected, np.intp)), confirmed)
        trusted = np.setdiff1d(np.union1d(confirmed, np.array(like_confirmed, np.intp)), barred)
        trusted, barred = map(training_points.source.with_twins, (trusted, barred))
        return cls(states=states, confirmed=confirmed, rejected=rejected, trusted=trusted, barred=barred)

    def has_usable_sound(self, training_points: TrainingPoints) -> bool:
        """Return whether some recorded sound in a positive bag is not barred."""
        positive = (self.states == PRESENT) & (training_points.roles == Role.RECORDED)
        return bool(training_points.sizes[positive].sum() > (self.barred < training_points.recorded).sum())


def _best_similarity(training_points: TrainingPoints, rows: np.ndarray, judged: np.ndarray) -> np.ndarray:
    """Return each of ``rows``' best similarity to a ``judged`` sound among them, and at least `_ALIKE`."""
    queries = training_points.space.as_queries(training_points.points[np.intersect1d(judged, rows)])
    return (queries @ training_points.keys[rows].T).max(axis=0, initial=_ALIKE)
