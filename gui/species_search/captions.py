"""The words under and behind a tile."""

import math
import re
from datetime import tzinfo
from pathlib import PurePosixPath

from ...engine.core.origin import later
from ...engine.core.recording import Recording
from ...engine.media.library import file_name
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.workflows.review import ReviewItem


def place_and_time(recording: Recording, time_s: float, site: str, zone: tzinfo | None) -> str:
    """Say where and when a sound was made. With no date, that is its file and how far into it."""
    if start := recording.details.origin.start(zone):
        moment = later(start, time_s)
        when = f"{moment.day} {moment:%b %Y, %H:%M}"
    else:
        minutes, seconds = divmod(int(time_s), 60)
        when = f"{PurePosixPath(recording.path).name} at {minutes}:{seconds:02}"
    return f"{site} · {when}" if site else when


def without_year(caption: str) -> str:
    """Shorten what `place_and_time` gave, for a narrow tile."""
    return re.sub(r" \d{4}(, \d\d:\d\d)$", r"\1", caption)


def score_text(item: ReviewItem) -> str:
    """Return a candidate's score as text, or nothing if it has none."""
    return "" if math.isnan(item.score) else f"{item.score:.2f}"


def example_tip(song: Fragment) -> str:
    """Return the tooltip of an example's song: its file, and where in that it lies."""
    return f"{file_name(song.path)}\n{song.box.describe()}"


def tile_tip(item: ReviewItem, recording: Recording, *, blind: bool) -> str:
    """Describe a candidate. ``blind`` leaves out why it is offered."""
    lines = [f"{recording.path} at {item.box.start_s:.1f} s", item.box.describe()]
    return "\n".join(lines if blind or not item.reason else [*lines, item.reason])
