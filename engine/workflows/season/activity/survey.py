"""A season's survey: for each slot of time, how much was analysed and what was found in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo

import numpy as np

from ....core.detections import DEAD_MICROPHONE, VERIFIED, Detections
from ....core.errors import DataError
from ....core.recording import ReadStatus, Recording
from ....project.least_scores import below_least_score
from ....project.project_folder import ProjectFolder
from ....project.sites import NO_SITE, Sites, sites_of
from ....project.stored_detections import StoredDetections, stored_detections
from ..browsing import DetectionFilter
from .occurrences import confirmed_marks, hits_of, in_slots
from .slots import slots_of


@dataclass(frozen=True, eq=False)
class Survey:
    """A season's effort and occurrences, slot by slot, from which activity is counted."""

    choice: DetectionFilter
    """The filter that it was made with."""
    zone: tzinfo | None
    sites: list[str]
    labels: tuple[str, ...]
    ids: np.ndarray
    """The ids of its recordings, in order. A slot's ``recording`` is an index into them."""
    slots: np.ndarray
    """The recordings, cut at every hour, as an array of `SLOT`."""
    site: np.ndarray
    """(slots,): the index of each slot's site."""
    damaged: np.ndarray
    """(slots,): whether each slot's file lacks an unknown amount of audio."""
    analysed_s: np.ndarray
    """(efforts, slots): the seconds analysed. Labels that were searched alike share an effort."""
    effort_of: np.ndarray
    """(labels,): each label's row of ``analysed_s``."""
    occurrences: np.ndarray
    """What was found in the slots, as an array of `OCCURRENCE`. With a gap, these are the parts of bouts."""
    hits: np.ndarray
    """The same, but never merged into bouts, so that each knows its own song."""
    overruns: np.ndarray
    """The same, for each later slot that a hit sounds in. It is not counted there, but it is no absence."""
    copies: int = 0
    """How many recordings were left out as copies of others."""
    too_weak: int = 0
    """How many detections were left out for scoring less than was adopted for their label."""


def project_survey(project: ProjectFolder, choice: DetectionFilter) -> Survey:
    """Return the survey of a project's recordings and stored detections."""
    recordings = project.recordings()
    stored = stored_detections(project)
    return survey_of(project, recordings, stored, stored.statuses(recordings), choice)


def survey_of(
    project: ProjectFolder,
    recordings: Sequence[Recording],
    stored: StoredDetections,
    statuses: np.ndarray,
    choice: DetectionFilter,
) -> Survey:
    """Return the survey of a project whose recordings and detections have been read already.

    Unless ``choice`` has a least score, those that were adopted for the labels apply.
    """
    weak = None if choice.least_score else below_least_score(project, stored.found)
    sites = survey_sites(project, recordings, stored)
    return make_survey(recordings, sites, project.time_zone(), stored, statuses, choice, weak)


def survey_sites(project: ProjectFolder, recordings: Sequence[Recording], stored: StoredDetections) -> Sites:
    """Return each recording's site. The folders of copies have no say, and a copy has its original's."""
    sites = dict(sites_of(project, [each for each in recordings if each.id not in stored.copies]))
    paths = {each.id: each.path for each in recordings} if stored.copies else {}
    for copy, original in stored.copies.items():
        if copy in paths and (site := sites.get(paths.get(original, ""))):
            sites[paths[copy]] = site
    return sites


def make_survey(
    recordings: Iterable[Recording],
    sites: Sites,
    zone: tzinfo | None,
    stored: StoredDetections,
    statuses: np.ndarray,
    choice: DetectionFilter,
    weak: np.ndarray | None = None,
) -> Survey:
    """Return the survey of some recordings, given the stored detections and the status of each.

    Only the run, the least score and the gap of ``choice`` apply. The detections in the mask ``weak`` count
    only if they are verified. A recording that no run covers is taken as not analysed, unless it has no date
    and so is no part of a season. A file and its copies are one recording.
    """
    runs = [run for run in stored.runs if choice.run in (None, run.id)]
    if not runs:
        raise DataError("there are no detections to count; scan a folder, or import a detector's results")
    covered = {id_ for run in runs for id_ in stored.effort[run.id]["recording"].tolist()}
    covered |= {original for copy, original in stored.copies.items() if copy in covered}
    recordings = sorted(
        (
            each
            for each in stored.sharing_verdicts(recordings)
            if (each.id in covered or each.details.origin.start_time) and each.id not in stored.copies
        ),
        key=lambda each: each.id,
    )
    ids = np.array([recording.id for recording in recordings], np.int32)
    slots = slots_of(recordings, zone)
    marks = confirmed_marks(recordings)
    found = stored.found
    all_labels = Detections.joined([found.only(slice(0)), marks]).labels
    labels = tuple(
        label for label in all_labels if label in marks.labels or any(label in run.labels for run in runs)
    )

    coverage = stored.coverage(choice.run)
    efforts, effort_of = np.unique(coverage.efforts(labels), return_inverse=True)
    # Another detector, or an older Earmark, listens to a dead microphone without noticing.
    alive = np.array([DEAD_MICROPHONE not in recording.info.message for recording in recordings], bool)
    listened = alive & (ids < len(coverage.originals))
    searched_s = (coverage.seconds[efforts][:, np.where(listened, ids, 0)] * listened)[:, slots["recording"]]

    doubtful = coverage.standing & (statuses != VERIFIED)
    too_weak = doubtful & (False if weak is None else weak)
    counted = np.flatnonzero(
        coverage.standing & ~too_weak & ~(doubtful & (found.rows["score"] < choice.least_score))
    )
    originals = coverage.originals[found.rows["recording"][counted]]
    rows, hits = hits_of(found, statuses, counted, originals, marks, labels)
    occurrences, overruns = in_slots(Detections(rows, labels), hits, slots, ids, choice.gap_s)

    site_names, site = np.unique([sites.get(each.path, NO_SITE) for each in recordings], return_inverse=True)
    damaged = np.array([recording.info.status is not ReadStatus.OK for recording in recordings])
    return Survey(
        choice=choice,
        zone=zone,
        sites=site_names.tolist(),
        labels=labels,
        ids=ids,
        slots=slots,
        site=site[slots["recording"]],
        damaged=damaged[slots["recording"]],
        analysed_s=np.clip(searched_s, slots["start_s"], slots["end_s"]) - slots["start_s"],
        effort_of=effort_of,
        occurrences=occurrences,
        hits=hits,
        overruns=overruns,
        copies=len(covered.intersection(stored.copies)),
        too_weak=int(too_weak.sum()),
    )
