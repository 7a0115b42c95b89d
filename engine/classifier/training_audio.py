"""The choice of what audio, besides the labelled recordings themselves, rules are learnt from."""

from dataclasses import dataclass
from typing import ClassVar

from ..parameters.setting import FolderSetting, NumberSetting, Setting

_BACKGROUND = FolderSetting(
    "background", "Background", "Unlabelled audio in which your species are rare. It cuts false alarms."
)


@dataclass(frozen=True)
class PlainTraining:
    """Learning from the recordings as they are, and from any background audio."""

    background: str = ""

    copies: ClassVar = 0
    settings: ClassVar[tuple[Setting, ...]] = (_BACKGROUND,)


@dataclass(frozen=True)
class FieldTraining:
    """Learning also from copies of the recordings that sound as a distant bird does."""

    background: str = ""
    copies: int = 1

    settings: ClassVar[tuple[Setting, ...]] = (
        _BACKGROUND,
        NumberSetting("copies", "Copies", "Of each recording. More take longer.", 1, 4, whole=True),
    )


TrainingAudio = PlainTraining | FieldTraining
