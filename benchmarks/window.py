"""How long the window goes without handling events, as a share of its 100 ms budget.

uv run benchmarks/window.py
"""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import NIPS4B
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from earmark.engine.snapshot.recording_list import RecordingList
from earmark.gui.shell.main_window import MainWindow
from earmark.gui.shell.responsiveness import keep_responsive
from earmark.gui.state.preferences import Preferences

BUDGET_S = 0.1


def measure(window: MainWindow, name: str, *steps: Callable[[], object], pause_s: float = 0.15) -> None:
    """Take the steps one by one, then wait for the worker, while a 2 ms timer looks for gaps."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    waiting = list(steps)
    started = last = due = busy_until = time.perf_counter()
    longest = 0.0

    def tick() -> None:
        nonlocal last, due, longest, busy_until
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if window.worker.busy:
            busy_until = now
        if waiting and now >= due:
            waiting.pop(0)()
            due = time.perf_counter() + pause_s
        elif not waiting and now > max(due, busy_until + 0.3):
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    took = f"; the task took {busy_until - started:.1f} s" if busy_until > started else ""
    print(
        f"{name}: longest gap {1000 * longest:.0f} ms ({longest / BUDGET_S:.2f} of budget){took}", flush=True
    )


def slowest_cancel(window: MainWindow, moments_s: list[float]) -> float:
    slowest = 0.0
    for moment_s in moments_s:
        loop = QEventLoop()
        window.commands.learn.trigger()
        QTimer.singleShot(round(1000 * moment_s), loop.quit)
        loop.exec()
        started = time.perf_counter()
        window.commands.cancel.trigger()
        while window.worker.busy:
            QApplication.processEvents()
        slowest = max(slowest, time.perf_counter() - started)
    return slowest


def main(scratch: Path) -> None:
    window = MainWindow(Preferences(scratch))
    keep_responsive(window)
    window.show()
    state, commands = window.state, window.commands
    measure(window, "Start", lambda: None)
    measure(window, "Try the example", commands.example.trigger)
    paths = (scratch / "p", NIPS4B / "audio", NIPS4B / "labels.csv")
    measure(window, "New project", lambda: window.controller.create(*paths))
    slowest = slowest_cancel(window, [0.5, 1.0])
    measure(window, "Learn, while stepping through", commands.learn.trigger, *[commands.next.trigger] * 40)
    slowest = max(slowest, slowest_cancel(window, [0.1, 0.4, 0.8, 1.2, 1.6, 2.0, 2.4]))
    print(f"Cancel: slowest {slowest:.2f} s ({slowest / 2:.2f} of its 2 s budget)")
    assert state.model and state.snapshot
    clicks = [
        lambda r=rule: state.select(label=r.label, rule=r.id, concept=r.conditions[0].concept)
        for rule in state.model.rules[::20]
    ]
    measure(window, "Click rules", *clicks, commands.clear.trigger)
    measure(window, "Cross-validate", commands.cross_validate.trigger)

    real = list(state.snapshot.recordings.values())
    many = RecordingList(replace(real[(id_ - 1) % len(real)], id=id_) for id_ in range(1, 50_001))
    large, panel = replace(state.snapshot, recordings=many), window.recordings
    bar = panel.table.verticalScrollBar()
    measure(window, "50,000 rows: show", lambda: state.show(large))
    measure(window, "50,000 rows: scroll", *[lambda at=at: bar.setValue(at) for at in range(0, 50_000, 2500)])
    measure(
        window,
        "50,000 rows: search",
        *[lambda n=n: panel.search.setText("file1 song"[:n]) for n in range(11)],
    )
    measure(window, "50,000 rows: click rules", *clicks, commands.clear.trigger)
    window.close()


if __name__ == "__main__":
    app = QApplication([])
    with TemporaryDirectory() as folder:
        main(Path(folder))
