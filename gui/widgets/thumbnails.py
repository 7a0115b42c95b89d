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
    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(_image, 600, parent)
        self._preferences = preferences
        preferences.changed.connect(self.ready)

    def paint(self, painter: QPainter, rect: QRect, fragment: Specimen | None) -> None:
        """Draw the picture if it is ready, and a blank until then."""
        colour_map, scale = self._preferences.colour_map, painter.device().devicePixelRatioF()
        size = (round(rect.width() * scale), round(rect.height() * scale))
        image = fragment and self.get((fragment, *size, colour_map))
        if isinstance(image, QImage):
            painter.drawImage(rect, image)
        else:
            painter.fillRect(rect, QColor(COLOUR_MAPS[colour_map][0]))
