"""One song as it is shown, and the choice of the one that shows a concept best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.box import Box
from ..sound_words import TRAITS

_LOUDNESS = TRAITS.index("loudness_db")
_FAINTEST_SHARE = 0.4  # Of the marked notes' decibels. Anything fainter is an echo or an overtone.
_NOISE_OCTAVES = 2  # What is this much lower than they are is wind, and what is this broad is a knock.
_AT_ONCE = 0.6  # The share of a box's time for which a louder one must sound, to be part of its note.
_TOUCHING = 1.1  # The ratio of pitch between two pieces of a note, at most.
_CLEAR_DB = 24
_MOSTLY_ALONE = 0.6


@dataclass(frozen=True, eq=False)
class Song:
    """A song's notes in order of time, as a listener would count them. A lone call has one."""

    boxes: np.ndarray
    """(notes, 4), each taking in all the pieces that the note was boxed in."""
    traits: np.ndarray
    """(notes, `TRAITS`), of each one's loudest piece."""
    marked: np.ndarray
    """(notes,): whether each is of the concept that is being shown."""

    @classmethod
    def of(cls, boxes: np.ndarray, traits: np.ndarray, marked: np.ndarray) -> "Song":
        """Make a song of the sounds that were grouped into it, at least one of which is ``marked``."""
        loudness_db = traits[:, _LOUDNESS]
        low, high = np.log2(boxes[:, 2:].clip(1)).T
        noise = high - low > max(_NOISE_OCTAVES, 2 * np.median((high - low)[marked]))
        noise |= high < high[marked].mean() - _NOISE_OCTAVES
        heard = marked | (~noise & (loudness_db >= _FAINTEST_SHARE * loudness_db[marked].max()))
        notes: dict[int, list[float]] = {}
        marks = set()
        for row in sorted(np.flatnonzero(heard).tolist(), key=lambda row: -loudness_db[row]):
            start_s, end_s, bottom_hz, top_hz = box = boxes[row].tolist()
            main = row
            for other, note in notes.items():
                if min(end_s, note[1]) - max(start_s, note[0]) > _AT_ONCE * (end_s - start_s):
                    if max(bottom_hz, note[2]) < _TOUCHING * min(top_hz, note[3]):
                        note[2:] = min(bottom_hz, note[2]), max(top_hz, note[3])
                        main = other
                        break
                    main = row if marked[row] else other
            if main == row:
                notes[row] = box
            if marked[row]:
                marks.add(main)
        rows = sorted(notes, key=notes.__getitem__)
        return cls(np.array([notes[row] for row in rows]), traits[rows], np.isin(rows, list(marks)))

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def box(self) -> Box:
        """The box around all its notes."""
        least, most = self.boxes.min(axis=0).tolist(), self.boxes.max(axis=0).tolist()
        return Box(least[0], most[1], least[2], most[3])

    def trait(self, name: str) -> np.ndarray:
        """Return one of `TRAITS` for each note."""
        return self.traits[:, TRAITS.index(name)].astype(float)


def clearest(songs: Sequence[Song]) -> int:
    """Return which of a concept's songs, given from the best match down, shows it best.

    That is one that is like the others, loud and long, and whose marked notes are as loud as the rest: where
    they are not, two birds may have been taken for one. If most are lone calls, it is the first of those.
    """
    alone = [at for at, song in enumerate(songs) if len(song) == 1]
    if len(alone) >= _MOSTLY_ALONE * len(songs):
        return alone[0]
    facts = []
    for song in songs:
        box, loudness_db = song.box, song.trait("loudness_db")
        marked_db = loudness_db[song.marked].mean()
        size = (box.duration_s, song.trait("pulses").clip(1).sum(), box.low_hz + 500, box.high_hz)
        facts.append((*size, marked_db, marked_db / max(loudness_db.max(), 1), song.marked.mean()))
    sizes, (marked_db, balance, share) = np.log(np.array(facts)[:, :4]), np.array(facts)[:, 4:].T
    # A song is often cut short by the clip's end or by distance, and seldom made longer.
    usual = np.append(np.quantile(sizes[:, :2], 0.75, axis=0), np.median(sizes[:, 2:], axis=0))
    oddness = np.abs(sizes - usual) @ [0.7, 0.5, 1, 1]
    merit = 2 * np.minimum(marked_db / _CLEAR_DB, 1) + 1.5 * balance + share - oddness
    merit -= 2 * np.maximum(np.diff(sizes[:, 2:])[:, 0] / np.log(2) - _NOISE_OCTAVES, 0)
    merit[alone] = 0
    return int(np.argmax(merit - 0.03 * np.arange(len(songs))))
