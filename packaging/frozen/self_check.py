"""``earmark --self-check``: see that freezing lost none of the parts that are loaded only when needed."""

import io
import os
import pkgutil
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

_WORKER_WAIT_S = 120


def self_check() -> int:
    """Print a line for each part, and return 1 if any is missing or broken."""
    checks: dict[str, Callable[[], object]] = {
        "modules": _modules,
        "kernels": _kernels,
        "workers": _workers,
        "sound files": _sound_files,
        "pictures": _pictures,
        "time zones": lambda: ZoneInfo("America/Puerto_Rico"),
        "certificates": _certificates,
        "manual": _manual,
        "window": _window,
    }
    status = 0
    for name, check in checks.items():
        try:
            found = check()
        except Exception:
            traceback.print_exc()
            found = None
        print(f"{name}: {'ok' if found else 'FAILED'}", flush=True)
        status = status if found else 1
    return status


def _modules() -> bool:
    for name in ("earmark.engine", "earmark.gui", "earmark.cli"):
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            if "._kernels" not in module.name:  # ctypes loads these.
                import_module(module.name)
    return True


def _kernels() -> bool:
    from earmark.engine.media import kernels

    return kernels.library is not None


def _workers() -> bool:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_kernels).result(_WORKER_WAIT_S)


def _sound_files() -> bool:
    import soundfile

    return {"WAV", "FLAC", "OGG", "MP3"} <= soundfile.available_formats().keys()


def _pictures() -> bool:
    from matplotlib.figure import Figure
    from PIL import Image

    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, "Tōrea")
    for kind in ("png", "pdf", "svg"):
        figure.savefig(io.BytesIO(), format=kind)
    for kind in ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP"):
        Image.new("RGB", (8, 8)).save(file := io.BytesIO(), kind)
        Image.open(file, formats=[kind]).load()
    return True


def _certificates() -> bool:
    """Return whether an encoder's download could check its server. It makes no connection."""
    import ssl

    import pooch
    import requests.certs

    return bool(pooch.HTTPDownloader and ssl.create_default_context(cafile=requests.certs.where()))


def _manual() -> bool:
    from earmark.gui.manual.pages import manual_folder, read_pages

    return "install.md" in read_pages() and any(manual_folder().glob("pictures/*.png"))


def _window() -> bool:
    """Paint the window unseen, with settings of its own."""
    from PySide6.QtWidgets import QApplication

    from earmark.gui.shell.main_window import MainWindow
    from earmark.gui.state.preferences import Preferences

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication([])
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        window = MainWindow(Preferences(Path(folder)))
        painted = not (window.grab().isNull() or window.windowIcon().pixmap(32).isNull())
        window.close()
        app.processEvents()
    return painted
