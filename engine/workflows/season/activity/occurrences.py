"""What activity counts: detections and people's marks, one by one and in bouts."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ....core.annotation import Verdict
from ....core.detections import ROW, VERIFIED, Detections, Provenance
from ....core.recording import Recording
from ..browsing import DetectionFilter, list_detections
from .slots import SLIVER_S, slots_at

OCCURRENCE = np.dtype(
    [
        *((name, "<i4") for name in ("slot", "label", "status", "row")),
        ("score", "<f8"),
        *((name, "<i4") for name in ("song", "bout")),
    ]
)
"""One thing that activity counts: a detection, a person's mark, or the part of a bout in one slot.

It may be unverified. ``row`` is that of its best hit among the stored detections, or -1 for a person's mark.
``song`` numbers that hit's song, and ``bout`` its bout, across the survey. An unknown song is -1, and without
a gap each hit is a bout of its own.
"""


def confirmed_marks(recordings: Sequence[Recording]) -> Detections:
    """Return the sounds that people have marked with a yes, as detections with no score."""
    labels: dict[str, int] = defaultdict(lambda: len(labels))
    rows = [
        (recording.id, labels[annotation.label], 0, *vars(annotation.box).values(), np.nan, 0)
        for recording in recordings
        for annotation in recording.annotations
        if annotation.label and annotation.is_mark and annotation.verdict is Verdict.YES
    ]
    return Detections.joined([Detections(np.array(rows, ROW), tuple(labels), (Provenance(""),))])


def hits_of(
    found: Detections,
    statuses: np.ndarray,
    counted: np.ndarray,
    originals: np.ndarray,
    marks: Detections,
    labels: Sequence[str],
) -> tuple[np.ndarray, np.ndarray]:
    """Join the counted detections and people's marks, and return them as `ROW` and as `OCCURRENCE`.

    ``counted`` are rows of ``found``, and ``originals`` the ids of the recordings that they count for. A
    sound that two rules found counts once, and a mark counts unless a verified detection stands for it. The
    slots and bouts are left for `in_slots`.
    """
    chosen = found.only(counted)
    rows, runs = chosen.rows, chosen.runs()
    rows["label"] = _label_numbers(chosen, labels)
    if (rows["recording"] != originals).any():
        rows["recording"] = originals
        order = np.lexsort((rows["start_s"], originals))
        rows, runs, counted = rows.take(order), runs[order], counted[order]
    once = np.delete(np.arange(len(rows)), _repeats(rows))
    rows, runs, counted = rows.take(once), runs[once], counted[once]

    marked = marks.rows.copy()
    marked["label"] = _label_numbers(marks, labels)
    marked = marked[_undetected(marked, Detections(rows[statuses[counted] == VERIFIED]))]
    hits = np.zeros(len(rows) + len(marked), OCCURRENCE)
    hits["status"], hits["row"], hits["song"] = VERIFIED, -1, -1
    detected = hits[: len(rows)]
    detected["status"], detected["row"], detected["song"] = statuses[counted], counted, _songs(rows, runs)
    if len(marked):
        rows = np.concatenate([rows, marked])
        order = np.lexsort((rows["start_s"], rows["recording"]))
        rows, hits = rows.take(order), hits.take(order)
    hits["label"], hits["score"] = rows["label"], rows["score"]
    return rows, hits


def in_slots(
    found: Detections, hits: np.ndarray, slots: np.ndarray, ids: np.ndarray, gap_s: float
) -> tuple[np.ndarray, np.ndarray]:
    """Fill in the slot and the bout of each hit, and return the occurrences and the overruns that they make.

    ``found`` has a row for each hit. A hit lies in the slot where it starts, and has an overrun in each later
    one that it sounds in. A bout has an occurrence in each of those slots, with the status and the best hit
    of the whole bout, and so needs no overruns.
    """
    recordings = np.searchsorted(ids, found.rows["recording"])
    hits["slot"] = slots_at(slots, recordings, found.rows["start_s"])
    overrunning, later_slots = _later_slots(hits["slot"], found.rows["end_s"], slots)
    if not gap_s or not len(hits):
        hits["bout"] = np.arange(len(hits))
        overruns = hits.take(overrunning)
        overruns["slot"] = later_slots
        return hits, overruns
    bouts = list_detections(found, hits["status"], DetectionFilter(gap_s=gap_s))
    by_place = np.argsort(bouts.first_member)
    hits["bout"][bouts.members] = np.repeat(by_place, bouts.hits[by_place])
    bout_keys = hits["bout"].astype(np.int64) * len(slots)
    parts = np.unique(np.concatenate([bout_keys + hits["slot"], bout_keys[overrunning] + later_slots]))
    bout, slot = np.divmod(parts, len(slots))
    occurrences = hits.take(bouts.best[bout])
    occurrences["slot"], occurrences["status"] = slot, bouts.statuses[bout]
    return occurrences, hits[:0]


def _later_slots(first: np.ndarray, ends_s: np.ndarray, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a hit's index and a slot for each slot after its ``first`` that a hit sounds in, in order."""
    over = np.flatnonzero(ends_s - SLIVER_S >= slots["end_s"][first])
    further = slots_at(slots, slots["recording"][first[over]], ends_s[over] - SLIVER_S) - first[over]
    overrunning = np.repeat(over, further)
    steps = np.arange(len(overrunning)) - np.searchsorted(overrunning, overrunning) + 1
    return overrunning, first[overrunning] + steps


def once_in_each(occurrences: np.ndarray, period_of_slot: np.ndarray) -> np.ndarray:
    """Return the occurrences with each bout only once in a period, however many of its slots it reaches."""
    bouts = occurrences["bout"]
    if not (np.diff(bouts) == 0).any():  # A bout's parts lie side by side.
        return occurrences
    periods = period_of_slot[occurrences["slot"]]
    return occurrences.take(np.unique(bouts * (np.int64(periods.max()) + 1) + periods, return_index=True)[1])


def _label_numbers(found: Detections, labels: Sequence[str]) -> np.ndarray:
    """Return the index of each row's label among ``labels``, or 0 if it is not there."""
    numbers = {label: at for at, label in enumerate(labels)}
    return np.array([numbers.get(label, 0) for label in found.labels], np.int32)[found.rows["label"]]


def _repeats(rows: np.ndarray) -> np.ndarray:
    """Return the indices of the rows that give the same label to the same sound as a better row does."""
    # Rows are in order of recording and start, so only neighbours can be the same sound.
    new_start = (np.diff(rows["recording"], prepend=-1) != 0) | (
        np.diff(rows["start_s"], prepend=np.nan) != 0
    )
    shared = np.flatnonzero(~new_start | np.append(~new_start[1:], False)[: len(new_start)])
    start_numbers = np.cumsum(new_start)[shared]
    keys = np.array([start_numbers, *(rows[field][shared] for field in ("label", "end_s", "low_hz"))])
    order = np.lexsort((-rows["score"][shared], *keys[::-1]))
    same_as_previous = (np.diff(keys[:, order]) == 0).all(axis=0)
    return shared[order[1:][same_as_previous]]


def _undetected(marked: np.ndarray, verified: Detections) -> np.ndarray:
    """Return a mask of the marks that no verified detection of their label overlaps."""
    undetected = np.ones(len(marked), bool)
    for at, (id_, label, _, start_s, end_s, *_) in enumerate(marked.tolist()):
        in_recording = verified.rows[verified.of(id_)]
        overlap = (in_recording["start_s"] <= end_s) & (in_recording["end_s"] >= start_s)
        undetected[at] = not (overlap & (in_recording["label"] == label)).any()
    return undetected


def _songs(rows: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """Return a number for each row's song that no other song has, or -1 where it is not known."""
    songs, known = np.full(len(rows), -1, np.int32), rows["song"] > 0
    if known.any():
        searches = rows["recording"][known].astype(np.int64) * (runs.max() + 1) + runs[known]
        keys = searches * (int(rows["song"].max()) + 1) + rows["song"][known]
        songs[known] = np.unique(keys, return_inverse=True)[1]
    return songs
