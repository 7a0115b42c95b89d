"""Effort and sightings, slot by slot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo

import numpy as np

from ....core.annotation import Verdict
from ....core.detections import ROW, VERIFIED, DetectionRun, Detections, Provenance
from ....core.errors import DataError
from ....core.recording import ReadStatus, Recording
from ....project.project_folder import ProjectFolder
from ....project.sites import NO_SITE, Sites, sites_of
from ....project.stored_detections import StoredDetections, stored_detections
from ..browsing import DetectionFilter, list_detections
from .slots import slots_at, slots_of

SIGHTING = np.dtype([*((name, "<i4") for name in ("slot", "label", "status", "row")), ("score", "<f8")])
"""``row`` is that of its best hit among the stored detections, or -1 for a person's mark."""


@dataclass(frozen=True, eq=False)
class Survey:
    choice: DetectionFilter
    zone: tzinfo | None
    sites: list[str]
    labels: tuple[str, ...]
    slots: np.ndarray
    site: np.ndarray
    """Of each slot, as are the next two."""
    damaged: np.ndarray
    """Whether its file lacks an unknown amount of audio."""
    analysed_s: np.ndarray
    """(efforts, slots). Labels that the same runs looked for share an effort."""
    effort_of: np.ndarray
    """By label."""
    sightings: np.ndarray


def project_survey(project: ProjectFolder, choice: DetectionFilter) -> Survey:
    recordings, stored = project.recordings(), stored_detections(project)
    sites, statuses = sites_of(project, recordings), stored.found.statuses(recordings)
    return make_survey(recordings, sites, project.time_zone(), stored, statuses, choice)


def make_survey(
    recordings: Iterable[Recording],
    sites: Sites,
    zone: tzinfo | None,
    stored: StoredDetections,
    statuses: np.ndarray,
    choice: DetectionFilter,
) -> Survey:
    """Of ``choice``, the run, the least score and the gap count.

    A recording that no run met is taken as not analysed, unless it has no date and so is no part of a season.
    """
    runs = [run for run in stored.runs if choice.run in (None, run.id)]
    if not runs:
        raise DataError("there are no detections to count; scan a folder, or import a detector's results")
    met = {id_ for run in runs for id_ in stored.effort[run.id]["recording"].tolist()}
    recordings = sorted(
        (r for r in recordings if r.id in met or r.details.origin.start_time), key=lambda r: r.id
    )
    ids, slots = np.array([r.id for r in recordings]), slots_of(recordings, zone)
    marks = _marks(recordings)
    found = Detections.joined([stored.found.only(slice(0)), marks])
    labels = tuple(
        label for label in found.labels if label in marks.labels or any(label in run.labels for run in runs)
    )
    groups: dict[tuple[DetectionRun, ...], int] = defaultdict(lambda: len(groups))
    effort_of = np.array([groups[tuple(r for r in runs if label in r.labels)] for label in labels], np.intp)
    efforts = [_effort(its, stored, ids) for its in groups]
    searched_s = np.array([seconds for seconds, _ in efforts]).reshape(-1, len(ids))[:, slots["recording"]]
    latest = np.array([scan for _, scan in efforts], np.int32).reshape(-1, len(ids))
    counted = _counted(stored, statuses, choice, labels, ids, latest, effort_of)
    rows, sightings = _sightings(stored.found, statuses, counted, marks, labels, choice)
    sightings["slot"] = slots_at(slots, np.searchsorted(ids, rows["recording"]), rows["start_s"])
    names, site = np.unique([sites.get(r.path, NO_SITE) for r in recordings], return_inverse=True)
    damaged = np.array([r.info.status is not ReadStatus.OK for r in recordings])
    return Survey(
        choice,
        zone,
        names.tolist(),
        labels,
        slots,
        site[slots["recording"]],
        damaged[slots["recording"]],
        np.clip(searched_s, slots["start_s"], slots["end_s"]) - slots["start_s"],
        effort_of,
        sightings,
    )


def _effort(
    runs: Sequence[DetectionRun], stored: StoredDetections, ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By recording: the seconds that were searched, and the id of the latest scan that searched any."""
    seconds, latest = np.zeros(len(ids)), np.zeros(len(ids), np.int32)
    for run in runs:
        effort = stored.effort[run.id]
        at = np.searchsorted(ids, effort["recording"])
        seconds[at] = np.maximum(seconds[at], effort["seconds"])
        if run.source:
            latest[at[effort["seconds"] > 0]] = run.id
    return seconds, latest


def _numbers(found: Detections, labels: Sequence[str]) -> np.ndarray:
    """Of each row's label among ``labels``, or 0."""
    numbers = {label: at for at, label in enumerate(labels)}
    return np.array([numbers.get(label, 0) for label in found.labels], np.int32)[found.rows["label"]]


def _counted(
    stored: StoredDetections,
    statuses: np.ndarray,
    choice: DetectionFilter,
    labels: Sequence[str],
    ids: np.ndarray,
    latest: np.ndarray,
    effort_of: np.ndarray,
) -> np.ndarray:
    """The rows that count. A scan gives way to a later one, and a sound that two rules found counts once."""
    found, runs = stored.found, stored.found.runs()
    wanted = ~(found.rows["score"] < choice.least_score) | (statuses == VERIFIED)
    at = np.flatnonzero(wanted if choice.run is None else wanted & (runs == choice.run))
    own = found.only(at)
    last = latest[effort_of[_numbers(own, labels)], np.searchsorted(ids, own.rows["recording"])]
    at = at[(runs[at] == last) | ~np.isin(runs[at], [run.id for run in stored.runs if run.source])]
    rows = found.rows[at]
    # Rows are in order of recording and start, so only neighbours can be the same sound.
    fresh = (np.diff(rows["recording"], prepend=-1) != 0) | (np.diff(rows["start_s"], prepend=np.nan) != 0)
    shared = np.flatnonzero(~fresh | np.append(~fresh[1:], False)[: len(fresh)])
    keys = np.array([np.cumsum(fresh)[shared], *(rows[n][shared] for n in ("label", "end_s", "low_hz"))])
    order = np.lexsort((-rows["score"][shared], *keys[::-1]))
    return np.delete(at, shared[order[1:][(np.diff(keys[:, order]) == 0).all(axis=0)]])


def _marks(recordings: Sequence[Recording]) -> Detections:
    labels: dict[str, int] = defaultdict(lambda: len(labels))
    rows = [
        (r.id, labels[a.label], 0, a.start_s, a.end_s, a.low_hz, a.high_hz, np.nan)
        for r in recordings
        for a in r.annotations
        if a.label and a.is_mark and a.verdict is Verdict.YES
    ]
    return Detections.joined([Detections(np.array(rows, ROW), tuple(labels), (Provenance(""),))])


def _sightings(
    found: Detections,
    statuses: np.ndarray,
    counted: np.ndarray,
    marks: Detections,
    labels: tuple[str, ...],
    choice: DetectionFilter,
) -> tuple[np.ndarray, np.ndarray]:
    """Where each is, and what it is. A person's mark counts unless a verified detection stands for it."""
    rows, marked, statuses = found.rows[counted], marks.rows.copy(), statuses[counted]
    rows["label"], marked["label"] = _numbers(found.only(counted), labels), _numbers(marks, labels)
    verified = Detections(rows[statuses == VERIFIED])
    alone = np.ones(len(marked), bool)
    for at, (id_, label, _, start_s, end_s, *_) in enumerate(marked.tolist()):
        near = verified.rows[verified.of(id_)]
        overlap = (near["start_s"] <= end_s) & (near["end_s"] >= start_s)
        alone[at] = not (overlap & (near["label"] == label)).any()
    rows = np.concatenate([rows, marked[alone]])
    counted = np.append(counted, np.full(alone.sum(), -1))
    statuses = np.append(statuses, np.full(alone.sum(), VERIFIED, np.int8))
    order = np.lexsort((rows["start_s"], rows["recording"])) if alone.any() else slice(None)
    together = replace(found, rows=rows[order], labels=labels)
    listed = list_detections(together, statuses[order], DetectionFilter(gap_s=choice.gap_s))
    sightings = np.zeros(len(listed.found), SIGHTING)
    sightings["label"], sightings["score"] = listed.found.rows["label"], listed.found.rows["score"]
    sightings["status"], sightings["row"] = listed.statuses, counted[order][listed.best]
    return listed.found.rows, sightings
