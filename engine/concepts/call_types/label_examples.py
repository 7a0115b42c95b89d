"""What is known of one label, bag by bag and sound by sound."""

from dataclasses import dataclass

import numpy as np

from ...core.concept import ANY_LABEL
from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from .training_points import TrainingPoints

_ALIKE = 0.5  # Two sounds of one clip that are this similar are taken for one bird repeating itself.


@dataclass(frozen=True, eq=False)
class LabelExamples:
    """Sounds are numbered as the pool's points."""

    states: np.ndarray
    """Of each bag in the pool."""
    confirmed: np.ndarray
    """A person has said that these are the label."""
    rejected: np.ndarray
    """A person has said that these are not."""
    trusted: np.ndarray
    """The confirmed sounds, and their likes in the same clips."""
    barred: np.ndarray
    """Sounds in the label's clips that cannot be its evidence: rejected, like those, or another label's."""

    @classmethod
    def of(cls, training: TrainingSet, label: int, pool: TrainingPoints) -> "LabelExamples":
        states, (point, column, yes) = training.states[pool.bags, label], training.verdicts.T
        confirmed = np.unique(point[(column == label) & (yes == 1)])
        rejected = np.setdiff1d(point[(column == label) & (yes == 0)], confirmed)
        claimed = np.setdiff1d(point[(yes == 1) | (column == ANY_LABEL)], confirmed)
        barred = np.union1d(rejected, claimed)
        barred = barred[states[pool.bag[barred]] == PRESENT]
        likes: tuple[list[int], list[int]] = ([], [])
        for bag in np.unique(pool.bag[np.union1d(confirmed, np.intersect1d(rejected, barred))]).tolist():
            rows = pool.starts[bag] + np.arange(int(pool.sizes[bag]))
            to_yes, to_no = (
                (pool.space.as_queries(pool.points[np.intersect1d(said, rows)]) @ pool.keys[rows].T).max(
                    axis=0, initial=_ALIKE
                )
                for said in (confirmed, rejected)
            )
            likes[0].extend(rows[to_yes > to_no].tolist())
            likes[1].extend(rows[to_no > to_yes].tolist())
        barred = np.setdiff1d(np.union1d(barred, np.array(likes[1], np.intp)), confirmed)
        trusted = np.setdiff1d(np.union1d(confirmed, np.array(likes[0], np.intp)), barred)
        return cls(states, confirmed, rejected, trusted, barred)
