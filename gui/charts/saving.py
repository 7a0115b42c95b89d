"""Saving a chart where the user says."""

from pathlib import Path

from PySide6.QtWidgets import QLabel

from ...engine.charts.chart import Chart
from ...engine.runtime.matplotlib_lock import MATPLOTLIB
from ...engine.runtime.progress import Progress
from ..widgets.file_chooser import choose_destination
from .canvas import ChartCanvas


def save_chart(canvas: ChartCanvas, chart: Chart, title: str, suggestion: Path, message: QLabel) -> None:
    """Ask where to save a chart, write it on its canvas's thread, and say so in the label ``message``."""

    def start(path: Path) -> None:
        def write(progress: Progress) -> None:
            with MATPLOTLIB:
                chart.save(path, warn=progress.warn)

        canvas.worker.start("Saving", write, lambda _: message.setText(f"Wrote {path}"), quick=True)

    choose_destination(canvas.window(), title, suggestion, start)
