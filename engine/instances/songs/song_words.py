"""Putting one song into the words of a field guide."""

import re

import numpy as np

from ..sound_words import describe_sounds, how_often
from .song import Song

_CALLS = re.compile(r"(?<![a-z])(call|alarm|drum)(s|ming)?(?![a-z])", re.IGNORECASE)
_SAME_PITCH = 0.13  # In the logarithm of pitch, as the next two are.
_SAME_EDGES = 0.45  # Summed over the two edges of a band.
_LEAP = 0.4
_GLIDE = 0.15
_MOST, _NEARLY_ALL = 0.7, 0.8
_LOUD_DB = 24
_PURE, _BROAD = 1.45, 2.0
_SHORTEST_WHISTLE_S = 0.07
_SLOWEST_RUN_HZ, _SLOWEST_TRILL_HZ, _SLOWEST_BUZZ_HZ = 5, 8, 45
_MOST_COUNTED = 12
_FEWEST_STEPS, _STEADY = 6, 0.8  # Notes, and the correlation of their pitch with their order.


def describe_song(song: Song, label: str | None = None) -> str:
    """Say what a song is like, such as ``song of about 2 s: 8 loud notes, each falling from 8 to 2.5 kHz``.

    A lone call gets no words. Nor do the calls of a ``label`` that says they are calls, unless they come
    three or more times, since the notes around them may be anybody's.
    """
    if len(song) == 1:
        return ""
    alike = _alike(song)
    counts = _note_counts(song)
    # A note stands out by how long and how loud it is.
    weights = np.diff(song.boxes[:, :2])[:, 0] * song.trait("loudness_db").clip(1)
    commonest = alike[np.argmax(alike @ weights)]
    uniform = weights[commonest].sum() >= _NEARLY_ALL * weights.sum() and commonest[song.marked].mean() >= 0.5
    length_s = song.box.duration_s
    noun = "song" if length_s >= 1 else "phrase"
    if label and _CALLS.search(label):
        if len(song) < 3 or not (uniform or song.marked.mean() >= 0.5):
            return ""
        noun = "series"
    opening = f"{noun} of about {round(2 * length_s) / 2 if length_s >= 1 else float(f'{length_s:.1g}'):g} s"
    if uniform:
        return f"{opening}: {_repeated(song, commonest, counts)}"
    pattern = _in_turn(song, counts) or _in_steps(song, counts) or _varied(song, _runs(alike), counts)
    if song.marked.mean() >= _MOST:
        return f"{opening}: {pattern}"
    marked = describe_sounds(song.boxes[song.marked], song.traits[song.marked], with_repeats=False)
    return f"{opening}: {pattern}; marked: {marked}"


def _alike(song: Song) -> np.ndarray:
    """Return which notes sound like which, as (notes, notes): they share a pitch, or a broad band."""
    pitch, edges = np.log(song.trait("middle_hz").clip(1)), np.log(song.boxes[:, 2:].clip(1))
    same_band = np.abs(edges[:, None] - edges).sum(axis=2) < _SAME_EDGES
    broad = (song.trait("breadth") > _BROAD) & (edges[:, 1] - edges[:, 0] > 2 * _SAME_EDGES)
    return (np.abs(pitch[:, None] - pitch) < _SAME_PITCH) | (same_band & broad[:, None] & broad)


def _note_counts(song: Song) -> np.ndarray:
    """Return how many notes each box holds. A whistle that wavers, or a buzz, is one."""
    pulses = song.trait("pulses").clip(1)
    beats = song.trait("rate_hz") * song.trait("length_s")
    on_the_beat = (beats > 0.5 * pulses) & (beats < 2 * pulses)
    separate = (on_the_beat & (pulses + (song.trait("breadth") > _PURE) > 2)) | (pulses > 3)
    return np.where(separate & (pulses < _SLOWEST_BUZZ_HZ * song.trait("length_s")), pulses, 1)


def _runs(alike: np.ndarray) -> list[list[int]]:
    """Split the notes into runs, in which each is like the first."""
    runs = [[0]]
    for note in range(1, len(alike)):
        if alike[runs[-1][0], note]:
            runs[-1].append(note)
        else:
            runs.append([note])
    return runs


def _repeated(song: Song, same: np.ndarray, counts: np.ndarray) -> str:
    """Describe a song that is mostly one note over and over."""
    repeats = np.flatnonzero(same).tolist()
    notes, rate_hz = _so_many(song, counts * (same | song.marked)), _rate_hz(song, repeats, counts)
    if course := _shared_course(song, same & (counts == 1), counts):
        return f"{notes}, {course}"
    if np.median(song.trait("breadth")[same]) <= _PURE:
        pitch = _khz(np.median(song.trait("middle_hz")[same]))
    else:
        pitch = "–".join(map(_khz, np.median(song.boxes[same, 2:], axis=0)))
    if counts[same].sum() < 6 or rate_hz < _SLOWEST_RUN_HZ:
        return f"{notes} at {pitch} kHz{_rhythm(song.boxes[same, 0], counts[same])}"
    *body, last = repeats
    spans, loudness_db = np.diff(np.log(song.boxes[:, 2:].clip(1)))[:, 0], song.trait("loudness_db")
    flourish = body and counts[last] == 1 and spans[last] > 1.2 * spans[body].max()
    flourish = flourish and loudness_db[last] > 0.9 * np.median(loudness_db[body])
    kind = "trill" if rate_hz >= _SLOWEST_TRILL_HZ else "run"
    return f"a {kind} of {notes} at {pitch} kHz" + (", ending in a flourish" if flourish else "")


def _rhythm(starts_s: np.ndarray, counts: np.ndarray) -> str:
    """Say how often some notes come, after a comma, if there are enough and they keep time."""
    periods_s = np.diff(starts_s) / counts[:-1]
    if len(periods_s) < 3 or np.ptp(periods_s) > 0.6 * periods_s.mean():
        return ""
    return f", {how_often(1 / periods_s.mean())}"


def _shared_course(song: Song, single: np.ndarray, counts: np.ndarray) -> str:
    """Say how the pitch moves in a song's ``single`` notes, if it moves alike in half of all its notes."""
    first, middle, last = (song.trait(name).clip(1) for name in ("first_hz", "middle_hz", "last_hz"))
    rise, fall = np.log(middle / first), np.log(last / middle)
    turn = np.minimum(np.abs(rise), np.abs(fall)) > _GLIDE / 2
    for words, moves, pitches in (
        ("arching from {} up to {}", turn & (rise > 0) & (fall < 0), (first, middle)),
        ("dipping from {} down to {}", turn & (rise < 0) & (fall > 0), (first, middle)),
        ("falling from {} to {}", rise + fall < -_GLIDE, (first, last)),
        ("rising from {} to {}", rise + fall > _GLIDE, (first, last)),
    ):
        fits = moves & single
        if 2 * fits.sum() > counts.sum():
            course = words.format(*(_khz(np.median(hz[fits])) for hz in pitches))
            return f"{'each' if fits.sum() >= _NEARLY_ALL * counts.sum() else 'most'} {course} kHz"
    return ""


def _in_turn(song: Song, counts: np.ndarray) -> str:
    """Describe a song that see-saws between two notes, or return nothing if it does not."""
    pitch_hz = song.trait("middle_hz").clip(1)
    pitch = np.log(pitch_hz)
    ranked = np.sort(pitch)
    high = pitch > ranked[np.diff(ranked).argmax()]
    if np.count_nonzero(np.diff(high)) < max(3, len(song) // 2) or counts.sum() > 1.3 * len(song):
        return ""
    high_hz, low_hz = np.median(pitch_hz[high]), np.median(pitch_hz[~high])
    astray = np.abs(pitch - np.log(np.where(high, high_hz, low_hz))) > _SAME_PITCH
    if astray.mean() > 0.25 or np.log(high_hz / low_hz) < _SAME_PITCH:
        return ""
    return f"{_so_many(song, counts)}, high and low in turn, at {_khz(high_hz)} and {_khz(low_hz)} kHz"


def _in_steps(song: Song, counts: np.ndarray) -> str:
    """Describe a song that goes steadily down or up, but for its ending, or return nothing if it does not."""
    pitch = np.log(song.trait("middle_hz").clip(1))
    for ending in range(3):
        body = pitch[: len(song) - ending]
        if len(body) < _FEWEST_STEPS:
            break
        first, last = np.median(body[:2]), np.median(body[-2:])
        turns_back = (body[-1] - body[-2]) * np.sign(first - last) > _SAME_PITCH / 2
        if abs(last - first) < 2 * _SAME_PITCH or turns_back:
            continue
        if np.corrcoef(body, np.arange(len(body)))[0, 1] * np.sign(last - first) > _STEADY:
            course = f"{'down' if last < first else 'up'} from {_khz(np.exp(first))} to {_khz(np.exp(last))}"
            words = f"{_so_many(song, counts)} that step {course} kHz"
            return f"{words}, ending in a flourish" if ending else words
    return ""


def _varied(song: Song, runs: list[list[int]], counts: np.ndarray) -> str:
    """Describe a song of many kinds of note by its range, its leaps and its trills."""
    pitch = song.trait("middle_hz").clip(1)
    leaps = np.abs(np.diff(np.log(pitch))) > _LEAP
    trills = sum(counts[run].sum() >= 4 and _rate_hz(song, run, counts) >= _SLOWEST_TRILL_HZ for run in runs)
    quick = _rate_hz(song, list(range(len(song))), counts) >= _SLOWEST_RUN_HZ and counts.sum() > _MOST_COUNTED
    words = f"{_so_many(song, counts, 'quick' if quick else 'varied')} "
    words += "leaping " if leaps.sum() >= max(2, len(song) / 5) and not quick else ""
    words += f"between {_khz(pitch.min())} and {_khz(pitch.max())} kHz"
    return f"{words}, with {'a trill' if trills == 1 else f'{trills} trills'}" if trills else words


def _so_many(song: Song, counts: np.ndarray, quality: str = "") -> str:
    """Count a song's notes and say what most are like, such as ``8 loud notes`` or ``about 30 whistles``."""
    count = int(counts.sum())
    pure = (song.trait("breadth") <= _PURE) & (counts == 1)
    whistled = pure.sum() >= 0.6 * count and np.median(song.trait("length_s")) >= _SHORTEST_WHISTLE_S
    loud = np.median(song.trait("loudness_db")) >= _LOUD_DB
    words = (
        str(count) if count <= _MOST_COUNTED else f"about {5 * round(count / 5)}",
        ", ".join(filter(None, ["loud" if loud else "", quality])),
        "whistles" if whistled else "notes",
    )
    return " ".join(filter(None, words))


def _rate_hz(song: Song, notes: list[int], counts: np.ndarray) -> float:
    """Return how many of some notes there are in a second."""
    return counts[notes].sum() / max(np.ptp(song.boxes[notes, :2]), 1e-3)


def _khz(hz: float) -> str:
    return f"{round(hz / 1000, 2 if hz < 1500 else 1):g}"
