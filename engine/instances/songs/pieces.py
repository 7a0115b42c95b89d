"""The songs of a long recording, which is grouped a stretch at a time and joined up afterwards.

A stretch's songs do not depend on which others were measured with it, so a scan can be shared out or resumed.
"""

import numpy as np

from ..sounds import Sounds
from .grouping import goes_on

PIECE = np.dtype(
    [
        ("start_s", "<f8"),
        ("end_s", "<f8"),
        *((name, "<f4") for name in ("low_hz", "high_hz", "loudness_db")),
        ("stretch", "<i4"),
    ]
)
"""The part of a song that lies in one stretch: its box, and its loudest note. All zero if it is not known."""


def find_pieces(sounds: Sounds, stretch: np.ndarray, wanted: np.ndarray, window_s: float) -> np.ndarray:
    """Return the `PIECE` that holds each of the ``wanted`` rows. ``stretch`` says where each sound counts."""
    pieces = np.zeros(len(sounds.boxes), PIECE)
    pieces["stretch"] = stretch
    loudness_db = sounds.loudness_db
    for index in set(stretch[wanted].tolist()):
        rows = np.flatnonzero(stretch == index)
        songs = sounds.songs(window_s, rows)
        order = np.argsort(songs, kind="stable")
        firsts = np.searchsorted(songs[order], np.arange(songs.max() + 1))
        notes = np.column_stack([sounds.boxes[rows], loudness_db[rows]])[order]
        least, most = np.minimum.reduceat(notes, firsts)[songs], np.maximum.reduceat(notes, firsts)[songs]
        pieces["start_s"][rows], pieces["low_hz"][rows] = least[:, 0], least[:, 2]
        pieces["end_s"][rows], pieces["high_hz"][rows], pieces["loudness_db"][rows] = most[:, [1, 3, 4]].T
    return pieces[wanted]


def number_songs(pieces: np.ndarray, window_s: float) -> list[int | None]:
    """Return the song of each of a recording's pieces, from 1 in order of time, or None if unknown."""
    listed = pieces.tolist()
    numbers: dict[tuple[float, ...], int] = {}
    by_stretch: dict[int, list[tuple[float, ...]]] = {}
    songs = 0
    for piece in sorted({piece for piece in listed if piece[1]}, key=lambda piece: (piece[-1], piece)):
        candidates = by_stretch.get(piece[-1] - 1, [])
        begun = next((other for other in candidates if goes_on(other[:-1], piece[:-1], window_s)), None)
        if begun:
            candidates.remove(begun)
        else:
            songs += 1
        numbers[piece] = numbers[begun] if begun else songs
        by_stretch.setdefault(piece[-1], []).append(piece)
    return [numbers.get(piece) for piece in listed]
