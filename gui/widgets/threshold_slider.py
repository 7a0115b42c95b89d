"""A slider for a threshold, which reports a move once it has come to rest."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from ...engine.core.concept import MEMBERSHIP, THRESHOLDS
from .building_blocks import row, text_label


class ThresholdSlider(QWidget):
    """A slider for the threshold of one owner at a time, such as a label or a concept.

    ``lower`` and ``higher`` are the captions at its ends.
    """

    moved = Signal(str, float)
    """The slider has come to rest. It carries the threshold's owner and its new value."""

    def __init__(self, lower: str, higher: str, tip: str) -> None:
        super().__init__()
        self._owner: str | None = None
        self._pending_move: tuple[str, float] | None = None
        self._syncing = False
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
        self._timer.timeout.connect(self._report_if_released)
        self.slider.valueChanged.connect(self._note_move)

    @property
    def value(self) -> float:
        """The threshold that the slider shows, from 0 to 1."""
        return self.slider.value() / 100

    def move_to(self, threshold: float) -> None:
        """Move the slider as the user would, so that the move is reported."""
        if self._owner is not None:
            self.slider.setValue(round(100 * threshold))

    def show_value(self, owner: str | None, threshold: float | None) -> None:
        """Show an owner's threshold without reporting it as a move. With no owner, the slider is disabled.

        A move that is still under way is left alone if it is this owner's, and reported at once if not.
        """
        if self._pending_move and self._pending_move[0] == owner:
            return
        self._report()
        self._owner = owner
        self._syncing = True
        self.slider.setValue(round(100 * (threshold or MEMBERSHIP)))
        self._syncing = False
        self.setEnabled(owner is not None)

    def _note_move(self) -> None:
        self._number.setText(f"{self.value:.2f}")
        if self._owner is not None and not self._syncing:
            self._pending_move = self._owner, self.value
            self._timer.start()

    def _report_if_released(self) -> None:
        if self.slider.isSliderDown():
            self._timer.start()
        else:
            self._report()

    def _report(self) -> None:
        move, self._pending_move = self._pending_move, None
        if move:
            self.moved.emit(*move)
