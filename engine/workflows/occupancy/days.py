"""One species in a season, day by day: the effort, the detections that stand, and people's verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from ...core.annotation import Annotation, Verdict
from ...core.detections import REJECTED, DetectionRun, Detections
from ...core.errors import DataError, SettingError
from ...core.recording import PRESENT, Recording
from ...runtime.phrases import counted, first_few
from ..season.activity.slots import SLIVER_S, slots_at
from ..season.activity.survey import Survey, make_survey, survey_sites
from ..season.browsing import DetectionFilter
from ..stored_season import outdated_labels
from .dates import dated_slots
from .records import HistoryChoice, SeasonRecords
from .thresholds import hits_below_threshold

HIT = np.dtype([(name, "<i4") for name in ("site", "day", "recording", "row", "status", "song")])
"""One detection at a site on a day, both as indices. ``row`` is its row among the stored detections.

``recording`` is the id of its file or, if that is a copy, of the original. ``song`` is the same for the notes
of one song and for no others, or -1 if the detector gives no songs. One that runs over midnight has a row on
each date.
"""
_MOST_DAYS = 70 * 366


@dataclass(frozen=True)
class PlacedVerdict:
    """A person's verdict on the species, with the indices of its site and day."""

    site: int
    day: int
    recording: int
    annotation: Annotation


@dataclass(frozen=True, eq=False)
class SeasonDays:
    """What is known of one species at each site on each day. The grids are (sites, days)."""

    records: SeasonRecords
    label: str
    sites: tuple[str, ...]
    first_day: date
    analysed_s: np.ndarray
    song_effort_s: np.ndarray
    """The seconds that were analysed by a detector which tells songs apart."""
    song_runs: tuple[int, ...]
    """The ids of such detectors' runs."""
    hits: np.ndarray
    """The detections that count, and those that were rejected, as `HIT` by recording and time."""
    verdicts: Sequence[PlacedVerdict]
    notes: tuple[str, ...]
    """What was left out, and whatever else a reader must know."""

    @property
    def outdated(self) -> bool:
        """Whether the rules have changed since they were run over the stored season."""
        return self.label in outdated_labels(self.records.model, self.records.stored.runs)

    def detections(self, hits: np.ndarray) -> Detections:
        """Return the detection behind each of some of its hits."""
        found = self.records.stored.found.only(hits["row"])
        found.rows["recording"] = hits["recording"]
        return found


def season_days(records: SeasonRecords, choice: HistoryChoice) -> SeasonDays:
    """Place one species' effort, detections and verdicts by site and day."""
    label, stored = choice.label, records.stored
    runs = records.runs_for(label, choice.run)
    if not runs:
        raise _nothing_searched(records, choice)
    survey, recordings, notes = _survey(records, choice, runs)
    column = survey.labels.index(label)
    found = survey.hits[(survey.hits["label"] == column) & (survey.hits["row"] >= 0)]
    dated, date_notes = dated_slots(survey, recordings, found["slot"][found["status"] != REJECTED], choice)

    days, of_file = survey.slots["day"], survey.slots["recording"]
    first = choice.first_day.toordinal() if choice.first_day else int(days[dated].min())
    last = choice.last_day.toordinal() if choice.last_day else int(days[dated].max())
    if last - first >= _MOST_DAYS:
        raise SettingError(f"{date.fromordinal(first)} to {date.fromordinal(last)} is too long for one table")
    kept_sites = np.unique(survey.site[dated])
    site, day = np.searchsorted(kept_sites, survey.site), days - first
    shape = (len(kept_sites), last - first + 1)

    def grid(seconds: np.ndarray) -> np.ndarray:
        cells = site[dated] * shape[1] + day[dated]
        return np.bincount(cells, seconds[dated], shape[0] * shape[1]).reshape(shape)

    found = _with_overruns(survey, found)
    found = found[dated[found["slot"]]]
    hits = np.zeros(len(found), HIT)
    hits["site"], hits["day"] = site[found["slot"]], day[found["slot"]]
    hits["recording"] = survey.ids[of_file[found["slot"]]]
    for name in ("row", "status", "song"):
        hits[name] = found[name]
    song_runs = _runs_with_songs(stored.found, runs)
    with_songs = np.isin(survey.ids, list(records.searched_by(song_runs)))
    analysed_s = survey.analysed_s[survey.effort_of[column]]
    return SeasonDays(
        records=records,
        label=label,
        sites=tuple(survey.sites[at] for at in kept_sites.tolist()),
        first_day=date.fromordinal(first),
        analysed_s=grid(analysed_s),
        song_effort_s=grid(analysed_s * with_songs[of_file]),
        song_runs=tuple(run.id for run in song_runs),
        hits=hits,
        verdicts=[
            PlacedVerdict(int(site[slot]), int(day[slot]), recording.id, annotation)
            for slot, recording, annotation in _slotted_verdicts(survey, recordings, label)
            if dated[slot]
        ],
        notes=(
            *notes,
            *date_notes,
            *_effort_notes(recordings, np.setdiff1d(of_file[dated], of_file[analysed_s > 0])),
            *_list_notes(recordings, hits, label),
        ),
    )


def _survey(
    records: SeasonRecords, choice: HistoryChoice, runs: Sequence[DetectionRun]
) -> tuple[Survey, list[Recording], list[str]]:
    """Return the survey of a label's season, its recordings, and notes on the thresholds.

    The season is what was scanned, or searched for this label. So examples and training clips are no part
    of it.
    """
    project, stored, searched = records.project, records.stored, records.searched_by(runs)
    season = {
        each.id: each
        for each in stored.sharing_verdicts(records.recordings)
        if each.details.scanned or each.id in searched
    }
    if not season:
        raise DataError(f"no recording was searched for {choice.label}")
    below, notes = hits_below_threshold(records, choice)
    survey = make_survey(
        season.values(),
        sites=survey_sites(project, records.recordings, stored),
        zone=project.time_zone(),
        stored=stored,
        statuses=records.statuses,
        choice=DetectionFilter(run=choice.run),
        weak=below,
    )
    return survey, [season[id_] for id_ in survey.ids.tolist()], notes


def _with_overruns(survey: Survey, hits: np.ndarray) -> np.ndarray:
    """Return some of a survey's hits in order, with each that runs over midnight on each of its dates."""
    overruns = survey.overruns[np.isin(survey.overruns["bout"], hits["bout"])]
    days = survey.slots["day"]
    at_midnight = overruns[days[overruns["slot"]] != days[overruns["slot"] - 1]]
    return np.insert(hits, np.searchsorted(hits["bout"], at_midnight["bout"], "right"), at_midnight)


def _nothing_searched(records: SeasonRecords, choice: HistoryChoice) -> Exception:
    """Return the error for a label or a run that has no results."""
    if not records.stored.runs:
        return DataError(
            "there are no detections; find a species, scan a folder or import a detector's results"
        )
    if choice.run is not None and choice.label in records.labels:
        names = [f"{run.id} ({run.name})" for run in records.runs_for(choice.label)]
        return SettingError(
            f"run {choice.run} did not search for {choice.label}; choose from: {first_few(names)}"
        )
    return SettingError(
        f"the season was not searched for {choice.label!r}; choose from: {first_few(records.labels, 30)}"
    )


def _runs_with_songs(found: Detections, runs: Sequence[DetectionRun]) -> list[DetectionRun]:
    """Return the scans that tell songs apart. Those from before songs were kept have hits, but no song."""
    run_of_row = found.runs()
    songs = {run: found.rows["song"][run_of_row == run.id] for run in runs if run.source}
    return [run for run, numbers in songs.items() if numbers.any() or not len(numbers)]


def _slotted_verdicts(
    survey: Survey, recordings: Sequence[Recording], label: str
) -> list[tuple[int, Recording, Annotation]]:
    """Return the verdicts on a label's sounds, and each yes to a clip or a recording, with their slots.

    A sound that runs over midnight is given on both dates. A yes to a stretch that does so does not say on
    which date the bird was there, and is left out.
    """
    said = [
        (at, recording, annotation)
        for at, recording in enumerate(recordings)
        for annotation in recording.annotations
        if annotation.label == label and (annotation.is_mark or annotation.verdict is Verdict.YES)
    ]
    of_file = np.array([at for at, *_ in said], np.intp)
    starts = slots_at(survey.slots, of_file, np.array([each.start_s for *_, each in said]))
    ends = slots_at(survey.slots, of_file, np.array([each.end_s - SLIVER_S for *_, each in said]))
    days = survey.slots["day"]
    return [
        (slot, recording, annotation)
        for first, last, (_, recording, annotation) in zip(starts.tolist(), ends.tolist(), said, strict=True)
        if annotation.is_mark or days[first] == days[last]
        for slot in range(first, max(first, last) + 1)
        if slot == first or days[slot] != days[slot - 1]
    ]


def _effort_notes(recordings: Sequence[Recording], unanalysed: np.ndarray) -> list[str]:
    """Return a note on the files, given by index, that have a place in the table but were not analysed."""
    paths = [recordings[at].path for at in unanalysed.tolist()]
    if not paths:
        return []
    return [
        f"Not analysed for this species, and so no evidence of absence: {counted(len(paths), 'file')} "
        f"({first_few(paths, 3)}). Such a file is unreadable, silent, too low in band, or not yet read."
    ]


def _list_notes(recordings: Sequence[Recording], hits: np.ndarray, label: str) -> list[str]:
    """Return a note if a person's species list has the label in a file where nothing stands."""
    detected = set(np.unique(hits["recording"][hits["status"] != REJECTED]).tolist())
    paths = [
        each.path
        for each in recordings
        if each.labels
        and each.state(label) == PRESENT
        and each.id not in detected
        and not each.details.listed_by
        and not any(said.label == label and said.verdict is Verdict.YES for said in each.annotations)
    ]
    if not paths:
        return []
    return [
        f"The species lists of {counted(len(paths), 'file')} have {label}, but it was not detected there: "
        f"{first_few(paths, 3)}. A list alone does not count; draw a box around the sound to verify it."
    ]
