"""The encoder that a method names: recording it by content, and finding its file again."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from ...core.errors import EarmarkError, InputError, SettingError
from .encoder import Encoder
from .fingerprints import EncoderId, sha256_of
from .folder import encoder_folder, file_for, file_in_variable, is_spoilt, models_in
from .loading import load_encoder
from .published import PUBLISHED, PublishedEncoder, published_as


class MissingEncoder(EarmarkError):
    """The encoder's file is not on this computer. The message says how to get it from the command line."""

    def __init__(self, message: str, choice: "EncoderChoice") -> None:
        super().__init__(message, choice)
        self.choice = choice

    def __str__(self) -> str:
        return self.args[0]


@dataclass(frozen=True)
class EncoderChoice:
    """An encoder and how it is called. What is None or empty is worked out by `recorded`."""

    source: str
    """A published encoder's name, or a file's path. With an ``id``, it is only where to look first."""
    rate: int | None = None
    window_s: float | None = None
    peak: float | None = None
    output: str = ""
    id: EncoderId | None = None

    @property
    def published(self) -> PublishedEncoder | None:
        """The published encoder that it is, or is a version of."""
        return PUBLISHED.get(self.source) or (published_as(self.id.sha256) if self.id else None)

    @property
    def downloadable(self) -> PublishedEncoder | None:
        """The published encoder whose download is this very file."""
        return published_as(self.id.sha256) if self.id else PUBLISHED.get(self.source)

    @property
    def title(self) -> str:
        """What to call it."""
        return self.published.title if self.published else PureWindowsPath(self.source).name  # Either slash.

    @property
    def label(self) -> str:
        """Its title, with the start of its digest."""
        return f"{self.title} (SHA-256 {self.id.sha256[:12]}…)" if self.id else self.title

    @property
    def licence_caution(self) -> str:
        """A sentence without its full stop, if the encoder is known not to be for commercial use."""
        known = self.published
        return f"{known.title} is licensed under {known.terms}" if known and not known.commercial else ""

    @property
    def width(self) -> int:
        """How many numbers its embedding has."""
        known = self.recorded().id
        assert known is not None
        return known.width

    def recorded(self) -> "EncoderChoice":
        """Return the choice with its id and all else filled in. Only one without an id reads any file.

        A name whose file is not here yet stands for the published file.
        """
        if self.id is not None:
            return self
        named = PUBLISHED.get(self.source)
        path = file_for(named) if named else Path(self.source)
        if named and (path is None or is_spoilt(path)):
            return self._as_published(named)
        assert path is not None
        if not path.is_file():
            raise InputError(path, f"is not a file; an encoder is {', '.join(PUBLISHED)} or a model's path")
        sha256 = sha256_of(path)
        if (published := published_as(sha256)) and named in (None, published):
            return self._as_published(published)
        if named:
            self._check_suits(named.title, named.sample_rate, named.window_s)
            encoder = load_version_of(named, path)
        else:
            encoder = load_encoder(path, self.rate, self.window_s, self.output)
            self._check_suits(path.name, encoder.sample_rate, encoder.window_s)
        found = EncoderId(sha256, path.stat().st_size, encoder.width)
        peak = self.peak or encoder.peak
        return EncoderChoice(self.source, encoder.sample_rate, encoder.window_s, peak, encoder.output, found)

    def afresh(self) -> "EncoderChoice":
        """Return the choice as it was before it was recorded, so that any version of it will do."""
        return EncoderChoice(self.source)

    def file(self) -> Path | None:
        """Return a file with the recorded content, or None if there is none in the usual places."""
        known = self.recorded().id
        return next((path for path in self._places() if known and known.is_of(path)), None)

    def load(self) -> Encoder:
        """Return the encoder, or raise `MissingEncoder`. No file but the recorded one is ever run."""
        choice = self.recorded()
        path = choice.file()
        if path is None:
            raise MissingEncoder(f"{choice._absence()}; {choice._advice()}", choice)
        encoder = load_encoder(path, choice.rate, choice.window_s, choice.output)
        if encoder.width != choice.width:
            raise InputError(path, f"gives {encoder.width} numbers, but {choice.width} were recorded")
        return replace(encoder, peak=choice.peak)

    def other_file(self) -> Path | None:
        """Return the file that now lies where the encoder was chosen from, whatever it holds."""
        named = PUBLISHED.get(self.source)
        path = file_for(named) if named else Path(self.source)
        return path if path and os.path.isfile(path) else None  # noqa: PTH113 (it never raises)

    def refusal(self) -> str:
        """Say why a file with other content will not do."""
        return f"is not the encoder that was recorded, {self.label}, and another would give wrong results"

    def _absence(self) -> str:
        if other := self.other_file():
            return f"{other} {self.refusal()}"
        named = PUBLISHED.get(self.source)
        if named and (path := file_in_variable(named)):
            return f"{self.title} is not on this computer, since {named.variable} is {path}, which is no file"
        if self.downloadable:
            return f"{self.title} is not on this computer"
        return f"the encoder {self.label} is " + (
            "not on this computer" if named else f"not at {self.source}"
        )

    def _advice(self) -> str:
        add = "`earmark encoders --add FILE`"
        if published := self.downloadable:
            return (
                f"get it with `earmark encoders --download {published.name}` ({published.download_size}; "
                f"{published.terms}), or give a copy with {add}"
            )
        return f"give the right file with {add}, or choose an encoder afresh and learn again"

    def _places(self) -> Iterator[Path]:
        """Yield the files that may be this encoder. One that was renamed is likely beside its old name."""
        own = None if self.source in PUBLISHED else Path(self.source)
        if own:
            yield own
        yield from filter(None, map(file_in_variable, PUBLISHED.values()))
        yield from models_in(encoder_folder())
        if own:
            yield from models_in(own.parent)

    def _as_published(self, known: PublishedEncoder) -> "EncoderChoice":
        self._check_suits(known.title, known.sample_rate, known.window_s)
        if self.output not in ("", known.output):
            raise SettingError(f"encoder_output cannot be chosen for {known.title}")
        peak = self.peak or known.peak
        return EncoderChoice(self.source, known.sample_rate, known.window_s, peak, known.output, known.id)

    def _check_suits(self, title: str, rate: int, window_s: float) -> None:
        if self.rate not in (None, rate) or abs((self.window_s or window_s) - window_s) > 1e-3:
            raise SettingError(
                f"{title} takes {window_s:g} s at {rate} Hz; leave encoder_rate and encoder_window_s at auto"
            )


def load_version_of(named: PublishedEncoder, path: Path) -> Encoder:
    """Load another export of a published encoder, or raise `InputError` if the file is something else."""
    encoder = load_encoder(path, named.sample_rate, named.window_s)
    if (encoder.sample_rate, encoder.width) != (named.sample_rate, named.id.width):
        raise InputError(
            path, f"is not {named.title}, since it gives {encoder.width} numbers and not {named.id.width}"
        )
    return replace(encoder, peak=named.peak)
