"""Saving placed marks: a person's as annotations, and a detector's as detections."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, compress, starmap
from typing import NamedTuple

import numpy as np

from ...core.annotation import Annotation, Scope, Verdict
from ...core.detections import EFFORT, ROW, Detections, Provenance
from ...core.recording import ABSENT, PRESENT, UNCHECKED, Recording
from ...formats.annotations.mark import Mark
from ...project.edit import Edit, NewAnnotation
from ...runtime.garbage import collector_paused
from .placing import PlacedMarks, Stretch

_COMPARED_DECIMALS = {"start_s": 4, "end_s": 4, "low_hz": 1, "high_hz": 1}
_UNHEARD_S = 0.05
"""How much of a recording may lie outside its clips, with a label that they all lack still absent from it."""


class WeakList(NamedTuple):
    """A species list that is taken from a detector's results, for a recording that nobody has checked."""

    listed_by: str
    """The detector and its threshold, in words."""
    states: dict[str, int]
    """The state of each label that it reports."""


class NewAbsence(NamedTuple):
    """A label that a person listened for in part of a recording, and did not hear."""

    recording_id: int
    label: str
    stretch: Stretch | None
    """None for the whole recording."""


@dataclass(frozen=True, eq=False)
class NewMarks:
    """The annotations, detections and checks in an import that the project does not have yet."""

    annotations: list[tuple[int, Mark]]
    """Each with its recording's id."""
    absent: list[NewAbsence]
    detections: Detections
    effort: np.ndarray
    """How many seconds of which recordings the detectors searched."""
    repeats: int
    """How many rows were left out, since the project or an earlier row has them."""
    checked: list[int]
    """The recordings that become fully checked."""
    weak: dict[int, WeakList]
    """By recording id."""

    @property
    def absences(self) -> int:
        """How many times a label is noted as absent from a recording or a stretch of one."""
        return len(self.absent)

    @collector_paused()
    def save(self, edit: Edit, *, complete: bool) -> None:
        """Store all but the detections, which are left to the caller."""
        edit.add_annotations(starmap(_row, self.annotations))
        edit.add_annotations(
            (recording_id, label, (*stretch, 0.0, 0.0), Verdict.NO, Scope.CLIP, "")
            for recording_id, label, stretch in self.absent
            if stretch
        )
        for recording_id, label, stretch in self.absent:
            if stretch is None:
                edit.set_state(recording_id, label, ABSENT)
        for recording_id in self.checked:
            edit.set_complete(recording_id, True, timed=True)
        for recording_id, (detector, states) in self.weak.items():
            edit.set_complete(recording_id, complete, listed_by=detector)
            for label, state in states.items():
                edit.set_state(recording_id, label, state)


@collector_paused()
def new_marks(
    placed: PlacedMarks,
    recordings: Mapping[int, Recording],
    *,
    listed: set[int],
    known: Detections,
    searched: set[int],
    weak_threshold: float | None,
    complete: bool,
) -> NewMarks:
    """Work out what placed marks add to a project, whose recordings are given by id.

    ``listed`` are the recordings that are about to get species lists. ``known`` are the project's earlier
    detections, and ``searched`` the recordings that those cover. ``complete`` says whether a species that
    is not marked is absent.
    """
    annotations, repeats = _new_annotations(placed, recordings)
    found = _detections(placed)
    detections = found.only(_new_rows(found, known))
    effort = [
        (id_, recordings[id_].info.seconds)
        for id_ in placed.searched
        if len(detections) or id_ not in searched
    ]
    checked = [
        id_
        for id_ in sorted(placed.checked - placed.doubted - listed)
        if complete and not recordings[id_].complete
    ]
    weak_lists = {}
    if weak_threshold is not None:
        labelled_by_person = listed | placed.checked | {id_ for id_, _ in annotations}
        for id_, detector in placed.searched.items():
            if recordings[id_].labels is None and id_ not in labelled_by_person:
                states = _weak_states(placed.marks.get(id_, []), weak_threshold)
                if complete or PRESENT in states.values():
                    weak_lists[id_] = WeakList(f"{detector} at {weak_threshold:g}", states)
    return NewMarks(
        annotations=annotations,
        absent=_new_absences(placed, recordings),
        detections=detections,
        effort=np.array(effort, EFFORT),
        repeats=repeats + len(found) - len(detections),
        checked=checked,
        weak=weak_lists,
    )


def _new_annotations(
    placed: PlacedMarks, recordings: Mapping[int, Recording]
) -> tuple[list[tuple[int, Mark]], int]:
    """Return the marks that make new annotations, with their recordings' ids, and how many were repeats.

    A detection with a label and a verdict makes an annotation too, since the verdict is a person's.
    """
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))

    def keys(marks: Iterable[tuple[int, Mark | Annotation]]) -> np.ndarray:
        rows = (
            (id_, numbers[each.label], each.start_s, each.end_s, each.low_hz or 0, each.high_hz or 0)
            for id_, each in marks
        )
        return np.fromiter(chain.from_iterable(rows), float).reshape(-1, 6)

    found = [
        (id_, mark)
        for id_, marks in placed.marks.items()
        for mark in marks
        if not mark.detector or (mark.verdict and mark.label)
    ]
    known = ((id_, each) for id_ in placed.marks for each in recordings[id_].annotations if each.is_mark)
    is_new = np.zeros(len(found), bool)
    is_new[_unrepeated(keys(known), keys(found))] = True
    repeats = sum(not found[index][1].detector for index in np.flatnonzero(~is_new).tolist())
    return list(compress(found, is_new.tolist())), repeats


def _row(recording_id: int, mark: Mark) -> NewAnnotation:
    scope = Scope.SPAN if mark.high_hz is None else Scope.SOUND if mark.detector else Scope.BOX
    edges = (mark.start_s, mark.end_s, mark.low_hz or 0.0, mark.high_hz or 0.0)
    return recording_id, mark.label, edges, mark.verdict or Verdict.YES, scope, mark.note


def _new_absences(placed: PlacedMarks, recordings: Mapping[int, Recording]) -> list[NewAbsence]:
    """Return the stretches in which labels were not heard, less those that the project knows of."""
    absences = []
    for (id_, label), stretches in placed.absences.items():
        recording = recordings[id_]
        known = {
            (each.start_s, each.end_s)
            for each in recording.annotations
            if each.label == label and each.scope is Scope.CLIP and each.verdict is Verdict.NO
        }
        for start_s, end_s in stretches:
            state = recording.state(label)
            if state != PRESENT and end_s - start_s >= recording.info.seconds - _UNHEARD_S:
                absences += [NewAbsence(id_, label, None)] if state == UNCHECKED else []
            elif (start_s, end_s) not in known:
                absences.append(NewAbsence(id_, label, (start_s, end_s)))
    return absences


def _detections(placed: PlacedMarks) -> Detections:
    """Return the detectors' marks as one table."""
    # Each label and provenance is numbered as it is first met.
    labels: dict[str, int] = defaultdict(lambda: len(labels))
    provenances: dict[tuple[str, str, str], int] = defaultdict(lambda: len(provenances))
    rows = (
        (
            id_,
            labels[mark.label or "Unidentified"],
            provenances[mark.detector, mark.rule, mark.concept],
            mark.start_s,
            mark.end_s,
            mark.low_hz or 0,
            mark.high_hz or 0,
            np.nan if mark.confidence is None else mark.confidence,
            0,  # No song is known.
        )
        for id_, marks in placed.marks.items()
        for mark in marks
        if mark.detector
    )
    table = np.fromiter(rows, ROW)  # This fills the two dicts.
    return Detections.joined(
        [Detections(table, tuple(labels), tuple(Provenance(*each) for each in provenances))]
    )


def _new_rows(found: Detections, known: Detections) -> np.ndarray:
    """Return the numbers of the found rows that repeat neither a known one nor an earlier found one."""
    numbers: dict[object, int] = defaultdict(lambda: len(numbers))

    def keys(part: Detections) -> np.ndarray:
        rows = part.rows
        label = np.array([numbers[label] for label in part.labels], float)[rows["label"]]
        provenance = np.array([numbers[provenance[:3]] for provenance in part.provenances], float)[
            rows["reason"]
        ]
        edges = (rows[name] for name in _COMPARED_DECIMALS)
        return np.column_stack([rows["recording"], label, provenance, *edges])

    known = known.only(np.isin(known.rows["recording"], found.rows["recording"]))
    return _unrepeated(keys(known), keys(found))


def _unrepeated(known: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Return the numbers of the found keys that are new. Each key is a row that ends in a mark's edges."""
    both = np.concatenate([known, found])
    for column, decimals in enumerate(_COMPARED_DECIMALS.values(), -len(_COMPARED_DECIMALS)):
        # Rounded twice, so that the noise of sums cannot tip a value that lies on a boundary.
        both[:, column] = both[:, column].round(7).round(decimals) + 0.0
    first = np.unique(both.view(f"V{8 * both.shape[1]}"), return_index=True)[1] - len(known)
    return np.sort(first[first >= 0])


def _weak_states(marks: list[Mark], threshold: float) -> dict[str, int]:
    """Return the state of each detected label, which is present if its confidence reaches a threshold.

    A species that was only detected more faintly is left unchecked, since it may well be there.
    """
    named = [mark for mark in marks if mark.label and mark.detector]
    confident = [mark.label for mark in named if (mark.confidence or 0) >= threshold]
    return dict.fromkeys((mark.label for mark in named), UNCHECKED) | dict.fromkeys(confident, PRESENT)
