"""An entry in a project's species list."""

import unicodedata
from dataclasses import dataclass

from .errors import SettingError


@dataclass(frozen=True)
class Species:
    label: str
    """The code that tables, rules and exports use."""
    common: str = ""
    scientific: str = ""

    @property
    def names(self) -> str:
        """Such as ``Wren, Troglodytes troglodytes``, without whatever the label already says."""
        return ", ".join(name for name in (self.common, self.scientific) if name and name != self.label)

    @property
    def title(self) -> str:
        return f"{self.label} ({self.names})" if self.names else self.label


def label_order(label: str) -> tuple[str, str]:
    return label.casefold(), label


def tidy_name(text: str) -> str:
    """One line with single spaces, spelt as the table readers spell it."""
    printing = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", printing).split())


def resolve_label(text: str, species: list[Species]) -> str:
    """The label that some typing stands for: a code, a title or a name from the list, or else a new label."""
    text = tidy_name(text)
    if not text:
        raise SettingError("a label needs a name")
    if any(each.label == text for each in species):
        return text
    for field in ("label", "title", "common", "scientific"):
        found = [each.label for each in species if getattr(each, field).casefold() == text.casefold()]
        if len(found) > 1:
            raise SettingError(f"{text!r} could be {' or '.join(found)}; choose one")
        if found:
            return found[0]
    return text
