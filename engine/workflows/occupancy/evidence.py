"""The songs behind one cell of a detection history."""

import math
from dataclasses import astuple, dataclass, replace

import numpy as np

from ...core.annotation import Scope, Verdict
from ...core.box import Box
from ...core.detections import UNVERIFIED, VERDICTS, VERIFIED, Detections
from ...project.season_sounds import SeasonSounds
from ..review.item import ReviewItem
from .days import PlacedVerdict, SeasonDays
from .records import SeasonRecords

MOST_SONGS = 200
"""How many of a cell's unjudged songs are offered."""
_SAME_SOUND = 0.9  # The intersection over union at which a detection is one of the stored sounds.
_ORDER = (Verdict.YES, None, Verdict.UNSURE, Verdict.NO)


@dataclass(frozen=True)
class SongEvidence:
    """A song to hear and judge. Its item's score is its best note's, or NaN if it has none."""

    item: ReviewItem
    notes: tuple[Box, ...]
    """The sounds in it that were detected."""
    verdict: Verdict | None


def cell_evidence(season: SeasonDays, site: int, days: range, most: int = MOST_SONGS) -> list[SongEvidence]:
    """Return the songs at a site on some days, by index: the verified ones, the unjudged, and then the rest.

    Within each kind the best come first. A song that has a verdict keeps the box that the verdict is on, so
    that another answer takes the place of the first. Of the unjudged, only the ``most`` best are given.
    """
    hits = season.hits
    hits = hits[(hits["site"] == site) & (hits["day"] >= days.start) & (hits["day"] < days.stop)]
    # What runs over midnight is on two days, which may both be among these.
    hits = hits[np.diff(hits["row"], prepend=-1) != 0]
    said = {(v.recording, v.annotation): v for v in season.verdicts if v.site == site and v.day in days}
    found = season.detections(hits)
    songs = [_judged_song(found, each) for each in said.values()]

    # A hit with no song is one by itself.
    keys = np.where(hits["song"] >= 0, hits["song"], -1 - np.arange(len(hits)))
    scores = np.nan_to_num(found.rows["score"])
    open_ = np.flatnonzero((hits["status"] == UNVERIFIED) & ~np.isin(keys, keys[hits["status"] == VERIFIED]))
    best_first = keys[open_[np.argsort(-scores[open_], kind="stable")]]
    unjudged = [
        _unjudged_song(found.only(open_[keys[open_] == key]), season.label)
        for key in list(dict.fromkeys(best_first.tolist()))[:most]
    ]
    songs += _made_whole(unjudged, season.records)

    # Some hits take their status from a verdict that is no song's, such as a no to a whole recording.
    if not songs and len(hits):
        best = int(scores.argmax())
        song = _unjudged_song(found.only(keys == keys[best]), season.label)
        songs.append(SongEvidence(song.item, song.notes, VERDICTS[hits["status"][best]]))
    return sorted(songs, key=lambda song: (_ORDER.index(song.verdict), -np.nan_to_num(song.item.score)))


def _judged_song(found: Detections, said: PlacedVerdict) -> SongEvidence:
    annotation = said.annotation
    rows = found.rows[found.of(said.recording)]
    middles_s = (rows["start_s"] + rows["end_s"]) / 2
    rows = rows[(middles_s >= annotation.start_s) & (middles_s <= annotation.end_s)]
    reason = "Judged by " + (annotation.author or "a person")
    item = ReviewItem(
        said.recording, annotation.label, annotation.scope, annotation.box, None, _best_score(rows), reason
    )
    return SongEvidence(item, _notes(rows), annotation.verdict)


def _unjudged_song(found: Detections, label: str) -> SongEvidence:
    rows, provenance = found.rows, found.provenance(0)
    box = Box(
        start_s=float(rows["start_s"].min()),
        end_s=float(rows["end_s"].max()),
        low_hz=float(rows["low_hz"].min()),
        high_hz=float(rows["high_hz"].max()),
    )
    item = ReviewItem(
        recording=int(rows["recording"][0]),
        label=label,
        scope=Scope.BOX if box.high_hz else Scope.SPAN,
        box=box,
        instance=None,
        score=_best_score(rows),
        reason=f"Found by {provenance.rule or provenance.detector}",
    )
    return SongEvidence(item, _notes(rows), None)


def _made_whole(songs: list[SongEvidence], records: SeasonRecords) -> list[SongEvidence]:
    """Widen each box to the notes of its song that no rule matched, which only a stored season can tell."""
    if not songs or records.model is None or not records.project.source().audible:
        return songs
    stored = SeasonSounds(records.project, records.model.method, {song.item.recording for song in songs})
    whole = []
    for song in songs:
        box = song.item.box
        read = stored.sounds_between(song.item.recording, box.start_s, box.end_s) if song.notes else None
        if read is not None and len(boxes := read.packed.sounds["box"].astype(float)):
            detected = [note.overlaps(boxes)[0] >= _SAME_SOUND for note in song.notes]
            notes = boxes[np.isin(read.songs, read.songs[np.any(detected, axis=0)])]
            edges = np.vstack([notes, astuple(box)])
            (start_s, low_hz), (end_s, high_hz) = edges[:, ::2].min(axis=0), edges[:, 1::2].max(axis=0)
            box = Box(
                *(round(float(s), 4) for s in (start_s, end_s)),
                *(round(float(f), 1) for f in (low_hz, high_hz)),
            )
        whole.append(replace(song, item=replace(song.item, box=box)))
    return whole


def _notes(rows: np.ndarray) -> tuple[Box, ...]:
    edges = rows[["start_s", "end_s", "low_hz", "high_hz"]].tolist()
    return tuple(Box(*each) for each in edges if each[3])


def _best_score(rows: np.ndarray) -> float:
    return max((score for score in rows["score"].tolist() if not math.isnan(score)), default=math.nan)
