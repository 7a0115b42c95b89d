"""Judging held-out audio in the overlapping windows that a scan uses, and counting its alarms."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..catalogue import Method
from ..classifier.rule_model import RuleModel, match_batches
from ..core.background import Background
from ..core.bags import Bag, Bags
from ..core.dataset import Dataset
from ..core.recording import ABSENT
from ..rules.windows import windows_s
from ..runtime.progress import Progress
from .false_alarms import AlarmCounts


class _Passage(NamedTuple):
    """Unbroken audio: a whole recording, or one clip of the background."""

    features: np.ndarray
    spans_s: np.ndarray
    """(sounds, 2)."""
    songs: np.ndarray | None
    """(sounds,): a number that the notes of one song share."""
    edges_s: np.ndarray
    """Where each clip starts, then where the last one ends."""

    def bag(self, rows: np.ndarray) -> Bag:
        """Return some of its sounds as one bag."""
        songs = None if self.songs is None else self.songs[rows]
        return Bag(self.features[rows], self.spans_s[rows], songs=songs)


def scan_window_s(method: Method, training: Dataset) -> float:
    """Return the length of a scan's windows, which is about that of the clips that were learnt from."""
    return min(method.extractor().clip_s, max(training.clip_s() or np.inf, 1.0))


def count_labelled_alarms(
    counts: AlarmCounts,
    model: RuleModel,
    test: Dataset,
    truth: np.ndarray,
    window_s: float,
    progress: Progress,
) -> None:
    """Add each label's alarms in the recordings that lack it.

    A no to one clip is left out: that clip was heard because a rule fired, so it is no fair sample.
    """
    for bags, absent in zip(test.bags, truth == ABSENT, strict=True):
        if absent.any():
            passage = _Passage(bags.features, bags.boxes[:, :2], _song_numbers(bags), bags.edges_s)
            counts.add(_clip_reach(model, passage, window_s, progress), bags.seconds, absent)


def count_background_alarms(
    counts: AlarmCounts, model: RuleModel, background: Background, window_s: float, progress: Progress
) -> None:
    """Add each label's alarms in some background audio."""
    every_label = np.ones(len(model.labels), bool)
    for file in np.unique(background.files).tolist():
        part = background.select(background.files == file)
        passages = (
            _Passage(clip.features, np.asarray(clip.spans_s), clip.songs, edges_s)
            for clip, edges_s in zip(part.clips, part.spans_s, strict=True)
        )
        reach = np.concatenate([_clip_reach(model, passage, window_s, progress) for passage in passages])
        counts.add(reach, float(part.lengths_s.sum()), every_label)


def _song_numbers(bags: Bags) -> np.ndarray | None:
    """Return each sound's song, numbered through the recording rather than within its clip."""
    if not len(bags.songs):
        return None
    return np.repeat(bags.offsets[:-1], np.diff(bags.offsets)) + bags.songs


def _clip_reach(model: RuleModel, passage: _Passage, window_s: float, progress: Progress) -> np.ndarray:
    """Return (clips, labels) limits: a scan reports a label in a clip while its threshold is lower.

    A window counts for the clip that holds its best sound, so a sound in two windows is one alarm.
    """
    start_s, end_s = passage.edges_s[[0, -1]].tolist()
    spans_s = np.minimum(start_s + windows_s(end_s - start_s, window_s), end_s + 1e-6)
    middles_s = passage.spans_s.mean(axis=1)
    order = np.argsort(middles_s, kind="stable")
    windows = [np.sort(order[slice(*ends)]) for ends in np.searchsorted(middles_s[order], spans_s).tolist()]
    result = np.zeros((len(passage.edges_s) - 1, len(model.labels)), np.float32)
    judged = _judged(model, passage, windows, progress)
    for rows, span_s, (reach, nearest) in zip(windows, spans_s, judged, strict=True):
        moments_s = np.append(middles_s[rows], span_s.mean())[nearest]  # With no sound, nearest is -1.
        cells = np.searchsorted(passage.edges_s[1:-1], moments_s, side="right"), np.arange(len(reach))
        result[cells] = np.maximum(result[cells], reach)
    return result


def _judged(
    model: RuleModel, passage: _Passage, windows: Sequence[np.ndarray], progress: Progress
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each window's reach and best sound for every label. A few are held at a time, to spare memory."""
    matcher = model.matcher
    for first, last in pairwise([*range(0, len(windows), 64), len(windows)]):
        bags = [passage.bag(rows) for rows in windows[first:last]]
        for batch in match_batches(model.bank, bags, progress):
            nearest = matcher.nearest(batch, matcher.rule_scores(batch))
            yield from zip(matcher.label_reach(batch), nearest, strict=True)
