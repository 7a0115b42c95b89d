"""The result of an analysis view, and saving it as a picture or a table."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from ..core.errors import SettingError
from ..formats.tables.csv_out import Warn, csv_rows
from ..parameters.arguments import checked_path
from ..reports.plots.kinds import Detail, Plot


@dataclass(frozen=True, eq=False)
class Chart:
    """Some plots under one title, with the numbers behind them and notes on how to read them."""

    title: str
    plots: Sequence[Plot]
    header: Sequence[str]
    """The headings of the columns of ``rows``."""
    rows: Callable[[], Iterable[Sequence[object]]]
    """The numbers behind the plots, made when they are asked for."""
    notes: Sequence[str] = ()
    choices: Mapping[str, Callable[[], Detail]] = field(default_factory=dict)
    """The details that can be picked by name, without a pointer."""

    def save(self, path: str | PathLike[str], *, warn: Warn = warnings.warn) -> None:
        """Save the plots as .png, .pdf or .svg, or the numbers as .csv, as the path's suffix says.

        ``warn`` is told if there are more rows than a spreadsheet can show.
        """
        path = checked_path(path, "path")
        if check_chart_path(path) == ".csv":
            with csv_rows(path, self.header, warn=warn) as write:
                for row in self.rows():
                    write([rounded(cell) for cell in row])
        else:
            from ..reports.plots.drawing import save_picture  # Matplotlib is slow to import.

            save_picture(self.title, self.plots, path)


def check_chart_path(path: Path) -> str:
    """Return a path's suffix in lower case, or raise `SettingError` if a chart cannot be saved so."""
    if (suffix := path.suffix.lower()) not in (".png", ".pdf", ".svg", ".csv"):
        raise SettingError(f"{path} must end in .png, .pdf, .svg or .csv")
    return suffix


def rounded(cell: object) -> object:
    """Return a table's cell with any float rounded to six significant digits, and NaN as None."""
    if isinstance(cell, float):
        return None if math.isnan(cell) else float(f"{cell:.6g}")
    return cell
