"""Interpreter settings that keep the window smooth, and safe, while other threads work."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer
from threadpoolctl import threadpool_limits

from ..state.app_state import AppState

_FULL_COLLECTION_EVERY = 300


def keep_responsive(owner: QObject) -> None:
    """Tune thread switching and BLAS for the window, and collect garbage only on a timer of ``owner``."""
    # Painting takes the interpreter lock many times a frame, and by default waits 5 ms for it each time.
    if sys.platform == "win32":
        # Its waits are in whole milliseconds, so a shorter one would spin. Unasked, its clock ticks every 16.
        ctypes.WinDLL("winmm").timeBeginPeriod(1)
        sys.setswitchinterval(0.001)
    else:
        sys.setswitchinterval(0.0005)
    # Waking a pool of BLAS threads costs more than matching one clip, and they then spin on the other cores.
    threadpool_limits(1, "blas")
    # Left alone, the collector runs on whichever thread allocates, and Qt crashes if that frees a widget.
    gc.freeze()
    gc.disable()
    # A full collection would walk every one of a project's records, which have no cycles to find.
    if state := owner.findChild(AppState):
        state.project_changed.connect(gc.freeze)
    ticks = 0

    def collect() -> None:
        nonlocal ticks
        ticks += 1
        full = ticks % _FULL_COLLECTION_EVERY == 0
        gc.collect(generation=2 if full else 1)

    timer = QTimer(owner, interval=200)
    timer.timeout.connect(collect)
    timer.start()
