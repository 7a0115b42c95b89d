"""What an experiment found, beside what was published."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..charts.chart import Chart
from ..reports.plots.kinds import Bars, HeatMap, Lines, Plot, Scatter


@dataclass(frozen=True)
class Figure:
    what: str
    ours: float | None
    published: float | None = None
    """None where the paper's text gives no number."""
    always_absent: float | None = None

    @property
    def cells(self) -> list[str]:
        values = (self.ours, self.published, self.always_absent)
        return [self.what, *("–" if its is None else f"{its:.3f}".removesuffix(".000") for its in values)]

    def __str__(self) -> str:
        what, ours, *others = self.cells
        beside = [
            f"{name} {its}"
            for name, its in zip(("published", "always absent"), others, strict=True)
            if its != "–"
        ]
        return f"{what}: {ours}" + f" ({', '.join(beside)})" * bool(beside)


@dataclass(frozen=True)
class Claim:
    text: str
    holds: bool
    evidence: str = ""

    def __str__(self) -> str:
        return (
            f"{'Holds' if self.holds else 'Does not hold'}: {self.text}"
            + f" ({self.evidence})" * bool(self.evidence)
            + "."
        )


@dataclass(frozen=True, eq=False)
class Reproduction:
    setup: str
    figures: Sequence[Figure]
    claims: Sequence[Claim]
    plots: Sequence[Plot]
    title: str = ""

    @property
    def chart(self) -> Chart:
        notes = [self.setup, *map(str, self.claims), *map(str, self.figures)]
        return Chart(self.title, self.plots, ("plot", "series", "x", "value"), self._rows, notes)

    def as_json(self) -> dict[str, Any]:
        claims = [{**asdict(claim), "holds": bool(claim.holds)} for claim in self.claims]
        return {
            "title": self.title,
            "setup": self.setup,
            "figures": [*map(asdict, self.figures)],
            "claims": claims,
        }

    def _rows(self) -> Iterator[Sequence[object]]:
        for its in self.figures:
            yield from (("Figures", name, its.what, value) for name, value in list(vars(its).items())[1:])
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
