"""Choosing, ordering and merging detections, for a list, a review queue or an export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ...core.annotation import Scope
from ...core.detections import REJECTED, UNSURE, UNVERIFIED, VERIFIED, Detections
from ..review.item import ReviewItem

LONGEST_QUEUE = 500


class DetectionOrder(StrEnum):
    BEST = "Best first"
    WEAKEST = "Weakest first"
    TIME = "By time"
    RANDOM = "At random"


@dataclass(frozen=True)
class DetectionFilter:
    run: int | None = None
    label: str | None = None
    status: int | None = None
    least_score: float = 0.0
    gap_s: float = 0.0
    """Hits of one label that are at most this far apart form a bout. 0 leaves them apart."""
    sorting: DetectionOrder = DetectionOrder.TIME


@dataclass(frozen=True, eq=False)
class DetectionListing:
    found: Detections
    """Hits or bouts. The next three arrays go with its rows."""
    best: np.ndarray
    """The row of each one's best hit among all the detections."""
    hits: np.ndarray
    statuses: np.ndarray
    order: np.ndarray


def list_detections(found: Detections, statuses: np.ndarray, choice: DetectionFilter) -> DetectionListing:
    rows = found.rows
    wanted = ~(rows["score"] < choice.least_score)
    if choice.run is not None:
        wanted &= found.runs() == choice.run
    if choice.label is not None:
        wanted &= rows["label"] == (found.labels.index(choice.label) if choice.label in found.labels else -1)
    best = np.flatnonzero(wanted)
    chosen, hits, statuses = found.only(best), np.ones(len(best), np.intp), statuses[best]
    if choice.gap_s > 0 and len(best):
        chosen, among, hits, statuses = _bouts(chosen, statuses, choice.gap_s)
        best = best[among]
    if choice.status is not None:
        kept = statuses == choice.status
        chosen, best, hits, statuses = chosen.only(kept), best[kept], hits[kept], statuses[kept]
    if choice.sorting is DetectionOrder.TIME:
        order = np.arange(len(best))
    elif choice.sorting is DetectionOrder.RANDOM:
        order = np.argsort(np.random.default_rng(0).random(len(found))[best])  # A verdict must not reshuffle.
    else:
        order = np.argsort(
            chosen.rows["score"] * (-1 if choice.sorting is DetectionOrder.BEST else 1), kind="stable"
        )
    return DetectionListing(chosen, best, hits, statuses, order)


def detection_queue(found: Detections, listed: DetectionListing) -> list[ReviewItem]:
    """The first that nobody has judged, in the list's order. A bout is judged by its best hit."""
    unjudged = listed.order[listed.statuses[listed.order] == UNVERIFIED]
    return queue_of(found, listed.best[unjudged[:LONGEST_QUEUE]].tolist())


def queue_of(found: Detections, rows: Sequence[int]) -> list[ReviewItem]:
    items: dict[tuple[object, ...], ReviewItem] = {}
    for at in rows[:LONGEST_QUEUE]:
        row, box, reason = found.rows[at], found.box(at), found.reason(at)
        scope, why = Scope.SOUND if box.high_hz else Scope.SPAN, f"Found by {reason.rule or reason.detector}"
        item = ReviewItem(
            int(row["recording"]), found.label(at), scope, box, None, float(row["score"]), why, at
        )
        items.setdefault((item.recording, item.label, box), item)  # Two rules may fire on one sound.
    return list(items.values())


def _bouts(
    found: Detections, statuses: np.ndarray, gap_s: float
) -> tuple[Detections, np.ndarray, np.ndarray, np.ndarray]:
    """Also each one's best row, its number of hits, and its status. Rejected hits join only each other."""
    rows = found.rows
    group = (rows["recording"].astype(np.int64) * len(found.labels) + rows["label"]) * 2 + (
        statuses == REJECTED
    )
    order = np.argsort(group, kind="stable")
    rows, group, statuses = rows[order], group[order], statuses[order]
    # Complex numbers compare by their real part first, so the running maximum starts afresh in each group.
    reached = np.imag(np.maximum.accumulate(group + 1j * rows["end_s"]))
    firsts = np.flatnonzero(
        np.append(True, (np.diff(group) != 0) | (rows["start_s"][1:] - reached[:-1] > gap_s))
    )
    hits = np.diff(firsts, append=len(rows))
    scores = np.nan_to_num(rows["score"])
    top = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, firsts), hits))
    best = top[np.searchsorted(top, firsts)]
    merged = rows[best]
    for name, combine in (
        ("start_s", np.minimum),
        ("end_s", np.maximum),
        ("low_hz", np.minimum),
        ("high_hz", np.maximum),
    ):
        merged[name] = combine.reduceat(rows[name], firsts)
    said = np.maximum.reduceat(np.where(statuses == VERIFIED, UNSURE + 1, statuses), firsts)
    by_time = np.lexsort((merged["start_s"], merged["recording"]))
    said = np.where(said > UNSURE, VERIFIED, said).astype(np.int8)
    return replace(found, rows=merged[by_time]), order[best][by_time], hits[by_time], said[by_time]
