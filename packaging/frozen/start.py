"""Where the frozen app starts, whether as the window, the ``earmark`` command or a scan's worker."""

import multiprocessing
import os
import sys
from pathlib import Path


def start() -> None:
    """Do what the program's name and arguments ask for."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # On Windows, a program with no console has neither.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    multiprocessing.freeze_support()  # A worker does its work in here, and never returns.
    if sys.platform == "linux":
        _restore_environment()
    if sys.argv[1:] == ["--self-check"]:
        from self_check import self_check

        sys.exit(self_check())
    if Path(sys.argv[0]).stem.lower() == "earmark-app":
        from earmark.gui.shell.launch import launch

        sys.exit(launch(Path(sys.argv[1]).absolute() if sys.argv[1:] else None))
    from earmark.cli.main import main

    main()


def _restore_environment() -> None:
    """Keep the app's libraries from the browser or file manager that it starts, which they could crash."""
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So each worker sets its own up again.


if __name__ == "__main__":
    start()
