"""Concepts as peaks of Diverse Density (van der Wal 2022, chapter 7)."""

from typing import ClassVar

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.errors import DataError
from ...core.recording import PRESENT, UNCHECKED
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting, parsed_settings
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..detector import NewConcepts
from ..distances import best_cut
from ..scaling import fit_scaling
from .balls import BallConcepts
from .density_peaks import Peak, find_peaks

_STARTS = 3


class DiverseDensityConcepts(BallConcepts):
    """A concept detector that climbs to peaks of Diverse Density.

    A concept is a place near many of a label's bags and few others, with its own weight for each feature.

    Its radius is the one that best parts those bags. The next is sought among the bags that it left out.

    Parameters
    ----------
    peaks
        The most that one label may have.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, DiverseDensityConcepts, make_toy
    >>> model = CRIClassifier(DiverseDensityConcepts(peaks=1), random_state=0).fit(*make_toy("trivial", 0))
    >>> model.concept_ids_
    ('C1',)
    """

    settings: ClassVar = (
        NumberSetting("peaks", "Peaks", "The most concepts for one label.", 1, 50, whole=True),
    )

    def __init__(self, peaks: int = 3) -> None:
        self.peaks = peaks

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        most = parsed_settings(self)["peaks"]
        labels = training.learnable_columns("Diverse Density")
        bags, truth = training.example_features(), training.example_states
        progress.stage("Climbing Diverse Density", len(labels))
        self.scaling_ = fit_scaling(bags, "standard")

        def cover(label: int) -> list[tuple[Peak, float]]:
            """Return a label's peaks, each with its radius."""
            rows = np.flatnonzero(truth[:, label] != UNCHECKED)
            found = []
            while len(found) < most:
                remaining = [bags[row] for row in rows]
                positive = truth[rows, label] == PRESENT
                peaks = find_peaks(
                    remaining, positive, self.embed, starts=_STARTS, seed=training.seed, progress=progress
                )
                if not peaks:
                    break
                distances = peaks[0].distances(remaining, self.embed)
                radius = best_cut(distances, positive)
                found.append((peaks[0], radius))
                covered = positive & (distances < radius)
                if not covered.any():
                    break
                rows = rows[~covered]
            progress.advance()
            return found

        with threadpool_limits(1, "blas"):
            found = [each for label_peaks in ordered_map(cover, labels) for each in label_peaks]
        if not found:
            raise DataError("every bag that has a label is empty, so Diverse Density has nowhere to start")
        self.centres_ = np.array([peak.centre for peak, _ in found])
        self.stretch_ = np.array([peak.stretch for peak, _ in found])
        self.radii_ = np.array([radius for _, radius in found])
        return NewConcepts.shared(len(found), training)
