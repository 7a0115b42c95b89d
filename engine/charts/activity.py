"""Activity by hour and by day, each above the effort that it rests on."""

import numpy as np

from ..core.detections import UNSURE, UNVERIFIED, VERIFIED
from ..reports.plots.kinds import Columns
from ..runtime.phrases import counted, duration
from ..workflows.season.activity.slots import UNDATED
from ..workflows.season.activity.survey import Survey
from ..workflows.season.activity.table import ActivityTable, By, chosen, when_name
from .chart import Chart

_MOST_DAYS = 800
"""Over a longer span, as when a recorder's clock was reset, only days with recordings get a column."""


def activity_chart(table: ActivityTable, site: str | None = None, label: str | None = None) -> Chart:
    survey = table.survey
    slots, labels = chosen(survey, site, label)
    dated = slots & (survey.slots["day"] != UNDATED)
    pairs = [_plots(survey, by, dated, labels) for by in ("hour", "day")] if dated.any() else []
    notes = []
    if undated := int((slots & ~dated).sum()):
        length = duration(survey.slots["end_s"][slots & ~dated].sum())
        notes.append(f"The plots leave out {counted(undated, 'recording')} ({length}) with no start time.")
    if damaged := len(np.unique(survey.slots["recording"][dated & survey.damaged])):
        notes.append(
            f"What was lost of {counted(damaged, 'damaged file')} is not in the plots; see the table."
        )
    if pairs:
        clock = f"in {survey.zone}" if survey.zone else "the recorders' own, as the project has no time zone"
        notes.append(f"Times are {clock}.")
    limits = f", from a score of {survey.choice.least_score:g}" * bool(survey.choice.least_score)
    limits += f", in bouts with gaps of up to {survey.choice.gap_s:g} s" * bool(survey.choice.gap_s)
    title = f"{label or 'All labels'} at {site or 'all sites'}{limits}"
    plots = [plot for row in zip(*pairs, strict=True) for plot in row]
    return Chart(title, plots, table.header, table.rows, notes)


def _plots(survey: Survey, by: By, wanted: np.ndarray, labels: np.ndarray) -> tuple[Columns, Columns]:
    """Counts are by the hour analysed, so that recording more does not look like more singing."""
    slots, sightings = survey.slots, survey.sightings
    whens = np.arange(24) if by == "hour" else np.unique(slots["day"][wanted])
    if np.ptp(whens) < _MOST_DAYS:
        whens = np.arange(whens[0], whens[-1] + 1)
    column, names = np.searchsorted(whens, slots[by]), [when_name(when, by) for when in whens.tolist()]

    def hours(seconds: np.ndarray) -> np.ndarray:
        return np.bincount(column[wanted], seconds[wanted], len(whens)) / 3600

    analysed_s = survey.analysed_s[np.unique(survey.effort_of[labels])].max(axis=0, initial=0)
    analysed, recorded = hours(analysed_s), hours(slots["end_s"] - slots["start_s"])
    sightings = sightings[(wanted & (analysed_s > 0))[sightings["slot"]] & labels[sightings["label"]]]

    def rate(*statuses: int) -> list[float]:
        own = sightings["slot"][np.isin(sightings["status"], statuses)]
        return (np.bincount(column[own], minlength=len(whens)) / np.maximum(analysed, 1e-9)).tolist()

    return (
        Columns(
            f"{'Bouts' if survey.choice.gap_s else 'Detections'} per hour analysed, by {by}",
            names,
            {"Verified": rate(VERIFIED), "Unverified": rate(UNVERIFIED, UNSURE)},
            (analysed == 0).tolist(),
        ),
        Columns(
            f"Hours recorded, by {by}",
            names,
            {"Analysed": analysed.tolist(), "Not analysed": np.maximum(recorded - analysed, 0).tolist()},
        ),
    )
