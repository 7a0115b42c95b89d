"""The app's icon in each system's format, drawn from the one that the window uses."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from product import ROOT

_DRAWING = ROOT / "resources" / "icons" / "earmark.svg"
_PIXELS = 1024
_MAC_MARGIN = 100  # Or it would be larger than its neighbours in the Dock.


def write_icon(path: Path) -> Path:
    """Write the icon in every size that a .ico or a .icns file holds, and return the path."""
    margin = _MAC_MARGIN if path.suffix == ".icns" else 0
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        side = _PIXELS - 2 * margin
        QSvgRenderer(str(_DRAWING)).render(painter, QRectF(margin, margin, side, side))
    Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits())).save(path)
    return path
