"""What a project's bags are made from."""

from enum import StrEnum
from typing import NamedTuple


class Medium(StrEnum):
    """The kind of data in a project, with the nouns that messages use for it."""

    AUDIO = "audio"
    IMAGES = "images"
    FEATURES = "feature bags"

    @property
    def unit(self) -> str:
        """What one labelled example is called."""
        return _WORDS[self].unit

    @property
    def part(self) -> str:
        """What one of its instances is called."""
        return _WORDS[self].part

    @property
    def parts(self) -> str:
        """The plural of `part`."""
        return _WORDS[self].parts

    def count_parts(self, number: int) -> str:
        """Return a number of instances in words, such as ``1 sound`` or ``1,200 patches``."""
        return f"{number:,} {self.part if number == 1 else self.parts}"


class _Nouns(NamedTuple):
    unit: str
    part: str
    parts: str


_WORDS = {
    Medium.AUDIO: _Nouns("recording", "sound", "sounds"),
    Medium.IMAGES: _Nouns("image", "patch", "patches"),
    Medium.FEATURES: _Nouns("bag", "instance", "instances"),
}
