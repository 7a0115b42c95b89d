"""Diverse Density (Maron and Lozano-Pérez 1998) and EM-DD (Zhang and Goldman 2001) as classifiers."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..concepts.distances import best_cut
from ..concepts.published.density_peaks import Peak, find_peaks
from ..concepts.scaling import Scaling, fit_scaling
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed
from ..runtime.progress import Progress
from .baseline import Bags, LabelByLabel, Scorer


@dataclass(frozen=True, eq=False)
class _Near:
    scaling: Scaling
    peak: Peak
    radius: float

    def __call__(self, bags: Bags) -> np.ndarray:
        return 1 / (1 + np.square(self.peak.distances(bags, self.scaling) / self.radius))


class DiverseDensity(LabelByLabel):
    """A bag is positive if it comes near the highest peak. The limit is the best on the training bags."""

    settings: ClassVar = (
        NumberSetting("climbs", "Climbs", "How many instances to climb from.", 1, 1000, whole=True),
    )
    _em: ClassVar = False

    def __init__(self, climbs: int = 5, random_state: int | np.random.RandomState | None = None) -> None:
        self.climbs = climbs
        self.random_state = random_state

    def _prepare(self, training: TrainingSet) -> None:
        self._climbs, self._scaling = parsed(self)["climbs"], fit_scaling(training.features, "standard")

    def _learn_label(self, bags: Bags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        peak = find_peaks(bags, positive, self._scaling, self._climbs, seed, progress, em=self._em)[0]
        return _Near(self._scaling, peak, best_cut(peak.distances(bags, self._scaling), positive))


class EMDD(DiverseDensity):
    """The same, climbing on one instance of each bag at a time."""

    _em: ClassVar = True
