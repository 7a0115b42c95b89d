"""Feature bags as a map of their instances."""

import html
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ...engine.charts.instance_map import Plane, concept_rings, feature_plane, label_groups
from ...engine.findings.findings import Findings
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

_MOST_DRAWN = 12_000
_MOST_RINGS = 8
_REACH_PX = 9


@dataclass(frozen=True, eq=False)
class _InstanceMap:
    """A store's instances, and where each lies on a plane."""

    plane: Plane
    store: InstanceStore


def _make_map(key: tuple[ProjectFolder, InstanceStore | None]) -> _InstanceMap:
    """Lay out a store's instances. Before anything is learnt there is none, and the bags are read for it."""
    project, store = key
    if store is None:
        store = InstanceStore(project.source(), load_dataset(project, method_for(project), Progress()))
    return _InstanceMap(feature_plane(store), store)


class MapPanel(Panel):
    """A scatter plot of all instances, with the selected bag's picked out and rings around concepts.

    Every bag of such a project can be read, so a row of the store is a row of the project's list.
    """

    def __init__(self, state: AppState, actions: Actions, preferences: Preferences) -> None:
        super().__init__()
        self._state = state
        self.map: _InstanceMap | None = None
        self._background_items: list[Any] = []
        self._foreground_items: list[Any] = []
        self._background_key: object = None
        """All that the background depends on, so that it is drawn again only when that changes."""
        self.ringed: list[str] = []
        """The names of the concepts that have a ring."""
        self.loader = Loader(_make_map, 2, self)
        self.title, self.subtitle, self.caption = ElidedLabel("heading"), ElidedLabel("quiet"), ElidedLabel()
        self.plot = PlaneView(state, actions, "The map of instances", axes=True)
        self.plot.setAntialiasing(True)
        self._legend = pg.LegendItem(offset=(-4, 4), verticalSpacing=-9, labelTextSize="11px")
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
        self.plot.clicked.connect(self._select_at)
        actions.reload.triggered.connect(self.loader.clear)

    def _show(self) -> None:
        state, snapshot, findings = self._state, self._state.snapshot, self._state.findings
        if snapshot is None or not isinstance(snapshot.source, FeatureBagSource):
            self.map = None
            self.loader.clear()
            return
        instance_map = self.loader.get((snapshot.project, findings.store if findings else None))
        if not isinstance(instance_map, _InstanceMap):
            self.show_hint(f"{instance_map}." if instance_map else "Drawing the map…")
            return
        self.show_content()
        if instance_map is not self.map:
            self.map = instance_map
            self._fit(instance_map.plane)
        background_key = (
            instance_map,
            snapshot.recordings,
            state.selection.label,
            snapshot.removed is None,
            snapshot.record,
            colours(),
        )
        if background_key != self._background_key:
            self._background_key = background_key
            self._draw_all_instances(instance_map)
        self._draw_selection(instance_map)

    def _fit(self, plane: Plane) -> None:
        """Bring every point into view."""
        least, most = np.quantile(plane.points, (0, 1), axis=0)
        width, height = np.where(most > least, most - least, (most - least).max() or 1)
        self.plot.view.setAspectLocked(plane.exact and bool(1 / 30 < width / height < 30))
        x, y = (least + most) / 2
        self.plot.fit(QRectF(x - width / 2, y - height / 2, width, height))

    def _draw_all_instances(self, instance_map: _InstanceMap) -> None:
        """Draw the background: the instances, thinned if there are many, coloured by their bags' labels."""
        snapshot = self._state.snapshot
        assert snapshot
        palette = colours()
        bag_rows = instance_map.store.row_of_instance
        recordings = list(snapshot.recordings.values())
        label = self._state.selection.label
        removed = snapshot.removed
        if label is None:
            groups = label_groups(recordings, bag_rows)
            inks = GROUP_COLOURS
        else:
            has_label = np.array([label in (recording.labels or ()) for recording in recordings])[bag_rows]
            groups = {
                "Other bags": np.flatnonzero(~has_label),
                f"Bags with {label}": np.flatnonzero(has_label),
            }
            inks = (palette.faint, GROUP_COLOURS[0])
        self._legend.clear()
        self._clear(self._background_items)
        stride = math.ceil(len(bag_rows) / _MOST_DRAWN)
        size = 6 if len(bag_rows) < 2000 else 4
        series = [
            (name, rows[::stride], "o", ink) for (name, rows), ink in zip(groups.items(), inks, strict=False)
        ]
        if removed is not None and len(removed) == len(bag_rows):
            series.append(
                (f"Removed ({removed.sum():,})", np.flatnonzero(removed)[::stride], "x", palette.text)
            )
        for name, rows, symbol, ink in series:
            brush = QColor(ink)
            brush.setAlphaF(0.65)
            dots = pg.ScatterPlotItem(
                pos=instance_map.plane.points[rows],
                size=size + 2 if symbol == "x" else size,
                symbol=symbol,
                pen=None,
                brush=brush,
            )
            self._add(self._background_items, dots)
            self._legend.addItem(dots, f"<span style='color: {palette.text}'>{html.escape(name[:28])}</span>")
        self.plot.setBackground(palette.base)
        self._legend.setBrush(pg.mkBrush(f"{palette.base}d0"))
        for side, title in zip(("bottom", "left"), instance_map.plane.axes, strict=True):
            axis = self.plot.frame.getAxis(side)
            axis.setPen(palette.border)
            axis.setTextPen(palette.quiet)
            axis.setLabel(title, color=palette.quiet)

    def _draw_selection(self, instance_map: _InstanceMap) -> None:
        """Draw the foreground: the concepts' rings and the selected bag's instances. Caption them too."""
        state, recording = self._state, self._state.recording
        palette = colours()
        self._clear(self._foreground_items)
        self._draw_rings(instance_map)
        if recording is None or state.snapshot is None:
            return
        bag_row = instance_map.store.row(recording.id)
        points = instance_map.plane.points[
            instance_map.store.first_number[bag_row] : instance_map.store.first_number[bag_row + 1]
        ]
        boxes, evidence = found_boxes(state, 0)
        roles = np.array([shown.role for shown in boxes] or [EvidenceRole.OTHER] * len(points))
        for role in EvidenceRole:
            ink = QColor(palette.text) if role is EvidenceRole.OTHER else role_colour(role, palette)
            dots = pg.ScatterPlotItem(
                pos=points[roles == role], size=10, symbol="d", pen=palette.base, brush=ink
            )
            self._add(self._foreground_items, dots)
        if (instance := state.selection.instance) is not None and instance < len(points):
            pen = pg.mkPen(palette.playing, width=2)
            self._add(
                self._foreground_items,
                pg.ScatterPlotItem(pos=points[instance : instance + 1], size=18, pen=pen, brush=None),
            )
        self.title.setText(f"Bag {recording.path}: {species_list(recording, self._state.name_of)}")
        self.subtitle.setText(
            f"{instance_map.store.source.medium.count_parts(len(points))}, drawn as diamonds"
        )
        self.caption.setText(view_caption(state, boxes, evidence, outlined=False))
        self.plot.setToolTip(instance_map.plane.ring_note if self.ringed else "")

    def _concepts_to_ring(self, findings: Findings) -> dict[str, EvidenceRole]:
        """Return the selected concept and those of the shown rule, each with its role.

        With neither, return the concepts that the selected label's rules use, or all rules, if they are few.
        """
        selection, shown_rule = self._state.selection, self._state.shown_rule
        roles = {selection.concept: EvidenceRole.OTHER} if selection.concept else {}
        if shown_rule:
            for concept in shown_rule.concepts:
                required = concept in shown_rule.required
                roles[concept] = EvidenceRole.REQUIRED if required else EvidenceRole.FORBIDDEN
        if roles:
            return roles
        rules = [rule for rule in findings.model.rules if selection.label in (None, rule.label)]
        roles = {concept: EvidenceRole.OTHER for rule in rules for concept in rule.concepts}
        return roles if len(roles) <= _MOST_RINGS else {}

    def _draw_rings(self, instance_map: _InstanceMap) -> None:
        findings = self._state.findings
        if findings is None:
            self.ringed = []
            return
        roles = self._concepts_to_ring(findings)
        rings = concept_rings(findings, instance_map.plane, roles)
        self.ringed = [ring.name for ring in rings]
        angles = np.linspace(0, 2 * np.pi, 65)
        for ring in rings:
            x, y = ring.centre
            half_width, half_height = ring.half_widths
            role = roles[ring.name]
            ink = QColor(colours().quiet) if role is EvidenceRole.OTHER else role_colour(role, colours())
            pen = pg.mkPen(ink, width=1 if role is EvidenceRole.OTHER else 2, style=LINE_STYLES[role])
            self._add(
                self._foreground_items,
                pg.PlotCurveItem(x + half_width * np.cos(angles), y + half_height * np.sin(angles), pen=pen),
            )
            tag = pg.TextItem(
                f"not {ring.name}" if role is EvidenceRole.FORBIDDEN else ring.name, ink, anchor=(0.5, 1)
            )
            tag.setPos(x, y + half_height)
            self._add(self._foreground_items, tag)

    def _add(self, layer: list[Any], item: Any) -> None:
        item.setZValue(1 if layer is self._foreground_items else 0)
        self.plot.view.addItem(item, ignoreBounds=True)
        layer.append(item)

    def _clear(self, layer: list[Any]) -> None:
        while layer:
            self.plot.view.removeItem(layer.pop())

    def _select_at(self, scene_point: QPointF) -> None:
        """Select the instance nearest to a click, with its bag and concept, if it is within reach."""
        state, instance_map = self._state, self.map
        if instance_map is None or state.snapshot is None:
            return
        point = self.plot.view.mapSceneToView(scene_point)
        offsets_px = (instance_map.plane.points - (point.x(), point.y())) / self.plot.view.viewPixelSize()
        distances_px = np.hypot(*offsets_px.T)
        number = int(distances_px.argmin())
        if distances_px[number] > _REACH_PX:
            state.select(instance=None)
            return
        bag_row = instance_map.store.row_of_instance[number]
        instance = number - int(instance_map.store.first_number[bag_row])
        state.select(
            recording=instance_map.store.recording_ids[bag_row], instance=instance if state.findings else None
        )
        boxes, _ = found_boxes(state, 0)
        if boxes and boxes[instance].concept:
            state.select(concept=boxes[instance].concept)
