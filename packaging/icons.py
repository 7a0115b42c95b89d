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
_SIDE_SIZE = (328, 628)  # Twice NSIS's own, for fine screens.
_SIDE_COLOUR = "#e3eef8"


def write_icon(path: Path) -> Path:
    """Write the icon in every size that a .ico or a .icns file holds, and return the path."""
    _drawn(margin=_MAC_MARGIN if path.suffix == ".icns" else 0).save(path)
    return path


def write_side_picture(path: Path) -> None:
    """Write the picture that stands beside the text in the Windows installer."""
    width = _SIDE_SIZE[0]
    picture, icon = Image.new("RGB", _SIDE_SIZE, _SIDE_COLOUR), _drawn(margin=200).resize((width, width))
    picture.paste(icon, (0, 0), icon)
    picture.save(path)


def _drawn(margin: int) -> Image.Image:
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        side = _PIXELS - 2 * margin
        QSvgRenderer(str(_DRAWING)).render(painter, QRectF(margin, margin, side, side))
    return Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits()))
