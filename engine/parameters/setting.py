"""A value that the user may set, described once for the app's forms and the command line."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from ..core.errors import SettingError
from ..core.stored_paths import is_foreign

Value = float | bool | str | None

_SWITCH_WORDS = {
    **dict.fromkeys(("on", "yes", "true", "1"), True),
    **dict.fromkeys(("off", "no", "false", "0"), False),
}


@dataclass(frozen=True)
class Setting(ABC):
    """The description of one of a method's settings.

    ``key`` is the name of the constructor's argument, and ``title`` and ``help`` are shown to the user.
    """

    key: str
    title: str
    help: str

    @abstractmethod
    def parse(self, value: Any) -> Value:
        """Return what ``value`` stands for, or raise `SettingError`."""


@dataclass(frozen=True)
class NumberSetting(Setting):
    """A number from ``minimum`` to ``maximum``, both included."""

    minimum: float
    maximum: float
    unit: str = ""
    whole: bool = False
    automatic: bool = False
    """Whether ``auto`` (None in Python) is allowed, to let the method choose."""

    def parse(self, value: Any) -> float | None:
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


@dataclass(frozen=True)
class SwitchSetting(Setting):
    """A choice of on or off."""

    def parse(self, value: Any) -> bool:
        state = _SWITCH_WORDS.get(str(value).casefold())
        if state is None:
            raise SettingError(f"{self.key} must be on or off, not {value!r}")
        return state


@dataclass(frozen=True)
class ChoiceSetting(Setting):
    """One of a few lower-case words."""

    options: tuple[str, ...]

    def parse(self, value: Any) -> str:
        if (word := str(value).casefold()) not in self.options:
            raise SettingError(f"{self.key} must be one of {', '.join(self.options)}, not {value!r}")
        return word


@dataclass(frozen=True)
class FileSetting(Setting):
    """A file's path, made absolute, or empty for none."""

    kind: ClassVar[str] = "file"

    def parse(self, value: Any) -> str:
        if not isinstance(value, str | PathLike):
            raise SettingError(f"{self.key} must be the path of a {self.kind}, not {value!r}")
        if isinstance(value, str) and is_foreign(value):
            return value  # A model is the same one on every system.
        return str(Path(value).expanduser().absolute()) if value else ""


@dataclass(frozen=True)
class FolderSetting(FileSetting):
    """A folder's path, made absolute, or empty for none."""

    kind: ClassVar[str] = "folder"


@dataclass(frozen=True)
class NameOrFileSetting(FileSetting):
    """One of a few lower-case names, or else a file's path."""

    names: tuple[str, ...]

    def parse(self, value: Any) -> str:
        if isinstance(value, str) and value.casefold() in self.names:
            return value.casefold()
        if not value:
            raise SettingError(f"{self.key} must be {', '.join(self.names)} or the path of a file")
        return super().parse(value)


@dataclass(frozen=True)
class TextSetting(Setting):
    """Any text, or empty for none."""

    def parse(self, value: Any) -> str:
        if not isinstance(value, str):
            raise SettingError(f"{self.key} must be text, not {value!r}")
        return value


@dataclass(frozen=True)
class RecordedSetting(TextSetting):
    """Text that Earmark fills in and a model keeps. The user is not asked for it."""


def parsed_settings(method: Any) -> dict[str, Any]:
    """Return the checked value of each of a method's ``settings``, from its attribute of the same name."""
    return {setting.key: setting.parse(getattr(method, setting.key)) for setting in method.settings}


def setting_text(value: Value) -> str:
    """Return a setting's value as the user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if value is None:
        return "auto"
    return value if isinstance(value, str) else f"{value:g}"
