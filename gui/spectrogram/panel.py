"""The selected recording: its spectrogram and boxes, with the controls to see and hear it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollBar

from ...engine.core.annotation import Annotation
from ...engine.core.box import Box
from ...engine.core.detections import REJECTED
from ...engine.core.evidence import RuleEvidence
from ...engine.core.recording import Recording
from ...engine.findings.highlights import clip_to_show
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.runtime.phrases import counted
from ..playback.player import Player
from ..playback.transport import Transport
from ..state.actions import Actions
from ..state.app_state import AppState, Selection
from ..state.editor import Editor
from ..state.preferences import Preferences
from ..widgets.building_blocks import (
    MARGIN,
    STRETCH,
    ElidedLabel,
    Panel,
    column,
    holding,
    row,
    text_label,
    tool_button,
)
from .annotation_bar import AnnotationBar
from .captions import no_picture_caption, recording_caption, view_caption
from .display_controls import DisplayControls
from .found_boxes import found_boxes
from .layers.found_sounds import ShownBox, stepped
from .overview import Overview
from .plot import SpectrogramPlot
from .preview import Preview

_SURROUNDINGS_S = 1.0
_OVERVIEW_FROM_S = 30
_LEAST_TOP_HZ = 10_600


class SpectrogramPanel(Panel):
    def __init__(
        self, state: AppState, actions: Actions, editor: Editor, player: Player, preferences: Preferences
    ) -> None:
        super().__init__()
        self._state, self._player, self._preferences = state, player, preferences
        self._loaded: object = None
        self._audio: object = None
        self._clips: dict[int, tuple[list[ShownBox], RuleEvidence | None]] = {}
        self.title, self.subtitle, self.caption = ElidedLabel("heading"), ElidedLabel("quiet"), ElidedLabel()
        self.pointer = text_label(role="quiet")
        self.plot = SpectrogramPlot()
        self.bar, self.preview = AnnotationBar(state, actions, editor, self.plot), Preview(state, self)
        self.scroll_bar, self.overview = QScrollBar(Qt.Orientation.Horizontal), Overview(self.plot.time_axis)
        self._whole = holding(row(tool_button(actions.earlier), self.overview, tool_button(actions.later)))
        self.display, self.transport = DisplayControls(preferences), Transport(player, actions, preferences)
        steps = map(tool_button, (actions.previous, actions.next))
        zooms = map(tool_button, (actions.zoom_out, actions.zoom_in, actions.zoom_fit))
        layout = column(
            row(self.title, self.subtitle, *steps),
            row(self.display, STRETCH, self.pointer, *zooms),
            self.plot,
            self.scroll_bar,
            self._whole,
            self.caption,
            self.bar,
            self.transport,
            margin=MARGIN,
        )
        layout.setSpacing(2)
        layout.setContentsMargins(MARGIN, 4, MARGIN, 4)
        layout.setStretchFactor(self.plot, 1)
        self.set_content(layout)

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._show_selection)
        state.closer_look.connect(self._look_closer)
        for signal in (state.preview_changed, self.preview.ready):
            signal.connect(self._show_view)
        preferences.changed.connect(self._apply_look)
        self.plot.view_changed.connect(self._show_view)
        self.plot.clicked.connect(self._pick)
        self.plot.double_clicked.connect(actions.play_box.trigger)
        self.plot.hovered.connect(self.pointer.setText)
        self.plot.tiles.failed.connect(self.caption.setText)
        self.scroll_bar.valueChanged.connect(self._scroll)
        self.overview.moved.connect(self.plot.centre_on)
        self.overview.paged.connect(self.plot.page)
        player.moved.connect(self._move_playhead)
        player.playing_changed.connect(self.plot.playhead.hide)
        for action, slot in (
            (actions.play_clip, self._play_clip),
            (actions.play_view, lambda: self._play_span(*self.plot.span_s)),
            (actions.play_box, lambda: self._play_box(band_only=False)),
            (actions.play_band, lambda: self._play_box(band_only=True)),
            (actions.zoom_in, lambda: self.plot.zoom(1.6)),
            (actions.zoom_out, lambda: self.plot.zoom(1 / 1.6)),
            (actions.zoom_fit, lambda: self._fit(sum(self.plot.span_s) / 2, band=True)),
            (actions.earlier, lambda: self.plot.page(-1)),
            (actions.later, lambda: self.plot.page(1)),
            (actions.previous_box, lambda: self._step_box(-1)),
            (actions.next_box, lambda: self._step_box(1)),
        ):
            action.triggered.connect(slot)
        self._apply_look()

    def _apply_look(self) -> None:
        look = (self.display.fft_size.currentData(), self.display.range_db, self._preferences.colour_map)
        self.plot.set_look(*look)
        self.overview.set_look(self._preferences.colour_map)
        self._show_clock()

    def _show_clock(self) -> None:
        self.plot.time_axis.set_start(
            self._state.start_time if self._preferences.get("clock_time", False) else None
        )

    def _show_snapshot(self) -> None:
        """An edit leaves the view where it is."""
        snapshot, findings = self._state.snapshot, self._state.findings
        audio = (snapshot and (snapshot.project, snapshot.source.library), findings and findings.store)
        if audio == self._audio:
            self._clips.clear()
            self._show_selection(self._state.selection)
        else:
            self._audio = audio
            for loader in (self.plot.tiles.loader, self.preview, self.overview.loader):
                loader.clear()
            self._show_selection(None)

    def _show_selection(self, before: Selection | None) -> None:
        state, now, recording = self._state, self._state.selection, self._state.recording
        if recording is None or state.path is None:
            self._loaded = None
            self.plot.tiles.set_source(None)
            self.show_hint(no_picture_caption(state))
            return
        self.show_content()
        self.title.setText(recording.path)
        self.subtitle.setText(recording_caption(recording, state.start_time))
        self._show_clock()
        self._show_detections(recording)
        new_evidence = before is None or (before.recording, before.rule) != (now.recording, now.rule)
        if new_evidence or (before and before.explained != now.explained):
            self._clips.clear()
        source = (state.path, recording.info.sample_rate, recording.info.seconds)
        previous, self._loaded = self._loaded, source
        if source != previous:
            if self._player.fragments and state.fragment not in self._player.fragments:
                self._player.stop()
            self.plot.boxes.boxes = []
            self.plot.load(*source)
            self.overview.load(*source)
            self._whole.setVisible(recording.info.seconds > _OVERVIEW_FROM_S)
            # The band is kept from one recording to the next, as long as it means the same.
            self._fit(0, band=not isinstance(previous, tuple) or previous[1] != source[1] or before is None)
        if state.fragment:
            if not before or (before.recording, before.instance, before.detection) != (
                now.recording,
                now.instance,
                now.detection,
            ):
                self.plot.reveal(state.fragment.box)
        elif new_evidence and state.findings and state.bags and state.rule:
            self._fit(state.bags.edges_s[clip_to_show(state.findings, recording.id, state.rule)], band=False)
        self._show_view()

    def _show_detections(self, recording: Recording) -> None:
        """The overview marks those of the selected one's label, or all."""
        snapshot, selected = self._state.snapshot, self._state.selection.detection
        assert snapshot
        found, own = snapshot.detections.found, snapshot.detections.found.of(recording.id)
        self.plot.detections.selected = selected
        self.plot.detections.show_detections(found, snapshot.statuses, own, recording.info.sample_rate / 2)
        rows = found.rows[own][snapshot.statuses[own] != REJECTED]
        if selected is not None:
            rows = rows[rows["label"] == found.rows["label"][selected]]
        self.overview.show_marks(rows["start_s"])

    def _look_closer(self, box: Box) -> None:
        """A whole clip has no band, and is shown as it is."""
        self._fit(box.middle_s, band=True)
        if box.area or self._state.selection.detection is not None:
            half_s = box.duration_s / 2 + _SURROUNDINGS_S
            self.plot.show_span(box.middle_s - half_s, box.middle_s + half_s)
        if box.area:
            self.plot.show_band(0, max(_LEAST_TOP_HZ, 1.4 * box.high_hz))

    def _fit(self, time_s: float, *, band: bool) -> None:
        """Show the clip that holds a moment."""
        self.plot.show_span(*self._state.clip_around(time_s))
        if band and self._state.path and (recording := self._state.recording):
            top_hz = (self._state.model or self._state).method.extractor().high_hz
            nyquist_hz = recording.info.sample_rate / 2
            self.plot.show_band(0, min(nyquist_hz, top_hz))

    def _show_view(self) -> None:
        """Only the clips in view are matched and drawn, however long the recording is."""
        state, layer, (start_s, end_s) = self._state, self.plot.boxes, self.plot.span_s
        if state.path is None:
            return
        state.look_at(
            state.fragment.box.middle_s
            if state.fragment and start_s <= state.fragment.box.middle_s <= end_s
            else (start_s + end_s) / 2
        )
        earlier, layer.boxes, layer.clip_edges_s, evidence = layer.boxes, [], [], None
        tried = self.preview.boxes(start_s, end_s)
        if state.preview:  # The last boxes stay until the next are ready, so that the picture does not blink.
            layer.boxes = earlier if tried is None else tried
        elif bags := state.bags:
            clips = range(bags.clip_at(start_s + 1e-6), bags.clip_at(end_s - 1e-6) + 1)
            layer.boxes = [shown for clip in clips for shown in self._matched(clip)[0]]
            _, evidence = self._matched(bags.clip_at(sum(state.clip_s) / 2))
            layer.clip_edges_s = bags.edges_s[clips.start + 1 : clips.stop].tolist()
        layer.dimmed, layer.selected = evidence is not None, state.selection.instance
        layer.update()
        previewed = f"Preview: {counted(len(layer.boxes), 'sound')} with these settings."
        self.caption.setText(previewed if state.preview else view_caption(state, layer.boxes, evidence))
        self.scroll_bar.blockSignals(True)
        self.scroll_bar.setRange(0, round(1000 * (self.plot.seconds - end_s + start_s)))
        self.scroll_bar.setPageStep(round(1000 * (end_s - start_s)))
        self.scroll_bar.setSingleStep(round(100 * (end_s - start_s)))
        self.scroll_bar.setValue(round(1000 * start_s))
        self.scroll_bar.blockSignals(False)
        self.scroll_bar.setVisible(self.scroll_bar.maximum() > 0 and self._whole.isHidden())
        self.overview.show_span(start_s, end_s)

    def _matched(self, clip: int) -> tuple[list[ShownBox], RuleEvidence | None]:
        if clip not in self._clips:
            self._clips[clip] = found_boxes(self._state, clip)
        return self._clips[clip]

    def _scroll(self, start_ms: int) -> None:
        start_s, end_s = self.plot.span_s
        self.plot.show_span(start_ms / 1000, start_ms / 1000 + end_s - start_s)

    def _pick(
        self, shown: ShownBox | None, marked: Annotation | None = None, detection: int | None = None
    ) -> None:
        shown = None if self._state.preview else shown
        concept = shown.concept if shown and shown.concept else self._state.selection.concept
        self._state.select(
            instance=shown and shown.instance,
            concept=concept,
            annotation=marked and marked.id,
            detection=None if shown else detection,
        )

    def _step_box(self, step: int) -> None:
        if self._state.path and (
            shown := stepped(self.plot.boxes.boxes, self._state.selection.instance, step)
        ):
            self._pick(shown)

    def _play_clip(self) -> None:
        if self._player.fragments:
            self._player.stop()
        else:
            self._play_span(*self._state.clip_around(sum(self.plot.span_s) / 2))

    def _play_span(self, start_s: float, end_s: float) -> None:
        if self._state.path:
            self._player.play([Fragment(self._state.path, Box(start_s, end_s, 0, 0))], context=False)

    def _play_box(self, *, band_only: bool) -> None:
        if self._state.fragment:
            self._player.play([self._state.fragment], band_only=band_only)

    def _move_playhead(self, index: int, time_s: float) -> None:
        fragments = self._player.fragments
        self.plot.playhead.setVisible(index < len(fragments) and fragments[index].path == self._state.path)
        self.plot.playhead.setValue(time_s)
