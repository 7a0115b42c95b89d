"""The table of site by date by species, or by hour of the day."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Literal

import numpy as np

from ....core.detections import REJECTED, UNSURE, UNVERIFIED, VERIFIED, Detections
from ....core.errors import SettingError
from ....runtime.phrases import first_few
from ...review.item import ReviewItem
from ..browsing import LONGEST_QUEUE, bout_queue
from .occurrences import once_in_each
from .slots import UNDATED
from .survey import Survey

By = Literal["day", "hour"]
_TOLERANCE_S = 0.01  # Lengths are rounded when they are written.


class Presence(IntEnum):
    """What can be said of one label at one site and time, from verified to not analysed."""

    VERIFIED = 0
    UNVERIFIED = 1
    NOT_DETECTED = 2
    """Nothing was detected, and all that was recorded was analysed."""
    PARTLY_ANALYSED = 3
    """Nothing was detected, but some of the time was not analysed."""
    NOT_ANALYSED = 4

    @property
    def words(self) -> str:
        """Its name as the table shows it, such as ``not detected``."""
        return self.name.lower().replace("_", " ")


CELL = np.dtype(
    [
        *((name, "<i4") for name in ("site", "when", "label", "finding", "verified", "unverified")),
        *((name, "<i4") for name in ("rejected", "files", "damaged_files", "best")),
        *((name, "<f8") for name in ("best_score", "recorded_s", "analysed_s")),
    ]
)
"""One label at one site, on one day or in one hour.

``finding`` is a `Presence`, and ``best`` is the row of the best detection that nobody has judged, or -1.
"""


@dataclass(frozen=True, eq=False)
class ActivityTable:
    """The counts and the effort for each site, label, and day or hour of a survey."""

    survey: Survey
    by: By
    cells: np.ndarray
    """An array of `CELL`, one for each row of the table."""
    site: str | None = None
    """The site that it is limited to, or None for all."""
    label: str | None = None
    """The label that it is limited to, or None for all."""

    @property
    def header(self) -> tuple[str, ...]:
        """The headings of the columns."""
        return (
            *("site", "date" if self.by == "day" else "hour", "label", "status", "verified", "unverified"),
            *("rejected", "best_unverified_score", "recorded_minutes", "analysed_minutes"),
            *("not_analysed_minutes", "files", "damaged_files"),
        )

    def row(self, at: int) -> tuple[object, ...]:
        """Return one row's values, under `header`.

        What is unknown is None, never 0: the counts where nothing was analysed, and a damaged file's length.
        """
        cell = dict(zip(CELL.names or (), self.cells[at].item(), strict=True))
        presence = Presence(cell["finding"])
        counts = [cell["verified"], cell["unverified"], cell["rejected"]]
        if presence is Presence.NOT_ANALYSED:
            counts = [None, None, None]
        recorded = round(cell["recorded_s"] / 60, 2)
        analysed = round(cell["analysed_s"] / 60, 2)
        not_analysed = round(max(0.0, cell["recorded_s"] - cell["analysed_s"]) / 60, 2)
        if cell["damaged_files"]:
            recorded, not_analysed = recorded or None, not_analysed or None
        return (
            self.survey.sites[cell["site"]],
            when_name(cell["when"], self.by),
            self.survey.labels[cell["label"]],
            presence.words,
            *counts,
            None if math.isnan(cell["best_score"]) else cell["best_score"],
            recorded,
            analysed,
            not_analysed,
            cell["files"],
            cell["damaged_files"],
        )

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Return each row's values in turn."""
        return map(self.row, range(len(self.cells)))


def when_name(when: int, by: By) -> str:
    """Return a day's ordinal or an hour as text, such as ``2024-05-01`` or ``06:00``."""
    if when == UNDATED:
        return "No date"
    return date.fromordinal(when).isoformat() if by == "day" else f"{when:02}:00"


def chosen_masks(survey: Survey, site: str | None, label: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Return masks of a site's slots and of a label among the survey's. None stands for all."""
    for what, name, names in (("site", site, survey.sites), ("label", label, survey.labels)):
        if name is not None and name not in names:
            raise SettingError(f"no {what} {name!r} was searched; choose from: {first_few(names, 30)}")
    slots = np.ones(len(survey.slots), bool) if site is None else survey.site == survey.sites.index(site)
    return slots, np.array([label in (None, each) for each in survey.labels], bool)


def activity_table(
    survey: Survey, by: By = "day", site: str | None = None, label: str | None = None
) -> ActivityTable:
    """Count a survey by site, label, and day or hour. ``site`` and ``label`` limit it to one of each."""
    # A period is one day or hour at one site. As complex numbers, periods sort by site and then by time.
    periods, period_of_slot = np.unique(survey.site + 1j * survey.slots[by], return_inverse=True)
    cells = _cells_with_effort(survey, periods, period_of_slot)
    occurrences = once_in_each(survey.occurrences, period_of_slot)

    def cell_of(found: np.ndarray) -> np.ndarray:
        return period_of_slot[found["slot"]] * len(survey.labels) + found["label"]

    # A sound that runs over from the period before shows in a cell's finding, but not in its counts.
    _count_occurrences(cells, survey.overruns, cell_of(survey.overruns))
    overrun = cells[["verified", "unverified"]].copy()
    _count_occurrences(cells, occurrences, cell_of(occurrences))
    verified, unverified = (cells[name] + overrun[name] > 0 for name in ("verified", "unverified"))

    incomplete = (cells["damaged_files"] > 0) | (cells["recorded_s"] - cells["analysed_s"] > _TOLERANCE_S)
    cells["finding"] = np.select(
        [verified, unverified, cells["analysed_s"] == 0, incomplete],
        [Presence.VERIFIED, Presence.UNVERIFIED, Presence.NOT_ANALYSED, Presence.PARTLY_ANALYSED],
        Presence.NOT_DETECTED,
    )
    wanted_slots, wanted_labels = chosen_masks(survey, site, label)
    wanted = np.isin(cells["site"], survey.site[wanted_slots]) & wanted_labels[cells["label"]]
    return ActivityTable(survey, by, cells[wanted], site=site, label=label)


def unverified_queue(table: ActivityTable, found: Detections) -> list[ReviewItem]:
    """Return a review queue of the best detection or bout of each unverified row, the likeliest first."""
    cells = table.cells[(table.cells["finding"] == Presence.UNVERIFIED) & (table.cells["best"] >= 0)]
    best_first = cells["best"][np.argsort(-cells["best_score"], kind="stable")]
    best = list(dict.fromkeys(best_first.tolist()))[:LONGEST_QUEUE]  # A bout over midnight is in two rows.
    hits = table.survey.hits
    bout_of = dict(hits[np.isin(hits["row"], best)][["row", "bout"]].tolist())
    hits = hits[np.isin(hits["bout"], list(bout_of.values()))]
    return bout_queue(found, ((row, hits["row"][hits["bout"] == bout_of[row]]) for row in best))


def _cells_with_effort(survey: Survey, periods: np.ndarray, period_of_slot: np.ndarray) -> np.ndarray:
    """Return a cell for each label in each period, with its files and seconds but nothing found yet."""
    slots = survey.slots

    def total(by_slot: np.ndarray) -> np.ndarray:
        return np.bincount(period_of_slot, by_slot, len(periods))

    cells = np.zeros((len(periods), len(survey.labels)), CELL)
    cells["site"] = np.real(periods)[:, None]
    cells["when"] = np.imag(periods)[:, None]
    cells["label"] = np.arange(len(survey.labels))
    cells["best"] = -1
    cells["best_score"] = np.nan
    # A file counts once in a period, however many of its slots lie there.
    first_of_file = np.zeros(len(slots), bool)
    first_of_file[np.unique(period_of_slot + 1j * slots["recording"], return_index=True)[1]] = True
    cells["files"] = total(first_of_file)[:, None]
    cells["damaged_files"] = total(first_of_file & survey.damaged)[:, None]
    cells["recorded_s"] = total(slots["end_s"] - slots["start_s"])[:, None]
    analysed_s = np.array([total(each) for each in survey.analysed_s]).reshape(-1, len(periods))
    cells["analysed_s"] = analysed_s[survey.effort_of].T
    return cells.ravel()


def _count_occurrences(cells: np.ndarray, occurrences: np.ndarray, cell_of_occurrence: np.ndarray) -> None:
    """Fill in each cell's counts by status, and its best occurrence that nobody has judged."""
    for name, statuses in (
        ("verified", [VERIFIED]),
        ("unverified", [UNVERIFIED, UNSURE]),
        ("rejected", [REJECTED]),
    ):
        has_status = np.isin(occurrences["status"], statuses)
        cells[name] = np.bincount(cell_of_occurrence[has_status], minlength=len(cells))

    is_unjudged = occurrences["status"] == UNVERIFIED
    unjudged, cell = occurrences[is_unjudged], cell_of_occurrence[is_unjudged]
    scores = np.nan_to_num(unjudged["score"])
    top_scores = np.full(len(cells), -np.inf)
    np.maximum.at(top_scores, cell, scores)
    best = scores == top_scores[cell]
    cells["best"][cell[best]] = unjudged["row"][best]
    cells["best_score"][cell[best]] = unjudged["score"][best]
