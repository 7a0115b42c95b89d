"""The docks around the spectrogram."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QMainWindow, QTabWidget, QWidget

from ..widgets.building_blocks import holding, row, text_label

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


_PLACES = {
    _LEFT: ("Recordings", "History"),
    _RIGHT: ("Rules", "Labels", "Review", "Evaluation", "Models", "Scan"),
    Qt.DockWidgetArea.BottomDockWidgetArea: ("Concepts", "Similar", "Detections", "Box finding"),
}
LAYOUT_VERSION = 4
"""A layout that was saved with other panels is not restored."""


class Workspace(QMainWindow):
    """A main window of its own, so that the welcome page can hide it without disturbing its layout."""

    def __init__(self, centre: QWidget, panels: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setCentralWidget(centre)
        self.setCorner(Qt.Corner.BottomLeftCorner, _LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.arranged = False
        self._saved = QByteArray()
        self.docks: dict[str, QDockWidget] = {}
        for number, (title, panel) in enumerate(panels.items(), 1):
            dock = self.docks[title] = QDockWidget(title, self)
            dock.setObjectName(title)
            dock.setWidget(panel)
            features = QDockWidget.DockWidgetFeature
            dock.setFeatures(features.DockWidgetMovable | features.DockWidgetClosable)
            dock.setTitleBarWidget(holding(row(text_label(title, "panel"))))
            dock.toggleViewAction().setShortcut(QKeySequence(f"Ctrl+{number}" if number < 10 else ""))
            dock.visibilityChanged.connect(self._retitle)
            dock.visibilityChanged.connect(lambda visible, dock=dock: visible or self._take_focus_from(dock))
            dock.dockLocationChanged.connect(self._retitle)
        self.reset()

    def restore(self, saved: QByteArray) -> None:
        """Sizes only hold once the window has its own, so the layout is applied when first shown."""
        self._saved = saved

    def reset(self) -> None:
        for dock in self.docks.values():  # Placing one that is still in a group of tabs scatters the rest.
            self.removeDockWidget(dock)
        for area, titles in _PLACES.items():
            self.addDockWidget(area, self.docks[titles[0]])
            for earlier, later in pairwise(titles):
                self.tabifyDockWidget(self.docks[earlier], self.docks[later])
        for dock in self.docks.values():
            dock.show()
        recordings, rules, concepts = fronts = [self.docks[titles[0]] for titles in _PLACES.values()]
        for dock in fronts:
            dock.raise_()
        self._retitle()
        self.resizeDocks([recordings, rules], [260, 440], Qt.Orientation.Horizontal)
        self.resizeDocks([concepts], [225], Qt.Orientation.Vertical)

    def reveal(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        if not self.arranged:
            self.arranged = True
            if self._saved.isEmpty() or not self.restoreState(self._saved, LAYOUT_VERSION):
                self.reset()
            QTimer.singleShot(0, self, self._retitle)  # Which docks are tabbed is known only once laid out.

    def _take_focus_from(self, dock: QDockWidget) -> None:
        """A dock behind another's tab is only moved out of sight, so a field in it would keep the keys."""
        if (focused := self.focusWidget()) and dock.isAncestorOf(focused):
            self.window().setFocus()

    def _retitle(self) -> None:
        """A dock in a tab already has its name there."""
        for dock in self.docks.values():
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            if title := dock.titleBarWidget():
                title.findChildren(QLabel)[0].setVisible(not tabbed)
