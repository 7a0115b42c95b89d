"""Small pictures of instances, for the rule list and the gallery."""

from PySide6.QtCore import QObject, QRect
from PySide6.QtGui import QColor, QImage, QPainter

from ...engine.media.specimen import Specimen
from ...engine.media.spectrograms.colour_maps import COLOUR_MAPS
from ..state.loader import Loader
from ..state.preferences import Preferences


def _image(key: tuple[Specimen, int, int, str]) -> QImage:
    specimen, width, height, colour_map = key
    pixels = specimen.draw(width, height, colour_map)
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class Thumbnails(Loader):
    """A cache of instances' pictures, drawn in the background in the user's colour map."""

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(_image, capacity=600, parent=parent)
        self._preferences = preferences
        preferences.changed.connect(self.ready)

    def paint(self, painter: QPainter, rect: QRect, specimen: Specimen | None) -> None:
        """Draw a specimen's picture if it is ready, and a blank until then."""
        colour_map = self._preferences.colour_map
        scale = painter.device().devicePixelRatioF()
        size = (round(rect.width() * scale), round(rect.height() * scale))
        image = self.get((specimen, *size, colour_map)) if specimen else None
        if isinstance(image, QImage):
            painter.drawImage(rect, image)
        else:
            painter.fillRect(rect, QColor(COLOUR_MAPS[colour_map][0]))
