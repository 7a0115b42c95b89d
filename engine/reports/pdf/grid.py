"""A detection history's grids as PDF tables, in blocks that fit the page."""

from collections.abc import Callable, Iterator
from typing import Any

from reportlab.lib.colors import HexColor, white
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Table

from ...core.detection_history import DetectionHistory, SiteStatus
from ..season_content import MOST_COLUMNS, column_blocks
from .text import REGULAR, Typesetter

_SITE_WIDTH = 84
_NOTHING = "/"  # Where the other formats hatch a cell.
_GROUNDS = {
    SiteStatus.VERIFIED: HexColor("#0d7a35"),
    SiteStatus.UNVERIFIED: HexColor("#ffe9ad"),
    SiteStatus.NOT_DETECTED: HexColor("#eef1f4"),
}
_STYLE = [
    ("FONT", (0, 0), (-1, -1), REGULAR, 6, 7),
    ("ALIGN", (0, 0), (-1, -1), "CENTER"),
    ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
    *((f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")),
    *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("TOP", "BOTTOM")),
    ("GRID", (0, 0), (-1, -1), 0.8, white),
]


def status_grids(history: DetectionHistory, text: Typesetter, width: float) -> Iterator[Table]:
    """Yield the legend, and then the grid of signs and songs."""

    def cell(site: int, occasion: int) -> str:
        sign = SiteStatus(history.statuses[site, occasion]).sign
        return sign + history.songs_text(site, occasion) if sign else _NOTHING

    row: list[Any] = []
    style: Any = [*_STYLE, *((("LEFTPADDING", (at, 0), (at, 0), 4)) for at in range(1, 8, 2))]
    for status, words in history.legend.items():
        style += _colours(status, len(row), 0)
        row += [status.sign or _NOTHING, text(words, "small")]
    yield Table([row], [20, 104] * len(SiteStatus), style=style, hAlign="LEFT", spaceAfter=4)
    yield from _blocks(history, cell, text, width, coloured=True)


def effort_grids(history: DetectionHistory, text: Typesetter, width: float) -> Iterator[Table]:
    """Yield the grid of the minutes analysed."""
    return _blocks(history, history.minutes_text, text, width, coloured=False)


def _blocks(
    history: DetectionHistory,
    cell: Callable[[int, int], str],
    text: Typesetter,
    width: float,
    *,
    coloured: bool,
) -> Iterator[Table]:
    blocks, cell_width = column_blocks(history), (width - _SITE_WIDTH) / MOST_COLUMNS
    longest = max(stringWidth(site.site, REGULAR, 7) for site in history.sites)
    site_width = max(_SITE_WIDTH, min(longest, width - cell_width * len(blocks[0])))
    for columns in blocks:
        days = [history.dates[at] for at in columns]
        rows: list[list[Any]] = [
            [
                text(f"{days[0].year}{'' if coloured else ', minutes'}", "small label"),
                *(f"{day.day}\n{day:%b}" for day in days),
            ]
        ]
        style: Any = list(_STYLE)
        for site, summary in enumerate(history.sites):
            rows.append([text(summary.site, "small"), *(cell(site, at) for at in columns)])
            for column, at in enumerate(columns, 1):
                status = SiteStatus(history.statuses[site, at])
                if not coloured:
                    status = (
                        SiteStatus.NOT_DETECTED if history.analysed_s[site, at] else SiteStatus.NOT_ANALYSED
                    )
                style += _colours(status, column, site + 1)
        widths = [site_width, *[cell_width] * len(columns)]
        yield Table(rows, widths, style=style, repeatRows=1, hAlign="LEFT", spaceAfter=6)


def _colours(status: SiteStatus, column: int, row: int) -> list[tuple[Any, ...]]:
    """Return the style commands that colour one cell."""
    place = ((column, row), (column, row))
    if status is SiteStatus.NOT_ANALYSED:
        return [("TEXTCOLOR", *place, HexColor("#8a9099"))]
    ink = [("TEXTCOLOR", *place, white)] if status is SiteStatus.VERIFIED else []
    return [("BACKGROUND", *place, _GROUNDS[status]), *ink]
