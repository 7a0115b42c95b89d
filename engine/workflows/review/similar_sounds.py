"""Finding the sounds that are most like a given one."""

from dataclasses import dataclass

import numpy as np

from ...concepts.detector import ConceptDetector
from ...core.annotation import Annotation, Scope
from ...core.box import Box
from ...core.errors import DataError
from ...core.recording import Recording
from ...findings.findings import Findings
from ...instances.faint_sounds import faint_features
from ...media.decoding.audio import read_span
from ...runtime.progress import Progress
from ...store.instance_store import RankedInstances

MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class SimilarSounds:
    """The result of a search for the sounds that are most like one sound."""

    origin: str
    """Where the sound is, in words."""
    point: np.ndarray
    """Where the sound lies in the detector's space."""
    sounds: RankedInstances
    """The similar sounds, from the nearest, which is the sound itself if it is among the instances."""
    distances: np.ndarray
    """The distance to each of the sounds, and to the next one beyond them."""
    detector: ConceptDetector
    """The detector in whose space the distances were measured."""

    def radius(self, count: int) -> float:
        """Return the distance within which the first ``count`` sounds lie, and no others."""
        if not 1 <= count <= len(self.sounds):
            raise DataError(f"choose from 1 to {len(self.sounds)} sounds")
        return float(self.distances[count - 1 : count + 1].mean())

    def holds_for(self, findings: Findings) -> bool:
        """Tell whether the instances and their space are still those in which it was measured."""
        return self.sounds.store is findings.store and self.detector is _detector(findings)


def find_similar(findings: Findings, recording: Recording, box: Box, progress: Progress) -> SimilarSounds:
    """Find the sounds that are most like the one in a box. If it holds several, the best fitting counts."""
    progress.stage("Comparing sounds")
    store, path = findings.store, recording.path
    bags = store.bags_at(store.row(recording.id))
    box = box.with_band(recording.info.sample_rate / 2)
    within = Annotation("", **vars(box), scope=Scope.BOX).instances(bags.boxes)
    if len(within):
        features = bags.features[within[:1]]
    else:
        clip = bags.clip_at(box.middle_s)
        start_s, end_s = bags.edges_s[clip : clip + 2].tolist()
        samples, rate = read_span(store.source.library.track(path), start_s, end_s)
        features = faint_features(findings.model.method.extractor(), samples, rate, start_s, box)
    if not len(features) or not len(store):
        raise DataError(f"{path}: no sound stands out from the background in the box at {box.start_s:.2f} s")

    detector = _detector(findings)
    (point,) = detector.embed(features).astype(np.float32)
    distances = np.linalg.norm(findings.points(progress) - point, axis=1)
    nearest = np.argsort(distances, kind="stable")[: MOST_LISTED + 1]
    sounds = store.in_order(nearest[:MOST_LISTED], 1 / (1 + np.square(distances)))
    limits = np.append(distances[nearest], 1.1 * distances.max())[: len(sounds) + 1]
    return SimilarSounds(
        origin=f"{path} at {box.start_s:.2f} s",
        point=point,
        sounds=sounds,
        distances=limits,
        detector=detector,
    )


def _detector(findings: Findings) -> ConceptDetector:
    """Return the detector in whose space the model measures distances."""
    return findings.model.bank.detectors[findings.model.space]
