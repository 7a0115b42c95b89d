"""The pictures and sounds of a report."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..media.listening import ListeningOptions, as_mp3, prepare_playback
from ..media.spectrograms.fragments import Fragment
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .content import Exhibit

PICTURE_SIZE = (220, 140)
_LONGEST_SOUND_S = 3.0
_HIGHEST_AUDIBLE_HZ = 17_000
_CONTEXT_S = (0.4, 0.12)  # Around a sound on its own, and around each of several.

Result = TypeVar("Result")


@dataclass(frozen=True)
class Audio:
    mp3: bytes
    slowdown: int


def render_all(
    exhibits: Sequence[Exhibit], render: Callable[[Exhibit], Result], progress: Progress
) -> dict[Exhibit, Result]:
    progress.stage("Drawing sounds", len(exhibits))
    rendered = {}
    for exhibit, result in zip(exhibits, ordered_map(render, exhibits), strict=True):
        rendered[exhibit] = result
        progress.advance()
    return rendered


def picture(exhibit: Exhibit) -> bytes:
    return exhibit.fragments[0].png(*PICTURE_SIZE)


def audio(exhibit: Exhibit) -> Audio | None:
    if not (sounds := [its for its in exhibit.fragments if isinstance(its, Fragment)]):
        return None
    top_hz = max(fragment.box.high_hz for fragment in sounds)
    slowdown = math.ceil(top_hz / 8000) if top_hz > _HIGHEST_AUDIBLE_HZ else 1
    longest_s = _LONGEST_SOUND_S / slowdown
    heard = [
        replace(f, box=replace(f.box, end_s=min(f.box.end_s, f.box.start_s + longest_s))) for f in sounds
    ]
    listening = ListeningOptions(slowdown, gain_db=3, context_s=_CONTEXT_S[len(heard) > 1] / slowdown)
    return Audio(as_mp3(prepare_playback(heard, listening)), slowdown)
