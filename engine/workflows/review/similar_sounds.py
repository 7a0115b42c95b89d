"""Finding the sounds that are most like one."""

from dataclasses import dataclass

import numpy as np

from ...classifier.instance_store import RankedInstances
from ...concepts.detector import ConceptDetector
from ...core.annotation import Annotation, Scope
from ...core.box import Box
from ...core.errors import DataError
from ...instances.faint_sounds import faint_features
from ...media.decoding.audio import read_span
from ...runtime.progress import Progress
from ..learning.analysis import Analysis

MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class SimilarSounds:
    origin: str
    """Where the sound is, in words."""
    point: np.ndarray
    sounds: RankedInstances
    """The nearest first, which is the sound itself if it is among the instances."""
    distances: np.ndarray
    """Of those, and of one more."""
    basis: tuple[object, ConceptDetector]

    def radius(self, count: int) -> float:
        """The distance within which the first few sounds lie, and no others."""
        if not 1 <= count <= len(self.sounds):
            raise DataError(f"choose from 1 to {len(self.sounds)} sounds")
        return float(self.distances[count - 1 : count + 1].mean())

    def holds_for(self, analysis: Analysis) -> bool:
        """Whether the instances and their space are still those in which it was measured."""
        return all(then is now for then, now in zip(self.basis, _basis(analysis), strict=True))


def find_similar(analysis: Analysis, recording_id: int, box: Box, progress: Progress) -> SimilarSounds:
    """A box that holds several sounds stands for the one that fills it best."""
    progress.stage("Comparing sounds")
    inventory, row = analysis.findings.inventory, analysis.row(recording_id)
    bags, path = analysis.dataset.bags[row], analysis.dataset.recordings[row].path
    basis, box = _basis(analysis), box.with_band(analysis.dataset.recordings[row].info.sample_rate / 2)
    within = Annotation("", **vars(box), scope=Scope.BOX).instances(bags.boxes)
    if len(within):
        features = bags.features[within[:1]]
    else:
        clip = bags.clip_at(box.middle_s)
        start_s, end_s = bags.edges_s[clip : clip + 2].tolist()
        samples, rate = read_span(analysis.library.track(path), start_s, end_s)
        features = faint_features(analysis.model.method.extractor(), samples, rate, start_s, box)
    if not len(features) or not len(inventory):
        raise DataError(f"{path}: no sound stands out from the background in the box at {box.start_s:.2f} s")
    (point,) = basis[1].embed(features).astype(np.float32)
    distances = np.linalg.norm(analysis.points(progress) - point, axis=1)
    nearest = np.argsort(distances, kind="stable")[: MOST_LISTED + 1]
    sounds = inventory.members(nearest[:MOST_LISTED], 1 / (1 + np.square(distances)))
    limits = np.append(distances[nearest], 1.1 * distances.max())[: len(sounds) + 1]
    return SimilarSounds(f"{path} at {box.start_s:.2f} s", point, sounds, limits, basis)


def _basis(analysis: Analysis) -> tuple[object, ConceptDetector]:
    return analysis.findings.inventory, analysis.model.bank.detectors[analysis.model.space]
