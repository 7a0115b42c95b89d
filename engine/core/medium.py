"""What a project's bags are made from."""

from enum import StrEnum


class Medium(StrEnum):
    AUDIO = "audio"
    IMAGES = "images"
    FEATURES = "feature bags"

    @property
    def unit(self) -> str:
        """What one labelled example is called."""
        return _WORDS[self][0]

    @property
    def part(self) -> str:
        """What one of its instances is called."""
        return _WORDS[self][1]

    @property
    def parts(self) -> str:
        return _WORDS[self][2]

    def count_parts(self, number: int) -> str:
        return f"{number:,} {self.part if number == 1 else self.parts}"


_WORDS = {
    Medium.AUDIO: ("recording", "sound", "sounds"),
    Medium.IMAGES: ("image", "patch", "patches"),
    Medium.FEATURES: ("bag", "instance", "instances"),
}
