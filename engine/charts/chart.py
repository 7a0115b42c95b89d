"""Some plots, with the numbers behind them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from ..core.errors import SettingError
from ..formats.tables.csv_out import csv_rows
from ..reports.plots.kinds import Detail, Plot


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    plots: Sequence[Plot]
    header: Sequence[str]
    rows: Callable[[], Iterable[Sequence[object]]]
    """The numbers behind the plots, made when they are asked for."""
    notes: Sequence[str] = ()
    choices: Mapping[str, Callable[[], Detail]] = field(default_factory=dict)
    """The details that can be picked by name, without a pointer."""

    def save(self, path: str | PathLike[str]) -> None:
        """As .png, .pdf or .svg, or the numbers as .csv."""
        path = Path(path)
        if check_chart_path(path) == ".csv":
            with csv_rows(path, self.header) as write:
                for row in self.rows():
                    write([rounded(cell) for cell in row])
        else:
            from ..reports.plots.drawing import save_picture  # Matplotlib is slow to import.

            save_picture(self.title, self.plots, path)


def check_chart_path(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in (".png", ".pdf", ".svg", ".csv"):
        raise SettingError(f"{path} must end in .png, .pdf, .svg or .csv")
    return suffix


def rounded(cell: object) -> object:
    """For a table. An unknown number is left blank."""
    if isinstance(cell, float):
        return None if cell != cell else float(f"{cell:.6g}")
    return cell
