"""Starting the app."""

import gc
import os
import signal
import sys
from pathlib import Path

from ...engine.core.errors import EarmarkError


def launch(project: Path | None = None, *, example: str | None = None) -> int:
    """Run the app until its window closes, and return the exit status.

    It opens the named ``example``, or else the ``project`` folder or audio file, or else the welcome page.
    """
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not has_display:
        raise EarmarkError(
            "there is no display to open a window on; `earmark --help` lists what works without one"
        )
    gc.disable()  # It would take a fifth of the start. The window collects on its own timer.
    try:
        from .application import Application
    except ImportError as error:
        raise EarmarkError(
            f"Qt cannot start ({error}); the README and docs/install.md list the libraries that it needs"
        ) from error
    from ..state.preferences import Preferences
    from .main_window import MainWindow
    from .responsiveness import keep_responsive

    app = Application()
    window = MainWindow(Preferences())
    app.file_given.connect(window.controller.open)
    keep_responsive(window)
    window.crash_log.install()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    if example:
        window.controller.open_example(example)
    elif project:
        window.controller.open(project)
    return app.exec()
