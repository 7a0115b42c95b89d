"""What the selection table can be asked to list, and how its rows stand to the window's selection."""

from enum import StrEnum

from ...engine.workflows.selections import BoxTable, ConceptSounds, DetectedSounds, OwnBoxes, RowSource
from ..state.app_state import AppState


class Subject(StrEnum):
    """A kind of row, by its name in the panel."""

    BOXES = "My boxes"
    CONCEPT = "Concept's sounds"
    DETECTIONS = "Detections"


def source_of(subject: Subject, state: AppState) -> RowSource | None:
    """Return where a subject's rows come from now, or None if there can be none."""
    snapshot = state.snapshot
    if snapshot is None or not state.audible:
        return None
    if subject is Subject.BOXES:
        return OwnBoxes(snapshot.recordings, snapshot.own_columns)
    if subject is Subject.DETECTIONS:
        return DetectedSounds(snapshot.recordings, snapshot.detections, snapshot.statuses)
    if state.findings and state.concept:
        return ConceptSounds(snapshot.recordings, state.findings, state.concept.id)
    return None


def empty_hint(subject: Subject, state: AppState, *, whole_project: bool) -> str:
    """Say why there are no rows, and how to get some."""
    where = "the project" if whole_project else "this recording"
    if not state.audible:
        return "The selection table is for audio."
    if subject is Subject.BOXES:
        return f"No boxes in {where} yet. With Draw (D) on, drag on the spectrogram."
    if subject is Subject.DETECTIONS:
        return f"No detections in {where}. They come from a scan, or from importing a detector's results."
    if state.findings and state.concept:
        return f"{state.concept.id} has no sounds in {where}."
    return "Click a sound that Earmark has boxed, or choose a concept, once the project has been learnt."


def selected_key(source: RowSource, state: AppState) -> int | None:
    """Return the key that the window's selected box has among a source's rows, if it is of their kind."""
    if isinstance(source, OwnBoxes):
        return state.selection.annotation
    return state.instance_number if isinstance(source, ConceptSounds) else state.selection.detection


def select_row(table: BoxTable, row: int, state: AppState) -> None:
    """Select a row's box in the window, and bring it into view."""
    source, key, recording = table.source, int(table.cells.keys[row]), int(table.cells.recordings[row])
    if isinstance(source, ConceptSounds):
        state.select(recording=recording, instance=source.findings.store.locate(key)[1])
    elif isinstance(source, OwnBoxes):
        state.select(recording=recording, instance=None, annotation=key)
    else:
        state.select(recording=recording, instance=None, detection=key)
    state.reveal_wanted.emit(table.box(row))
