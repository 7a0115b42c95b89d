"""Diverse Density (Maron and Lozano-Pérez 1998) and EM-DD (Zhang and Goldman 2001) as classifiers."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..concepts.distances import best_cut
from ..concepts.published.density_peaks import Peak, find_peaks
from ..concepts.scaling import Scaling, fit_scaling
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed_settings
from ..runtime.progress import Progress
from .baseline import FeatureBags, LabelByLabel, Scorer


@dataclass(frozen=True, eq=False)
class _PeakScorer:
    """Scores a bag by its distance from a peak: 1 on it, and one half at the radius."""

    scaling: Scaling
    peak: Peak
    radius: float

    def __call__(self, bags: FeatureBags) -> np.ndarray:
        return 1 / (1 + np.square(self.peak.distances(bags, self.scaling) / self.radius))


class DiverseDensity(LabelByLabel):
    """A baseline that calls a bag positive if it comes near the highest peak of Diverse Density.

    How near is whatever best parts the training bags.

    Parameters
    ----------
    climbs
        How many instances to climb from.
    random_state
        The same seed and data give the same peak.

    Examples
    --------
    >>> from earmark.engine import DiverseDensity, make_toy
    >>> DiverseDensity(random_state=0).fit(*make_toy("trivial", 0)).predict([[[1, 0]], [[-1, 0]]]).tolist()
    [1, 0]
    """

    settings: ClassVar = (
        NumberSetting("climbs", "Climbs", "How many instances to climb from.", 1, 1000, whole=True),
    )
    _em: ClassVar = False

    def __init__(self, climbs: int = 5, random_state: int | np.random.RandomState | None = None) -> None:
        self.climbs = climbs
        self.random_state = random_state

    def _prepare(self, training: TrainingSet) -> None:
        self._climbs = parsed_settings(self)["climbs"]
        self._scaling = fit_scaling(training.features, "standard")

    def _learn_label(self, bags: FeatureBags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        peak, *_ = find_peaks(
            bags, positive, self._scaling, starts=self._climbs, seed=seed, progress=progress, em=self._em
        )
        return _PeakScorer(self._scaling, peak, best_cut(peak.distances(bags, self._scaling), positive))


class EMDD(DiverseDensity):
    """A baseline like `DiverseDensity`, which climbs on one instance of each bag at a time (EM-DD).

    Parameters
    ----------
    climbs
        How many instances to climb from.
    random_state
        The same seed and data give the same peak.

    Examples
    --------
    >>> from earmark.engine import EMDD, make_toy
    >>> EMDD(random_state=0).fit(*make_toy("trivial", 0)).predict([[[1, 0]], [[-1, 0]]]).tolist()
    [1, 0]
    """

    _em: ClassVar = True
