"""Choosing, ordering and merging detections, for a list, a review queue or an export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ...core.annotation import Scope
from ...core.detections import REJECTED, UNSURE, UNVERIFIED, VERIFIED, Detections
from ..review.item import ReviewItem

LONGEST_QUEUE = 500
"""The most detections that go into one review queue."""


class DetectionOrder(StrEnum):
    """The orders in which detections can be listed. Each value is the menu's text."""

    BEST = "Best first"
    WEAKEST = "Weakest first"
    TIME = "By time"
    RANDOM = "At random"


@dataclass(frozen=True)
class DetectionFilter:
    """Which detections to list, and how to merge and order them. None stands for any."""

    run: int | None = None
    label: str | None = None
    status: int | None = None
    least_score: float = 0.0
    gap_s: float = 0.0
    """Hits of one label that are at most this far apart form a bout. 0 leaves them apart."""
    sorting: DetectionOrder = DetectionOrder.TIME


@dataclass(frozen=True, eq=False)
class DetectionListing:
    """The detections that pass a filter, with the order in which to show them."""

    found: Detections
    """The hits, or the bouts that they form. The next three arrays go with its rows."""
    best: np.ndarray
    """The row of each one's best hit among all the detections."""
    hits: np.ndarray
    """How many hits each one stands for."""
    statuses: np.ndarray
    order: np.ndarray
    """The rows of ``found`` in the order in which to show them."""


class _Bouts(NamedTuple):
    """Hits merged into bouts. The fields are those of `DetectionListing`."""

    found: Detections
    best: np.ndarray
    hits: np.ndarray
    statuses: np.ndarray


def list_detections(found: Detections, statuses: np.ndarray, choice: DetectionFilter) -> DetectionListing:
    """Filter detections, merge them into bouts if asked, and order them.

    ``statuses`` has one for each row of ``found``. The filter's status applies to the bouts, not to their
    hits.
    """
    rows = found.rows
    wanted = ~(rows["score"] < choice.least_score)  # Unlike >=, this keeps the rows that have no score.
    if choice.run is not None:
        wanted &= found.runs() == choice.run
    if choice.label is not None:
        wanted &= rows["label"] == (found.labels.index(choice.label) if choice.label in found.labels else -1)
    if choice.status is not None and not choice.gap_s:
        wanted &= statuses == choice.status
    best = np.flatnonzero(wanted)
    chosen, statuses = found.only(best), statuses[best]
    hits = np.ones(len(best), np.intp)
    if choice.gap_s > 0 and len(best):
        bouts = _bouts(chosen, statuses, choice.gap_s)
        chosen, best, hits, statuses = bouts.found, best[bouts.best], bouts.hits, bouts.statuses
    if choice.status is not None and choice.gap_s:
        has_status = statuses == choice.status
        chosen, best, hits, statuses = (
            chosen.only(has_status),
            best[has_status],
            hits[has_status],
            statuses[has_status],
        )
    if choice.sorting is DetectionOrder.TIME:
        order = np.arange(len(best))
    elif choice.sorting is DetectionOrder.RANDOM:
        order = np.argsort(np.random.default_rng(0).random(len(found))[best])  # A verdict must not reshuffle.
    elif choice.sorting is DetectionOrder.BEST:
        order = np.argsort(-chosen.rows["score"], kind="stable")
    else:
        order = np.argsort(chosen.rows["score"], kind="stable")
    return DetectionListing(found=chosen, best=best, hits=hits, statuses=statuses, order=order)


def with_statuses(
    listing: DetectionListing, statuses: np.ndarray, choice: DetectionFilter
) -> DetectionListing | None:
    """Return a listing with newer statuses, or None if they could change its rows."""
    if choice.status is not None or choice.gap_s:
        return None
    return replace(listing, statuses=statuses[listing.best])


def detection_queue(found: Detections, listed: DetectionListing) -> list[ReviewItem]:
    """Return a review queue of the first listed detections that nobody has judged.

    A bout is judged by its best hit.
    """
    unjudged = listed.order[listed.statuses[listed.order] == UNVERIFIED]
    return queue_of(found, listed.best[unjudged[:LONGEST_QUEUE]].tolist())


def queue_of(found: Detections, rows: Sequence[int]) -> list[ReviewItem]:
    """Return a review queue of the detections in some rows, with each sound asked about once per label."""
    items: dict[tuple[object, ...], ReviewItem] = {}
    for at in rows[:LONGEST_QUEUE]:
        row, box, provenance = found.rows[at], found.box(at), found.provenance(at)
        item = ReviewItem(
            recording=int(row["recording"]),
            label=found.label(at),
            scope=Scope.SOUND if box.high_hz else Scope.SPAN,
            box=box,
            instance=None,
            score=float(row["score"]),
            reason=f"Found by {provenance.rule or provenance.detector}",
            detection=at,
        )
        items.setdefault((item.recording, item.label, box), item)  # Two rules may fire on one sound.
    return list(items.values())


def _bouts(found: Detections, statuses: np.ndarray, gap_s: float) -> _Bouts:
    """Merge hits of one label that are at most ``gap_s`` apart. Rejected hits join only each other."""
    rows = found.rows
    # Only hits in one group can join: those of one recording and label that are all rejected, or all not.
    recording_and_label = rows["recording"].astype(np.int64) * len(found.labels) + rows["label"]
    group = recording_and_label * 2 + (statuses == REJECTED)
    order = np.argsort(group, kind="stable")
    rows, group, statuses = rows[order], group[order], statuses[order]
    # Complex numbers compare by their real part first, so the running maximum starts afresh in each group.
    latest_end_s = np.imag(np.maximum.accumulate(group + 1j * rows["end_s"]))
    starts_bout = (np.diff(group) != 0) | (rows["start_s"][1:] - latest_end_s[:-1] > gap_s)
    firsts = np.flatnonzero(np.append(True, starts_bout))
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
    # One verified hit verifies its bout, so that status is ranked above the others.
    top_rank = np.maximum.reduceat(np.where(statuses == VERIFIED, UNSURE + 1, statuses), firsts)
    bout_statuses = np.where(top_rank > UNSURE, VERIFIED, top_rank).astype(np.int8)
    by_time = np.lexsort((merged["start_s"], merged["recording"]))
    return _Bouts(
        found=replace(found, rows=merged[by_time]),
        best=order[best][by_time],
        hits=hits[by_time],
        statuses=bout_statuses[by_time],
    )
