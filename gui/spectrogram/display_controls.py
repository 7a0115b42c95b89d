"""The controls for the spectrogram's FFT size, contrast and colour map."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.media.spectrograms.colour_maps import COLOUR_MAPS
from ..state.preferences import Preferences
from ..widgets.building_blocks import drop_down, row, text_label


class DisplayControls(QWidget):
    """The bar that sets how the spectrogram looks.

    Its values live in the preferences, whose signal announces a change.
    """

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        sizes = {f"FFT {2**power}": 2**power for power in range(7, 13)}
        maps = {"Auto colours": "", **{name: name for name in COLOUR_MAPS}}
        self.fft_size = drop_down(
            "FFT size: larger sharpens pitch and blurs time", sizes, preferences.get("fft_size", 512)
        )
        self.colour_map = drop_down("Colour map", maps, preferences.get("colour_map", ""))
        self.contrast = QSlider(Qt.Orientation.Horizontal)
        self.contrast.setMaximum(70)
        self.contrast.setAccessibleName("Contrast")
        self.contrast.setValue(preferences.get("contrast", 42))
        self.contrast.setFixedWidth(80)
        self.setLayout(row(self.fft_size, self.colour_map, text_label("Contrast", "quiet"), self.contrast))
        self.fft_size.currentIndexChanged.connect(
            lambda: preferences.set("fft_size", self.fft_size.currentData())
        )
        self.colour_map.currentIndexChanged.connect(
            lambda: preferences.set("colour_map", self.colour_map.currentData())
        )
        self.contrast.valueChanged.connect(lambda value: preferences.set("contrast", value))

    @property
    def range_db(self) -> float:
        """The range of levels in dB, from the background to the strongest colour."""
        return 85.0 - self.contrast.value()
