"""A slider for a threshold, which reports a move once it has come to rest."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.core.concept import MEMBERSHIP, THRESHOLDS
from .building_blocks import row, text_label


class ThresholdSlider(QWidget):
    moved = Signal(str, float)
    """Whose threshold it is, and its new value."""

    def __init__(self, lower: str, higher: str, tip: str) -> None:
        super().__init__()
        self._owner: str | None = None
        self._wanted: tuple[str, float] | None = None
        self._following = False
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(5)
        self.slider.setRange(round(100 * THRESHOLDS[0]), round(100 * THRESHOLDS[-1]))
        self.slider.setAccessibleName("Threshold")
        self.slider.setToolTip(tip)
        self._number = text_label(role="heading")
        self.setLayout(
            row(text_label(lower, "quiet"), self.slider, text_label(higher, "quiet"), self._number)
        )
        self._timer = QTimer(self, interval=200, singleShot=True)
        self._timer.timeout.connect(self._rest)
        self.slider.valueChanged.connect(self._slid)

    @property
    def value(self) -> float:
        return self.slider.value() / 100

    def move_to(self, threshold: float) -> None:
        if self._owner is not None:
            self.slider.setValue(round(100 * threshold))

    def show_value(self, owner: str | None, threshold: float | None) -> None:
        """A move that is still under way is left alone, unless it was of something else."""
        if self._wanted and self._wanted[0] == owner:
            return
        self._report()
        self._owner, self._following = owner, True
        self.slider.setValue(round(100 * (threshold or MEMBERSHIP)))
        self._following = False
        self.setEnabled(owner is not None)

    def _slid(self) -> None:
        self._number.setText(f"{self.value:.2f}")
        if self._owner is not None and not self._following:
            self._wanted = self._owner, self.value
            self._timer.start()

    def _rest(self) -> None:
        if self.slider.isSliderDown():
            self._timer.start()
        else:
            self._report()

    def _report(self) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted:
            self.moved.emit(*wanted)
