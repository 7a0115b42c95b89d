"""What an experiment found, beside what was published."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..charts.chart import Chart
from ..reports.plots.kinds import Bars, HeatMap, Lines, Plot, Scatter


@dataclass(frozen=True)
class Comparison:
    """One number that we measured, beside the published one and that of always saying "absent"."""

    what: str
    ours: float | None
    published: float | None = None
    """None where the paper's text gives no number."""
    always_absent: float | None = None

    @property
    def cells(self) -> list[str]:
        """The description and the three numbers as text, with a dash for a missing one."""
        values = (self.ours, self.published, self.always_absent)
        return [
            self.what,
            *("–" if value is None else f"{value:.3f}".removesuffix(".000") for value in values),
        ]

    def __str__(self) -> str:
        what, ours, published, always_absent = self.cells
        others = {"published": published, "always absent": always_absent}
        beside = ", ".join(f"{name} {value}" for name, value in others.items() if value != "–")
        return f"{what}: {ours} ({beside})" if beside else f"{what}: {ours}"


@dataclass(frozen=True)
class Claim:
    """Something that a paper says, and whether our run bears it out."""

    text: str
    holds: bool
    evidence: str = ""

    def __str__(self) -> str:
        outcome = "Holds" if self.holds else "Does not hold"
        evidence = f" ({self.evidence})" if self.evidence else ""
        return f"{outcome}: {self.text}{evidence}."


@dataclass(frozen=True, eq=False)
class Reproduction:
    """The result of one experiment: how it was set up, its numbers, the paper's claims and its plots."""

    setup: str
    figures: Sequence[Comparison]
    claims: Sequence[Claim]
    plots: Sequence[Plot]
    title: str = ""

    @property
    def chart(self) -> Chart:
        """The plots with the claims and figures as notes, ready to show or save."""
        notes = [self.setup, *map(str, self.claims), *map(str, self.figures)]
        return Chart(self.title, self.plots, ("plot", "series", "x", "value"), self._rows, notes)

    def as_json(self) -> dict[str, Any]:
        """Return everything but the plots as plain values."""
        claims = [{**asdict(claim), "holds": bool(claim.holds)} for claim in self.claims]
        return {
            "title": self.title,
            "setup": self.setup,
            "figures": [*map(asdict, self.figures)],
            "claims": claims,
        }

    def _rows(self) -> Iterator[Sequence[object]]:
        """Yield (plot, series, x, value) for the figures and for every plot that has numbers."""
        for figure in self.figures:
            for name in ("ours", "published", "always_absent"):
                yield "Figures", name, figure.what, getattr(figure, name)
        for plot in self.plots:
            if isinstance(plot, Lines | Bars):
                places = plot.x if isinstance(plot, Lines) else plot.names
                for name, values in plot.series.items():
                    yield from ((plot.title, name, *pair) for pair in zip(places, values, strict=True))
            elif isinstance(plot, HeatMap):
                for (row, column), value in np.ndenumerate(plot.values):
                    yield plot.title, plot.rows[row], plot.columns[column], value
            elif isinstance(plot, Scatter):
                for name, rows in plot.groups.items():
                    yield from ((plot.title, name, *point) for point in plot.points[rows].tolist())
