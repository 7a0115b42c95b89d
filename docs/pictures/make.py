"""Take the manual's screenshots, by following the tutorial on the synthetic example.

uv run docs/pictures/make.py
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from earmark.engine.core.box import Box
from earmark.engine.core.rule import Condition
from earmark.engine.workflows.annotate import add_box
from earmark.engine.workflows.rule_edits import set_conditions
from earmark.gui.main_window import MainWindow
from earmark.gui.preferences import Preferences

FOLDER = Path(__file__).parent
LABEL = "Falling Whistler"


def settle(window: MainWindow) -> None:
    loop = QEventLoop()
    for _ in range(2):  # Once more for the pictures.
        while True:
            QTimer.singleShot(400, loop.quit)
            loop.exec()
            if not window.worker.busy:
                break


def take(window: MainWindow, name: str, part: QWidget | None = None) -> None:
    settle(window)
    window.spectrogram.transport.notice.hide()  # There may be no sound device where this runs.
    settle(window)
    (part or window).grab().save(str(FOLDER / f"{name}.png"), quality=0)


def main(scratch: Path) -> None:
    window = MainWindow(Preferences(scratch))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    state, commands = window.state, window.commands
    commands.example.trigger()
    settle(window)
    window.controller.cross_validate()
    settle(window)
    assert state.model
    rule, other = state.model.rules.for_label(LABEL)[0], state.model.rules.for_label("Hollow Dove")[0]
    state.select(label=LABEL, rule=rule.id, concept=rule.concepts[0])
    take(window, "rule")

    commands.review.trigger()
    for answer in (commands.yes, commands.yes):
        settle(window)
        answer.trigger()
    take(window, "review")

    assert state.fragment
    box = state.fragment.box
    around = Box(box.start_s - 0.04, box.end_s + 0.04, box.low_hz - 400, box.high_hz + 400)
    state.select(rule=None)
    commands.why.trigger()
    window.editor.change(
        add_box,
        state.selection.recording,
        around,
        LABEL,
        then=lambda id_: state.select(instance=None, annotation=id_, explained=None),
    )
    settle(window)
    commands.find_similar.trigger()
    take(window, "box")

    for title in ("Rules", "Concepts"):
        window.workspace.reveal(title)
    state.select(rule=rule.id)
    window.editor.correct(set_conditions, rule.id, [*rule.conditions, Condition(other.concepts[0], False)])
    take(window, "edit")

    commands.export_report.trigger()
    settle(window)
    take(window, "report", QApplication.activeModalWidget())
    if dialog := QApplication.activeModalWidget():
        dialog.close()

    commands.views["k"].trigger()
    charts = window.charts.window
    assert charts
    charts.resize(1240, 680)
    charts.run_button.click()
    settle(window)
    assert charts.chart
    charts.details.show_detail(charts.chart.choices["k = 20"]())
    take(window, "sweep", charts)
    charts.close()

    commands.examples["digits"].trigger()
    settle(window)
    assert state.model
    rule = state.model.rules.for_label("3")[0]
    state.select(label="3", rule=rule.id, concept=rule.concepts[0])
    take(window, "images")
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["EARMARK_USER"] = "you"
    app = QApplication([])
    with TemporaryDirectory() as folder:
        main(Path(folder))
