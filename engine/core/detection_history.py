"""A species' detection history: where and when it was found in a season, as occupancy models take it."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

SITE_HEADINGS = (
    *("Site", "Status", "Days verified", "Days unverified", "Days analysed"),
    *("First found", "Last found", "Hours analysed", "Songs", "Songs an hour"),
)
"""The headings of `SiteSummary.values`."""


class SiteStatus(IntEnum):
    """What can be said of a species at one site, on one occasion or over the whole season."""

    VERIFIED = 0
    UNVERIFIED = 1
    NOT_DETECTED = 2
    """Some audio was analysed, and no detection stands."""
    NOT_ANALYSED = 3

    @property
    def words(self) -> str:
        """Its name as tables show it, such as ``not detected``."""
        return self.name.lower().replace("_", " ")

    @property
    def sign(self) -> str:
        """The character that stands for it in a grid, so that colour is never the only cue."""
        return ("✓", "?", "0", "")[self]


class SiteSummary(NamedTuple):
    """One line of the site list: a species at one site over the whole season."""

    site: str
    status: SiteStatus
    days_verified: int
    days_unverified: int
    """The days that have detections, of which none is verified."""
    days_analysed: int
    first: date | None
    """The first date that counts as a presence, if any does."""
    last: date | None
    hours: float
    songs: int | None
    """None if they cannot be counted."""
    songs_an_hour: float | None

    @property
    def values(self) -> tuple[str | float | None, ...]:
        """The values under `SITE_HEADINGS`, with None for whatever is unknown."""
        dates = (day and day.isoformat() for day in (self.first, self.last))
        days = (self.days_verified, self.days_unverified, self.days_analysed)
        return (self.site, self.status.words, *days, *dates, self.hours, self.songs, self.songs_an_hour)

    @property
    def cells(self) -> list[str]:
        """The texts under `SITE_HEADINGS`."""
        return [_text(value) for value in self.values]


@dataclass(frozen=True, eq=False)
class DetectionHistory:
    """One species by site and occasion, with the effort and the songs. The arrays are (sites, occasions)."""

    label: str
    sites: tuple[SiteSummary, ...]
    first_day: date
    last_day: date
    days: int
    """The length of an occasion. The last one is shorter if the season ends before it does."""
    verified_only: bool
    """Whether only what a person has confirmed counts as a presence."""
    statuses: np.ndarray
    """The `SiteStatus` of each cell."""
    analysed_s: np.ndarray
    songs: np.ndarray
    """The number of songs that stand, or NaN where it is not known."""
    songs_an_hour: np.ndarray
    notes: tuple[str, ...] = ()
    """What was left out, and whatever else a reader must know."""

    @cached_property
    def dates(self) -> list[date]:
        """The first date of each occasion."""
        return [self.first_day + timedelta(self.days * at) for at in range(self.statuses.shape[1])]

    @property
    def presences(self) -> np.ndarray:
        """1 where the species was found, 0 where it was sought in vain, and NaN where neither is known."""
        return np.array([1, np.nan if self.verified_only else 1, 0, np.nan])[self.statuses]

    @property
    def counts_songs(self) -> bool:
        """Whether any cell's songs could be counted."""
        return not np.isnan(self.songs).all()

    @property
    def legend(self) -> dict[SiteStatus, str]:
        """Each status in words, with the value that it has in the table for R."""
        values = ("1", "NA" if self.verified_only else "1", "0", "NA")
        return {status: f"{status.words.capitalize()} ({values[status]} in R)" for status in SiteStatus}

    @property
    def summary(self) -> str:
        """The site list in a sentence or two."""
        statuses = [site.status for site in self.sites]
        shown = [each for each in SiteStatus if each in statuses or each is not SiteStatus.NOT_ANALYSED]
        tally = ", ".join(f"{statuses.count(status):,} {status.words}" for status in shown)
        text = f"{len(statuses):,} {'site' if len(statuses) == 1 else 'sites'}: {tally}."
        if found := [day for site in self.sites for day in (site.first, site.last) if day]:
            verb = "verified" if self.verified_only else "found"
            text += f" First {verb} on {min(found)}, and last on {max(found)}."
        return text

    def best_occasion(self, site: int) -> int:
        """Return the occasion that speaks for a site: of those with its status, the one with most songs."""
        return int(np.lexsort((-np.nan_to_num(self.songs[site]), self.statuses[site]))[0])

    def occasion_name(self, at: int) -> str:
        """Return an occasion's date, or its first and last."""
        first = self.dates[at]
        last = min(first + timedelta(self.days - 1), self.last_day)
        return str(first) if first == last else f"{first} to {last}"

    def songs_text(self, site: int, occasion: int) -> str:
        """Return a cell's songs in brief, such as ``12`` or ``2k``, or nothing if it has none."""
        songs = self.songs[site, occasion]
        if not songs > 0:
            return ""
        return f"{songs:.0f}" if songs < 1000 else f"{songs // 1000:.0f}k"

    def minutes_text(self, site: int, occasion: int) -> str:
        """Return a cell's minutes analysed in brief. Only none at all reads ``0``."""
        minutes = float(self.analysed_s[site, occasion]) / 60
        return f"{minutes:.0f}" if minutes >= 10 else "<0.1" if 0 < minutes < 0.1 else f"{minutes:.2g}"

    def describe(self, site: int, occasion: int) -> str:
        """Return what is known of one cell, such as ``unverified; 3 songs (6 an hour); 30 min analysed``."""
        parts = [SiteStatus(self.statuses[site, occasion]).words]
        if (songs := self.songs[site, occasion]) > 0:
            rate = _text(float(self.songs_an_hour[site, occasion]))
            parts.append(f"{songs:,.0f} {'song' if songs == 1 else 'songs'} ({rate} an hour)")
        if seconds := float(self.analysed_s[site, occasion]):
            parts.append(f"{_text(seconds / 60)} min analysed")
        return "; ".join(parts)


def _text(value: str | float | None) -> str:
    """Return a value for reading: a number to one decimal, or to two figures if it is small."""
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    return f"{value:.2g}" if 0 < value < 1 else f"{value:,.1f}".removesuffix(".0")
