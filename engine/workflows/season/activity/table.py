"""The table of site by date by species, or by hour of the day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Literal

import numpy as np

from ....core.detections import REJECTED, UNSURE, UNVERIFIED, VERIFIED
from ....core.errors import SettingError
from ....runtime.phrases import first_few
from .slots import UNDATED
from .survey import Survey

By = Literal["day", "hour"]
_ENOUGH_S = 0.01  # Lengths are rounded when they are written.


class Presence(IntEnum):
    VERIFIED = 0
    UNVERIFIED = 1
    NOT_DETECTED = 2
    """In all that was recorded, all of which was analysed."""
    PARTLY_ANALYSED = 3
    """Nothing was detected, but some of the time was not analysed."""
    NOT_ANALYSED = 4

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


CELL = np.dtype(
    [
        *((name, "<i4") for name in ("site", "when", "label", "finding", "verified", "unverified")),
        *((name, "<i4") for name in ("rejected", "files", "damaged_files", "best")),
        *((name, "<f8") for name in ("best_score", "recorded_s", "analysed_s")),
    ]
)
"""``best`` is the row of the best detection that nobody has judged, or -1."""


@dataclass(frozen=True, eq=False)
class ActivityTable:
    survey: Survey
    by: By
    cells: np.ndarray

    @property
    def header(self) -> tuple[str, ...]:
        return (
            *("site", "date" if self.by == "day" else "hour", "label", "status", "verified", "unverified"),
            *("rejected", "best_unverified_score", "recorded_minutes", "analysed_minutes"),
            *("not_analysed_minutes", "files", "damaged_files"),
        )

    def row(self, at: int) -> tuple[object, ...]:
        """Nothing unknown is a zero: neither counts in what was not analysed, nor a damaged file's length."""
        site, when, label, finding, *counts, files, damaged, _, score, all_s, done_s = self.cells[at].item()
        recorded, analysed, left = (round(each / 60, 2) for each in (all_s, done_s, max(0.0, all_s - done_s)))
        return (
            *(self.survey.sites[site], when_name(when, self.by), self.survey.labels[label]),
            Presence(finding).words,
            *([None] * 3 if finding == Presence.NOT_ANALYSED else counts),
            None if score != score else score,
            *((recorded or None, analysed, left or None) if damaged else (recorded, analysed, left)),
            *(files, damaged),
        )

    def rows(self) -> Iterator[tuple[object, ...]]:
        return map(self.row, range(len(self.cells)))


def when_name(when: int, by: By) -> str:
    if when == UNDATED:
        return "No date"
    return date.fromordinal(when).isoformat() if by == "day" else f"{when:02}:00"


def chosen(survey: Survey, site: str | None, label: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Which slots and which labels are meant. None stands for all."""
    for what, name, names in (("site", site, survey.sites), ("label", label, survey.labels)):
        if name is not None and name not in names:
            raise SettingError(f"no {what} {name!r} was searched; choose from: {first_few(names, 30)}")
    slots = np.ones(len(survey.slots), bool) if site is None else survey.site == survey.sites.index(site)
    return slots, np.array([label in (None, each) for each in survey.labels], bool)


def activity_table(
    survey: Survey, by: By = "day", site: str | None = None, label: str | None = None
) -> ActivityTable:
    slots, sightings, width = survey.slots, survey.sightings, len(survey.labels)
    places, place = np.unique(survey.site + 1j * slots[by], return_inverse=True)
    cells = np.zeros((len(places), width), CELL)

    def total(weights: np.ndarray) -> np.ndarray:
        return np.bincount(place, weights, len(places))

    cells["site"], cells["when"] = np.real(places)[:, None], np.imag(places)[:, None]
    cells["label"], cells["best"], cells["best_score"] = np.arange(width), -1, np.nan
    first = np.zeros(len(slots), bool)
    first[np.unique(place + 1j * slots["recording"], return_index=True)[1]] = True
    cells["files"], cells["damaged_files"] = total(first)[:, None], total(first & survey.damaged)[:, None]
    cells["recorded_s"] = total(slots["end_s"] - slots["start_s"])[:, None]
    analysed_s = np.array([total(each) for each in survey.analysed_s]).reshape(-1, len(places))
    cells["analysed_s"] = analysed_s[survey.effort_of].T
    cells, cell = cells.ravel(), place[sightings["slot"]] * width + sightings["label"]
    for name, statuses in (
        ("verified", [VERIFIED]),
        ("unverified", [UNVERIFIED, UNSURE]),
        ("rejected", [REJECTED]),
    ):
        cells[name] = np.bincount(cell[np.isin(sightings["status"], statuses)], minlength=len(cells))
    unjudged = sightings["status"] == UNVERIFIED
    cell, sightings, top = cell[unjudged], sightings[unjudged], np.full(len(cells), -np.inf)
    np.maximum.at(top, cell, scores := np.nan_to_num(sightings["score"]))
    best = scores == top[cell]
    cells["best"][cell[best]], cells["best_score"][cell[best]] = (
        sightings[n][best] for n in ("row", "score")
    )
    lacking = (cells["damaged_files"] > 0) | (cells["recorded_s"] - cells["analysed_s"] > _ENOUGH_S)
    cells["finding"] = np.select(
        [cells["verified"] > 0, cells["unverified"] > 0, cells["analysed_s"] == 0, lacking],
        [Presence.VERIFIED, Presence.UNVERIFIED, Presence.NOT_ANALYSED, Presence.PARTLY_ANALYSED],
        Presence.NOT_DETECTED,
    )
    wanted_slots, wanted_labels = chosen(survey, site, label)
    wanted = np.isin(cells["site"], survey.site[wanted_slots]) & wanted_labels[cells["label"]]
    return ActivityTable(survey, by, cells[wanted])
