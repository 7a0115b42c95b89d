"""Saving a chart where the user says."""

from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from ...engine.charts.chart import Chart
from ...engine.core.errors import EarmarkError
from ..widgets.file_chooser import choose_destination
from ..widgets.messages import show_error


def save_chart(window: QWidget, chart: Chart, title: str, suggestion: Path, message: QLabel) -> None:
    """Ask where to save a chart, write it there, and say so in the label ``message``."""

    def write(path: Path) -> None:
        # Here and not in the worker, since Matplotlib cannot draw on two threads at once.
        try:
            chart.save(path)
        except EarmarkError as error:
            show_error(window, error)
        else:
            message.setText(f"Wrote {path}")

    choose_destination(window, title, suggestion, write)
