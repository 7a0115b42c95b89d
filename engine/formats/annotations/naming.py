"""Finding the recording that an annotation file is about, when only its own name says so."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from ..tables.file_names import FileIndex, NoMatch

NIPS4BPLUS = re.compile(r"annotation_(train|test)(\d+)", re.IGNORECASE)
"""The names of the NIPS4Bplus annotation files, whose second column holds durations."""
_ADDED_ENDING = re.compile(
    r"(\.[^\W\d][^.]*|[-_ ]+(labels?|annotations?|annots?|selections?|table|results|scores|detections"
    r"|raven|audacity|birdnet|hawkears|nighthawk|chirpity))$",
    re.IGNORECASE,
)
"""A suffix or a word that programs and people add to a recording's name, to name its annotation file."""
_CHOOSE = "choose the recording (--recording)"


def recording_for(table: Path, index: FileIndex, progress: Progress) -> str:
    """Return the recording that an annotation file is named after, or refuse the file if not just one fits.

    ``dawn.Table.1.selections.txt`` and ``dawn_labels.txt`` are both about ``dawn.wav``.
    """
    folder = table.absolute().parent.as_posix()
    stems = list(_stems(table.name))
    for stem in stems:
        if found := index.by_path(f"{folder}/{stem}") or index.by_name(f"{folder}/{stem}"):
            if len(found) > 1:
                raise InputError(
                    table,
                    f"could be about any of {first_few(found)}; put it beside its recording, or {_CHOOSE}",
                )
            return found[0]
    # A part that was cut from a recording, or a cleaned copy, often has a word added to its name.
    longer = re.compile(rf"{re.escape(stems[-1])}[-_ ][^\W\d_]+", re.IGNORECASE)
    found = [path for path in index.paths if longer.fullmatch(PurePosixPath(path).stem)]
    if len(found) != 1:
        raise NoMatch(table, f"no recording is called {stems[-1]}; name it after its recording, or {_CHOOSE}")
    progress.warn(f"{table}: no recording is called {stems[-1]}, so it was taken to be about {found[0]}")
    return found[0]


def _stems(name: str) -> Iterator[str]:
    """Yield the names that an annotation file's recording might have, taking off one ending at a time."""
    if challenge := NIPS4BPLUS.match(name):
        yield name.rpartition(".")[0]
        yield f"nips4b_birds_{challenge[1]}file{challenge[2]}"
        return
    yield name
    # A part that is a number tells two recordings apart, unless it is the number of a Raven table.
    name = re.sub(r"\.Table\.\d+(?=\.)", "", name, flags=re.IGNORECASE)
    while (shorter := _ADDED_ENDING.sub("", name)) not in (name, ""):
        yield shorter
        name = shorter
