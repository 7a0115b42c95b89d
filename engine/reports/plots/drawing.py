"""Drawing plots with Matplotlib, for files and for the app alike, and finding what a click has hit."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib import colors, patches, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...runtime.atomic_files import replacing
from .kinds import Bars, Columns, Detail, Grid, Lines, Plot, Scatter, Tiles
from .palette import GROUP_COLOURS

Hit = Callable[[float, float], Detail | None]
"""From a point in a plot's own units. It also marks the place."""

_MARK = "#f5a300"
_REACH_PX = 10
_NAMES_AN_INCH, _MOST_INCHES = 9.5, 28
_MOST_NAMED_RINGS = 60
_COLUMN_COLOURS = {
    "Verified": "#0d6b33",
    "Unverified": "#7db4e3",
    "Analysed": "#8a9099",
    "Not analysed": _MARK,
}
_REFERENCES = ("Always absent", "Published")


class Inks(NamedTuple):
    ground: str = "#ffffff"
    text: str = "#1d2329"
    faint: str = "#a9b1ba"


@contextmanager
def styled(inks: Inks) -> Iterator[None]:
    """Ticks are made as a figure is rendered, so rendering belongs in here too."""
    look: Any = {
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), inks.text),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), inks.faint),
        **dict.fromkeys(("axes.facecolor", "legend.facecolor"), inks.ground),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
        "text.parse_math": False,  # A label may have dollar signs in it.
        "font.size": 8.5,
        "axes.titlesize": 9.5,
        "grid.alpha": 0.3,
        "legend.edgecolor": "none",
    }
    with matplotlib.rc_context(look), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        yield


def draw_plots(figure: Figure, plots: Sequence[Plot], inks: Inks) -> dict[Axes, Hit]:
    figure.clear()
    figure.set_facecolor(inks.ground)
    hits = {}
    with styled(inks):
        for at, plot in enumerate(plots, 1):
            axes = figure.add_subplot(*_arrangement(len(plots)), at)
            axes.set_title(plot.title, loc="left")
            hits[axes] = _DRAWERS[type(plot)](axes, plot)
    return hits


def save_picture(title: str, plots: Sequence[Plot], path: Path) -> None:
    rows, columns = _arrangement(len(plots))
    # Large enough to name every row and column of a grid, within reason.
    cells = [(len(plot.columns), len(plot.rows)) for plot in plots if isinstance(plot, Grid)] or [(0, 0)]
    least = (10, 7.5) if len(plots) == 1 else (5, 3.8)
    width, height = np.clip(
        np.max(cells, axis=0) / _NAMES_AN_INCH + (2.5, 1.8), least, _MOST_INCHES / columns
    )
    figure = Figure((width * columns, height * rows), layout="constrained")
    draw_plots(figure, plots, Inks())
    with styled(Inks()), replacing(path) as temporary:
        figure.suptitle(title, fontsize=11, fontweight="bold", wrap=True)
        figure.savefig(temporary, format=path.suffix[1:].lower(), dpi=130)


def _arrangement(count: int) -> tuple[int, int]:
    columns = min(count, 2 if count <= 4 else 3)
    return -(-count // columns), columns


def _lines(axes: Axes, plot: Lines) -> Hit:
    for at, (name, values) in enumerate(plot.series.items()):
        look: Any = {"color": GROUP_COLOURS[at % len(GROUP_COLOURS)], "marker": "o", "markersize": 3.5}
        look = {"color": "#8a9099", "linestyle": "--"} if name.startswith(_REFERENCES) else look
        axes.plot(plot.x, np.array(values, float), label=name, **look)
    if plot.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        if max(plot.x) < 300 * min(plot.x):
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.set_xlabel(plot.x_title)
    axes.grid(True)
    axes.legend()
    mark = axes.axvline(plot.x[0], color=_MARK, visible=False)

    def hit(x: float, _: float) -> Detail | None:
        at = int(np.abs(np.log(np.array(plot.x) / x) if plot.log_x else np.array(plot.x) - x).argmin())
        mark.set(xdata=[plot.x[at]] * 2, visible=bool(plot.detail))
        return plot.detail and plot.detail(at)

    return hit


def _bars(axes: Axes, plot: Bars) -> Hit:
    places, height = np.arange(len(plot.names)), 0.8 / len(plot.series)
    for at, (name, values) in enumerate(plot.series.items()):
        colour = "#8a9099" if name.startswith(_REFERENCES) else GROUP_COLOURS[at % len(GROUP_COLOURS)]
        lengths = [value or 0 for value in values]
        bars = axes.barh(places - 0.4 + (at + 0.5) * height, lengths, height, color=colour, label=name)
        if len(places) * len(plot.series) <= 20:
            axes.bar_label(bars, ["–" if value is None else f"{value:.3g}" for value in values], padding=2)
    _name_ticks(axes.yaxis, plot.names)
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.margins(x=0.15)
    if len(plot.series) > 1:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.07), ncols=len(plot.series))

    def hit(_: float, y: float) -> Detail | None:
        return plot.detail(round(y)) if plot.detail and round(y) in places else None

    return hit


def _columns(axes: Axes, plot: Columns) -> Hit:
    places, base = np.arange(len(plot.names)), np.zeros(len(plot.names))
    edges = (places[:, None] + (-0.42, 0.42)).ravel()  # One outline is far quicker than a patch a column.

    def with_gaps(heights: np.ndarray) -> np.ndarray:
        return np.column_stack([heights, np.zeros(len(places))]).ravel()[:-1]

    for name, values in plot.series.items():
        top = base + values
        look: Any = {"fill": True, "linewidth": 0, "color": _COLUMN_COLOURS.get(name, GROUP_COLOURS[0])}
        axes.stairs(with_gaps(top), edges, baseline=with_gaps(base), label=name, **look)
        base = top
    if any(plot.unknown):
        look = {"fill": True, "linewidth": 0, "color": "#8a9099", "alpha": 0.2, "label": "No data"}
        unknown, across = np.array(plot.unknown, float), axes.get_xaxis_transform()
        axes.stairs(unknown, np.arange(len(places) + 1) - 0.5, transform=across, **look)
    axes.set(xlim=(-0.5, len(places) - 0.5), ylim=(0, 1.18 * base.max() or 1))
    _name_ticks(axes.xaxis, plot.names, 10 / max(map(len, plot.names)))
    axes.grid(True, axis="y")
    axes.legend(loc="upper right", ncols=3, borderaxespad=0.1)
    return lambda x, y: None


def _grid(axes: Axes, plot: Grid) -> Hit:
    shades = colors.LinearSegmentedColormap.from_list("", [axes.get_facecolor(), GROUP_COLOURS[0]])
    shades = shades.with_extremes(bad=(0.5, 0.5, 0.5, 0.15))
    image = axes.imshow(plot.values, cmap=shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    if not np.isin(plot.values, (0, 1)).all():
        axes.figure.colorbar(image, shrink=0.7, format="{x:g}")
    _name_ticks(axes.yaxis, plot.rows)
    _name_ticks(axes.xaxis, plot.columns)
    axes.tick_params(labelsize=7)
    axes.tick_params("x", labelrotation=90)
    mark = axes.add_patch(
        patches.Rectangle((0, 0), 1, 1, fill=False, color=_MARK, linewidth=2, visible=False)
    )

    def hit(x: float, y: float) -> Detail | None:
        row, column = round(y), round(x)
        if not (plot.detail and row in range(len(plot.rows)) and column in range(len(plot.columns))):
            return None
        mark.set(xy=(column - 0.5, row - 0.5), visible=True)
        return plot.detail(row, column)

    return hit


def _scatter(axes: Axes, plot: Scatter) -> Hit:
    size = 4.5 if len(plot.points) < 4000 else 2.5
    for at, (name, rows) in enumerate(plot.groups.items()):
        colour = GROUP_COLOURS[at % len(GROUP_COLOURS)]
        look: Any = {"markersize": size, "markeredgewidth": 0, "alpha": 0.6, "rasterized": True}
        axes.plot(*plot.points[rows].T, "o", color=colour, label=name[:40], **look)
    ink = matplotlib.rcParams["text.color"]
    faint = float(np.clip(5 / max(len(plot.rings), 1), 0.12, 0.6))  # Many rings must not hide the points.
    for ring in plot.rings:
        width, height = (2 * half for half in ring.half_widths)
        axes.add_artist(patches.Ellipse(ring.centre, width, height, fill=False, color=ink, alpha=faint))
        if len(plot.rings) <= _MOST_NAMED_RINGS:
            axes.annotate(ring.name, ring.centre, (4, 4), textcoords="offset points")
    centres = np.array([ring.centre for ring in plot.rings]).reshape(-1, 2)
    axes.plot(*centres.T, "+", color=ink, markersize=9)
    axes.set(xlabel=plot.axes[0], ylabel=plot.axes[1])
    if np.ptp(plot.points, axis=0).max() < 30 * np.ptp(plot.points, axis=0).min():
        axes.set_aspect("equal", "datalim")
    axes.legend(loc="upper right", markerscale=2)
    (mark,) = axes.plot([], [], "o", color=_MARK, fillstyle="none", markersize=12, markeredgewidth=2)

    def hit(x: float, y: float) -> Detail | None:
        for places, detail in ((centres, plot.ring_detail), (plot.points, plot.detail)):
            apart = np.hypot(*(axes.transData.transform(places) - axes.transData.transform((x, y))).T)
            if detail and apart.min(initial=np.inf) < _REACH_PX:
                mark.set_data(places[[apart.argmin()]].T)
                return detail(int(apart.argmin()))
        return None

    return hit


def _tiles(axes: Axes, plot: Tiles) -> Hit:
    columns = int(np.ceil(np.sqrt(len(plot.pictures))))
    for at, (caption, picture) in enumerate(plot.pictures.items()):
        row, column = divmod(at, columns)
        axes.imshow(picture, cmap="gray", vmin=0, vmax=255, extent=(column, column + 0.7, row + 0.7, row))
        axes.text(column + 0.35, row + 0.73, caption, ha="center", va="top", fontsize=7)
    axes.set(xlim=(-0.2, columns), ylim=(-(-len(plot.pictures) // columns), 0))
    axes.set_axis_off()
    return lambda x, y: None


def _name_ticks(axis: Any, names: Sequence[str], an_inch: float = _NAMES_AN_INCH) -> None:
    """As many names as there is room for, and more on zooming in."""

    def name(place: float, _: int) -> str:
        text = names[round(place)] if place == round(place) and round(place) in range(len(names)) else ""
        return text if len(text) <= 30 else f"{text[:14]}…{text[-14:]}"

    class Locator(ticker.Locator):
        def __call__(self) -> list[int]:
            low, high = sorted(axis.get_view_interval())
            pixels = axis.axes.bbox.height if axis.axis_name == "y" else axis.axes.bbox.width
            step = int(np.ceil((high - low) / max(pixels / axis.figure.dpi * an_inch, 1)))
            return list(range(max(0, int(np.ceil(low))), min(len(names), int(high) + 1), max(step, 1)))

    axis.set_major_locator(Locator())
    axis.set_major_formatter(ticker.FuncFormatter(name))


_DRAWERS: dict[type, Callable[[Axes, Any], Hit]] = {
    Lines: _lines, Bars: _bars, Columns: _columns, Grid: _grid, Scatter: _scatter, Tiles: _tiles,
}  # fmt: skip
