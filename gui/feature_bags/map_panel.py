"""Feature bags as a map of their instances."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ...engine.charts.instance_map import Plane, concept_rings, feature_plane, label_groups
from ...engine.findings.highlights import EvidenceRole
from ...engine.project.project_folder import ProjectFolder
from ...engine.reports.plots.palette import GROUP_COLOURS
from ...engine.runtime.progress import Progress
from ...engine.sources.feature_bags import FeatureBagSource
from ...engine.store.instance_store import InstanceStore
from ...engine.workflows.learning import load_dataset, method_for
from ..spectrogram.captions import species_list, view_caption
from ..spectrogram.found_boxes import found_boxes
from ..spectrogram.layers.found_sounds import LINE_STYLES, role_colour
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.loader import Loader
from ..state.preferences import Preferences
from ..widgets.building_blocks import MARGIN, ElidedLabel, Panel, column, row, tool_button
from ..widgets.plane_view import PlaneView
from ..widgets.theme import colours

_MOST_DRAWN, _MOST_RINGS = 12_000, 8
_REACH_PX = 9


@dataclass(frozen=True, eq=False)
class _Map:
    plane: Plane
    store: InstanceStore


def _make_map(key: tuple[ProjectFolder, InstanceStore | None]) -> _Map:
    """Lay out a store's instances. Before anything is learnt there is none, and the bags are read for it."""
    project, store = key
    if store is None:
        store = InstanceStore(project.source(), load_dataset(project, method_for(project), Progress()))
    return _Map(feature_plane(store), store)


class MapPanel(Panel):
    """Every bag of such a project can be read, so a row of the store is a row of the project's list."""

    def __init__(self, state: AppState, actions: Actions, preferences: Preferences) -> None:
        super().__init__()
        self._state = state
        self.map: _Map | None = None
        self._ground: list[Any] = []
        self._marks: list[Any] = []
        self._coloured_by: object = None
        self.ringed: list[str] = []
        self.loader = Loader(_make_map, 2, self)
        self.title, self.subtitle, self.caption = ElidedLabel("heading"), ElidedLabel("quiet"), ElidedLabel()
        self.plot = PlaneView(state, actions, "The map of instances", axes=True)
        self.plot.setAntialiasing(True)
        self._legend = pg.LegendItem(offset=(-4, 4), verticalSpacing=-9, labelTextSize="8pt")
        self._legend.setParentItem(self.plot.view)
        buttons = (actions.zoom_out, actions.zoom_in, actions.zoom_fit, actions.previous, actions.next)
        top = row(self.title, self.subtitle, *map(tool_button, buttons))
        self.set_content(column(top, self.plot, self.caption, margin=MARGIN))

        for signal in (
            state.snapshot_changed,
            state.selection_changed,
            self.loader.ready,
            preferences.changed,
        ):
            signal.connect(self._show)
        self.plot.clicked.connect(self._pick)
        actions.reload.triggered.connect(self.loader.clear)

    def _show(self) -> None:
        state, snapshot, findings = self._state, self._state.snapshot, self._state.findings
        if snapshot is None or not isinstance(snapshot.source, FeatureBagSource):
            self.map = None
            self.loader.clear()
            return
        made = self.loader.get((snapshot.project, findings.store if findings else None))
        if not isinstance(made, _Map):
            self.show_hint(f"{made}." if made else "Drawing the map…")
            return
        self.show_content()
        if made is not self.map:
            self.map, (least, most) = made, np.quantile(made.plane.points, (0, 1), axis=0)
            across, down = np.where(most > least, most - least, (most - least).max() or 1)
            self.plot.view.setAspectLocked(made.plane.exact and bool(1 / 30 < across / down < 30))
            x, y = (least + most) / 2
            self.plot.fit(QRectF(x - across / 2, y - down / 2, across, down))
        look = (
            made,
            snapshot.recordings,
            state.selection.label,
            snapshot.removed is None,
            snapshot.record,
            colours(),
        )
        if look != self._coloured_by:
            self._coloured_by = look
            self._draw_ground(made)
        self._draw_marks(made)

    def _draw_ground(self, made: _Map) -> None:
        state, palette, owners = self._state, colours(), made.store.row_of_instance
        assert state.snapshot
        recordings, label, removed = (
            list(state.snapshot.recordings.values()),
            state.selection.label,
            state.snapshot.removed,
        )
        if label is None:
            groups, inks = label_groups(recordings, owners), GROUP_COLOURS
        else:
            has = np.array([label in (recording.labels or ()) for recording in recordings])[owners]
            groups = {"Other bags": np.flatnonzero(~has), f"Bags with {label}": np.flatnonzero(has)}
            inks = (palette.faint, GROUP_COLOURS[0])
        self._legend.clear()
        self._clear(self._ground)
        every, size = -(-len(owners) // _MOST_DRAWN), 6 if len(owners) < 2000 else 4
        drawn = [
            (name, rows[::every], "o", ink) for (name, rows), ink in zip(groups.items(), inks, strict=False)
        ]
        if removed is not None and len(removed) == len(owners):
            drawn.append(
                (f"Removed ({removed.sum():,})", np.flatnonzero(removed)[::every], "x", palette.text)
            )
        for name, rows, symbol, ink in drawn:
            brush = QColor(ink)
            brush.setAlphaF(0.65)
            dots = pg.ScatterPlotItem(
                pos=made.plane.points[rows],
                size=size + 2 * (symbol == "x"),
                symbol=symbol,
                pen=None,
                brush=brush,
            )
            self._add(self._ground, dots)
            self._legend.addItem(dots, f"<span style='color: {palette.text}'>{html.escape(name[:28])}</span>")
        self.plot.setBackground(palette.base)
        self._legend.setBrush(pg.mkBrush(f"{palette.base}d0"))
        for side, title in zip(("bottom", "left"), made.plane.axes, strict=True):
            axis = self.plot.frame.getAxis(side)
            axis.setPen(palette.border)
            axis.setTextPen(palette.quiet)

            axis.setLabel(title, color=palette.quiet)

    def _draw_marks(self, made: _Map) -> None:
        """The selected bag's instances, and the rings of the rule, the concept, or else every rule."""
        state, palette, recording = self._state, colours(), self._state.recording
        self._clear(self._marks)
        self._draw_rings(made)
        if recording is None or state.snapshot is None:
            return
        at = made.store.row(recording.id)
        own = made.plane.points[made.store.first_number[at] : made.store.first_number[at + 1]]
        boxes, evidence = found_boxes(state, 0)
        roles = np.array([shown.role for shown in boxes] or [EvidenceRole.OTHER] * len(own))
        for role in EvidenceRole:
            ink = QColor(palette.text) if role is EvidenceRole.OTHER else role_colour(role, palette)
            dots = pg.ScatterPlotItem(
                pos=own[roles == role], size=10, symbol="d", pen=palette.base, brush=ink
            )
            self._add(self._marks, dots)
        if (instance := state.selection.instance) is not None and instance < len(own):
            pen = pg.mkPen(palette.playing, width=2)
            self._add(
                self._marks,
                pg.ScatterPlotItem(pos=own[instance : instance + 1], size=18, pen=pen, brush=None),
            )
        self.title.setText(f"Bag {recording.path}: {species_list(recording)}")
        self.subtitle.setText(f"{made.store.source.medium.count_parts(len(own))}, drawn as diamonds")
        self.caption.setText(view_caption(state, boxes, evidence, outlined=False))
        self.plot.setToolTip(made.plane.ring_note if self.ringed else "")

    def _draw_rings(self, made: _Map) -> None:
        state, findings, rule = self._state, self._state.findings, self._state.shown_rule
        if findings is None:
            self.ringed = []
            return
        roles = dict.fromkeys(filter(None, [state.selection.concept]), EvidenceRole.OTHER)
        if rule:
            roles |= {
                id_: EvidenceRole.REQUIRED if id_ in rule.required else EvidenceRole.FORBIDDEN
                for id_ in rule.concepts
            }
        rules = [its for its in findings.model.rules if state.selection.label in (None, its.label)]
        used = list(dict.fromkeys(id_ for its in rules for id_ in its.concepts))
        roles = roles or dict.fromkeys(used if len(used) <= _MOST_RINGS else (), EvidenceRole.OTHER)
        rings, turn = concept_rings(findings, made.plane, roles), np.linspace(0, 2 * np.pi, 65)
        self.ringed = [ring.name for ring in rings]
        for ring in rings:
            (x, y), (across, down), role = ring.centre, ring.half_widths, roles[ring.name]
            ink = QColor(colours().quiet) if role is EvidenceRole.OTHER else role_colour(role, colours())
            pen = pg.mkPen(ink, width=1 if role is EvidenceRole.OTHER else 2, style=LINE_STYLES[role])
            self._add(
                self._marks, pg.PlotCurveItem(x + across * np.cos(turn), y + down * np.sin(turn), pen=pen)
            )
            tag = pg.TextItem(
                f"not {ring.name}" if role is EvidenceRole.FORBIDDEN else ring.name, ink, anchor=(0.5, 1)
            )
            tag.setPos(x, y + down)
            self._add(self._marks, tag)

    def _add(self, layer: list[Any], item: Any) -> None:
        item.setZValue(int(layer is self._marks))
        self.plot.view.addItem(item, ignoreBounds=True)
        layer.append(item)

    def _clear(self, layer: list[Any]) -> None:
        while layer:
            self.plot.view.removeItem(layer.pop())

    def _pick(self, scene_point: QPointF) -> None:
        state, made = self._state, self.map
        if made is None or state.snapshot is None:
            return
        point = self.plot.view.mapSceneToView(scene_point)
        apart = np.hypot(*((made.plane.points - (point.x(), point.y())) / self.plot.view.viewPixelSize()).T)
        if apart[number := int(apart.argmin())] > _REACH_PX:
            state.select(instance=None)
            return
        at = made.store.row_of_instance[number]
        instance = number - int(made.store.first_number[at])
        state.select(recording=made.store.recording_ids[at], instance=instance if state.findings else None)
        if (boxes := found_boxes(state, 0)[0]) and boxes[instance].concept:
            state.select(concept=boxes[instance].concept)
