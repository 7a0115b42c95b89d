"""Saving placed marks: a person's as annotations, and a detector's as detections."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...core.annotation import Annotation, Scope, Verdict
from ...core.detections import EFFORT, ROW, Detections, Provenance
from ...core.recording import PRESENT, UNCHECKED, Recording
from ...formats.annotations.mark import Mark
from ...project.edit import Edit
from .placing import PlacedMarks

_DECIMALS = {"start_s": 4, "end_s": 4, "low_hz": 1, "high_hz": 1}


@dataclass(frozen=True, eq=False)
class NewMarks:
    """What the project does not have yet."""

    annotations: list[tuple[int, Annotation]]
    """Each with its recording's id."""
    detections: Detections
    effort: np.ndarray
    repeats: int
    checked: list[int]
    """The recordings that become fully checked."""
    weak: dict[int, tuple[str, dict[str, int]]]
    """By recording id: the detector, and the state of each label that it reports."""

    def save(self, edit: Edit, *, complete: bool) -> None:
        for source, annotation in self.annotations:
            edit.put_annotation(source, annotation)
        for source in self.checked:
            edit.set_complete(source, True, timed=True)
        for source, (detector, states) in self.weak.items():
            edit.set_complete(source, complete, listed_by=detector)
            for label, state in states.items():
                edit.set_state(source, label, state)


def new_marks(
    placed: PlacedMarks,
    recordings: Mapping[int, Recording],
    listed: set[int],
    known: Detections,
    searched: set[int],
    weak: float | None,
    *,
    complete: bool,
) -> NewMarks:
    """``listed`` are about to get species lists. ``searched`` are those that earlier detections cover."""
    annotations, repeats = [], 0
    for id_, marks in placed.marks.items():
        seen = {_key(each) for each in recordings[id_].annotations if each.is_mark}
        for mark in (mark for mark in marks if not mark.detector or (mark.verdict and mark.label)):
            if (key := _key(annotation := _annotation(mark))) in seen:
                repeats += not mark.detector
            else:
                seen.add(key)
                annotations.append((id_, annotation))
    found = _detections(placed)
    fresh = found.only(_unknown(found, known))
    effort = [
        (id_, recordings[id_].info.seconds) for id_ in placed.searched if len(fresh) or id_ not in searched
    ]
    checked = [
        id_
        for id_ in sorted(placed.checked - placed.doubted - listed)
        if complete and not recordings[id_].complete
    ]
    told = listed | placed.checked | {id_ for id_, _ in annotations}
    unchecked = [id_ for id_ in placed.searched if recordings[id_].labels is None and id_ not in told]
    weakly = (
        {}
        if weak is None
        else {
            id_: (f"{placed.searched[id_]} at {weak:g}", _weak_states(placed.marks.get(id_, []), weak))
            for id_ in unchecked
        }
    )
    weakly = {id_: its for id_, its in weakly.items() if complete or PRESENT in its[1].values()}
    return NewMarks(
        annotations, fresh, np.array(effort, EFFORT), repeats + len(found) - len(fresh), checked, weakly
    )


def _annotation(mark: Mark) -> Annotation:
    scope = Scope.SPAN if mark.high_hz is None else Scope.SOUND if mark.detector else Scope.BOX
    place = (mark.start_s, mark.end_s, mark.low_hz or 0.0, mark.high_hz or 0.0)
    return Annotation(mark.label, *place, mark.verdict or Verdict.YES, scope, mark.note)


def _key(annotation: Annotation) -> tuple[object, ...]:
    # Rounded twice, so that the noise of sums cannot tip a value that lies on a boundary.
    return annotation.label, *(round(round(getattr(annotation, n), 7), d) for n, d in _DECIMALS.items())


def _detections(placed: PlacedMarks) -> Detections:
    labels: dict[str, int] = defaultdict(lambda: len(labels))
    reasons: dict[tuple[str, str, str], int] = defaultdict(lambda: len(reasons))
    rows = np.fromiter(
        (
            (
                *(id_, labels[m.label or "Unidentified"], reasons[m.detector, m.rule, m.concept]),
                *(
                    m.start_s,
                    m.end_s,
                    m.low_hz or 0,
                    m.high_hz or 0,
                    np.nan if m.confidence is None else m.confidence,
                ),
            )
            for id_, marks in placed.marks.items()
            for m in marks
            if m.detector
        ),
        ROW,
    )
    return Detections.joined([Detections(rows, tuple(labels), tuple(Provenance(*each) for each in reasons))])


def _unknown(found: Detections, known: Detections) -> np.ndarray:
    """The rows that repeat neither a known one nor an earlier one of their own."""
    numbers: dict[object, int] = defaultdict(lambda: len(numbers))

    def keys(part: Detections) -> np.ndarray:
        rows = part.rows
        label = np.array([numbers[label] for label in part.labels], float)[rows["label"]]
        reason = np.array([numbers[reason[:3]] for reason in part.reasons], float)[rows["reason"]]
        place = (rows[name].round(7).round(decimals) for name, decimals in _DECIMALS.items())
        return np.column_stack([rows["recording"], label, reason, *place])

    known = known.only(np.isin(known.rows["recording"], found.rows["recording"]))
    both = np.concatenate([keys(known), keys(found)])
    first = np.unique(both.view(f"V{8 * both.shape[1]}"), return_index=True)[1] - len(known)
    return np.sort(first[first >= 0])


def _weak_states(marks: list[Mark], threshold: float) -> dict[str, int]:
    """A species that was only detected more faintly is left unchecked, since it may well be there."""
    named = [mark for mark in marks if mark.label and mark.detector]
    sure = [m.label for m in named if (m.confidence or 0) >= threshold]
    return dict.fromkeys((mark.label for mark in named), UNCHECKED) | dict.fromkeys(sure, PRESENT)
