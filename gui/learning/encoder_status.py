"""The line under the choice of features, which says what an encoder needs and offers to get it."""

from PySide6.QtWidgets import QPushButton, QWidget

from ...engine.catalogue import ENCODER
from ...engine.instances.encoders.choice import EncoderChoice
from ...engine.instances.encoders.folder import file_for
from ...engine.instances.encoders.published import BIRDNET, PUBLISHED
from ..widgets.building_blocks import STRETCH, row, text_label
from .encoder_dialog import EncoderDialog

_BUILT_IN = (
    "Built in, with nothing to download. For distant birds and\nother recorders, choose BirdNET in this list."
)
_OWN_FILE = "Any ONNX model that takes a window of sound."


class EncoderStatus(QWidget):
    """Whether the chosen encoder is on this computer and under what licence, with a button if it is not."""

    def __init__(self) -> None:
        super().__init__()
        self._features = ""
        self.text = text_label(role="quiet")
        self.get_button = QPushButton("Get it…", autoDefault=False)
        self.setLayout(row(self.text, STRETCH, self.get_button))
        self.get_button.clicked.connect(self._offer)

    def show_for(self, features: str) -> None:
        """Show the line for an entry of the catalogue, or for a published encoder by its name."""
        self._features = features
        missing = False
        if published := PUBLISHED.get(features):
            path = file_for(published)
            missing = path is None or not path.is_file()
            place = f"Needs one download of {published.download_size}." if missing else "On this computer."
            self.text.setText(f"{place}\n{published.terms}.")
        else:
            self.text.setText({ENCODER: _OWN_FILE, "birdnet": f"{BIRDNET.terms}."}.get(features, _BUILT_IN))
        self.get_button.setVisible(missing)

    def _offer(self) -> None:
        dialog = EncoderDialog(EncoderChoice(self._features), self)
        dialog.accepted.connect(lambda: self.show_for(self._features))
        dialog.open()
