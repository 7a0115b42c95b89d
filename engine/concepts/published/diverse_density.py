"""Concepts as peaks of Diverse Density (van der Wal 2022, chapter 7)."""

from typing import ClassVar

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.concept import ANY_LABEL
from ...core.errors import DataError
from ...core.recording import PRESENT, UNCHECKED
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting, parsed
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..detector import Origins
from ..distances import best_cut
from ..scaling import fit_scaling
from .balls import BallConcepts
from .density_peaks import Peak, find_peaks

_STARTS = 3


class DiverseDensityConcepts(BallConcepts):
    """A concept is a place near many of a label's bags and few others, with its own weight for each feature.

    Its radius is the one that best parts those bags. The next is sought among the bags that it left out.

    Parameters
    ----------
    peaks
        The most that one label may have.
    """

    settings: ClassVar = (
        NumberSetting("peaks", "Peaks", "The most concepts for one label.", 1, 50, whole=True),
    )

    def __init__(self, peaks: int = 3) -> None:
        self.peaks = peaks

    def fit(self, training: TrainingSet, progress: Progress) -> Origins:
        most, labels = parsed(self)["peaks"], training.learnable_columns("Diverse Density")
        bags, truth = training.example_features(), training.example_states
        progress.stage("Climbing Diverse Density", len(labels))
        self.scaling_ = fit_scaling(bags, "standard")

        def cover(label: int) -> list[tuple[Peak, float]]:
            rows, found = np.flatnonzero(truth[:, label] != UNCHECKED), []
            while len(found) < most:
                own, positive = [bags[row] for row in rows], truth[rows, label] == PRESENT
                if not (peaks := find_peaks(own, positive, self.embed, _STARTS, training.seed, progress)):
                    break
                distances = peaks[0].distances(own, self.embed)
                found.append((peaks[0], radius := best_cut(distances, positive)))
                if not (covered := positive & (distances < radius)).any():
                    break
                rows = rows[~covered]
            progress.advance()
            return found

        with threadpool_limits(1, "blas"):
            found = [each for its in ordered_map(cover, labels) for each in its]
        if not found:
            raise DataError("every bag that has a label is empty, so Diverse Density has nowhere to start")
        self.centres_ = np.array([peak.centre for peak, _ in found])
        self.stretch_ = np.array([peak.stretch for peak, _ in found])
        self.radii_ = np.array([radius for _, radius in found])
        return Origins(np.full(len(found), ANY_LABEL))
