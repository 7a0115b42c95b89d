"""A value that the user may set, described once for the app's forms and the command line."""

from dataclasses import dataclass
from typing import Any

from .errors import SettingError


@dataclass(frozen=True)
class Setting:
    key: str
    title: str
    help: str
    minimum: float
    maximum: float
    unit: str = ""
    whole: bool = False
    automatic: bool = False
    """Whether ``auto`` (None in Python) is allowed, to let the method choose."""

    def parse(self, value: Any) -> float | None:
        """Return the number that ``value`` stands for, or raise `SettingError`."""
        if self.automatic and value in (None, "auto"):
            return None
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = float("nan")
        if not self.minimum <= number <= self.maximum or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            alternative = ", or auto" if self.automatic else ""
            raise SettingError(
                f"{self.key} must be {kind} from {self.minimum:g} to {self.maximum:g}{alternative}, "
                f"not {value!r}"
            )
        return int(number) if self.whole else number
