"""A queue of clips from long recordings, in each of which a person ticks the labels that they hear."""

from collections.abc import Iterator

import numpy as np

from ...concepts.published.kmeans import cluster_points, count_distinct
from ...core.annotation import Scope
from ...core.box import Box
from ...runtime.progress import Progress
from ..learning.analysis import Analysis
from .item import ReviewItem

CLIPS_A_ROUND = 30
_KINDS = 400
_MOST_SAMPLED = 10_000
_PLENTY = 4  # More sounds of one kind in a clip teach little more.
_ROWS_PER_SLICE = 20_000


def clip_queue(analysis: Analysis, progress: Progress) -> list[ReviewItem]:
    """Return a round of clips, each with the most kinds of sound that the clips before it lack.

    Clips that have been listed already count as coming before, so each round goes on from the last.
    """
    store = analysis.store
    items = dict(_candidates(analysis))
    sounds = np.flatnonzero(np.isin(store.clip_of_instance, list(items)))
    if not len(sounds):
        return []
    kinds = _kinds(analysis.findings.points(progress)[sounds], analysis.model.method.seed, progress)
    # A row for each kind that each clip has, with how many of its sounds are of that kind.
    pairs, counts = np.unique(store.clip_of_instance[sounds] * _KINDS + kinds, return_counts=True)
    clips, kinds, counts = pairs // _KINDS, pairs % _KINDS, np.minimum(counts, _PLENTY)
    recordings = analysis.dataset.recordings
    listed = [clip for clip, item in items.items() if item.answer(recordings[store.row_of_clip[clip]])]
    taken = np.isin(clips, listed)
    queue: list[ReviewItem] = []
    while len(queue) < CLIPS_A_ROUND and not taken.all():
        progress.check()
        heard = np.bincount(kinds[taken], counts[taken], _KINDS)[kinds]
        gains = np.log1p(counts / (heard + _PLENTY / 2)) * ~taken
        best = int(np.bincount(clips, gains).argmax())
        queue.append(items[best])
        taken |= clips == best
    return queue


def _candidates(analysis: Analysis) -> Iterator[tuple[int, ReviewItem]]:
    """Yield each clip of the long recordings that have only a list, by its index in the store."""
    dataset = analysis.dataset
    for row in np.flatnonzero(dataset.vague_lists().untimed.any(axis=1)).tolist():
        recording, edges_s = dataset.recordings[row], dataset.bags[row].edges_s.tolist()
        for clip in range(len(edges_s) - 1):
            item = ReviewItem(
                recording.id,
                "",
                Scope.CLIP,
                box=Box(edges_s[clip], edges_s[clip + 1], 0, 0),
                instance=None,
                score=np.nan,
                reason="What you leave unticked is absent from this clip",
                choices=recording.labels or (),
            )
            yield int(analysis.store.first_clip[row]) + clip, item


def _kinds(points: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Cluster the sounds, and return the cluster of each."""
    sample = points[np.random.default_rng(seed).permutation(len(points))[:_MOST_SAMPLED]]
    _, centres = cluster_points(sample, min(_KINDS, count_distinct(sample) // 8 + 1), seed, progress)
    kinds = []
    for first in range(0, len(points), _ROWS_PER_SLICE):
        progress.check()
        closeness = points[first : first + _ROWS_PER_SLICE] @ centres.T - np.square(centres).sum(axis=1) / 2
        kinds.append(closeness.argmax(axis=1))
    return np.concatenate(kinds)
