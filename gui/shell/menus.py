"""The menu bar and the toolbar."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton, QWidget

from ..state.actions import Actions
from ..state.preferences import Preferences
from ..widgets.building_blocks import tool_button
from ..widgets.theme import THEMES, apply_theme, icon

_LINE = None


def build_menus(
    window: QMainWindow,
    a: Actions,
    panels: Iterable[QAction],
    preferences: Preferences,
    open_project: Callable[[Path], None],
) -> QToolBar:
    """Fill the window's menu bar, and return its toolbar."""
    sounds = (a.export_label, a.export_concept)
    export = _menu(
        window,
        "&Export",
        a.export_report,
        a.export_rules,
        _LINE,
        a.export_marks,
        *sounds,
        _LINE,
        a.export_model,
        a.export_bags,
    )
    recent = _recent_menu(window, preferences, open_project)
    a.open.enabledChanged.connect(recent.setEnabled)
    examples = _menu(window, "&Other examples", *a.examples.values())
    projects, leaving = (a.new, a.open, recent, a.example, examples), (a.close, a.quit)
    imports = (a.import_files, a.import_species, a.import_model, export, _LINE)
    recordings = (a.summary, a.reload, a.relink, a.inspect)
    boxes = (a.draw, a.label_box, a.delete_box, a.find_similar)
    lists = (a.species, a.recording_settings, a.tune_boxes, a.author)
    learning = (a.learn, a.relearn, a.settings, a.cross_validate)
    concepts = concept_menu(window, a)
    concepts.addActions(
        [concepts.addSeparator(), a.drop_sound, a.add_sound, concepts.addSeparator(), a.cluster]
    )
    zooms = (a.zoom_in, a.zoom_out, a.zoom_fit)
    steps = (a.previous, a.next, _LINE, a.previous_box, a.next_box, _LINE, a.earlier, a.later)
    for menu in (
        _menu(window, "&File", *projects, _LINE, *imports, *recordings, _LINE, *leaving),
        _menu(window, "&Edit", a.undo, a.redo, _LINE, *boxes, _LINE, *lists),
        concepts,
        _menu(window, "&Rules", *learning, _LINE, a.new_rule, a.delete_rule, a.why, _LINE, a.cancel),
        _menu(window, "&Analysis", a.scan, a.activity, _LINE, *a.views.values(), _LINE, a.reproduce),
        _menu(
            window, "Revie&w", a.review, a.review_detections, _LINE, a.yes, a.no, a.unsure, a.skip, a.replay
        ),
        _menu(window, "&Play", a.play_clip, a.play_view, a.play_box, a.play_band, a.play_all, _LINE, a.loop),
        _menu(window, "&Go", *steps, _LINE, a.find, a.clear),
        _menu(
            window,
            "&View",
            *zooms,
            a.clock_time,
            _LINE,
            *panels,
            a.reset_layout,
            _LINE,
            _theme_menu(window, preferences),
        ),
        _menu(window, "&Help", a.shortcuts, a.about),
    ):
        window.menuBar().addMenu(menu)

    a.clock_time.setChecked(preferences.get("clock_time", False))
    a.clock_time.toggled.connect(lambda on: preferences.set("clock_time", on))

    toolbar = QToolBar("Toolbar", window, movable=False, iconSize=QSize(18, 18))
    toolbar.setObjectName("toolbar")
    toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.toggleViewAction().setVisible(False)
    toolbar.addActions([a.new, a.open])
    toolbar.addSeparator()
    toolbar.addActions([a.undo, a.redo])
    toolbar.addSeparator()
    learn = QToolButton()
    learn.setText("Learn")
    learn.setToolTip(a.learn.toolTip())
    learn.setIcon(icon("learn", "white"))
    learn.setObjectName("learn")
    learn.setProperty("role", "primary")
    learn.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    learn.clicked.connect(a.learn.trigger)
    a.learn.enabledChanged.connect(learn.setEnabled)
    toolbar.addWidget(learn)
    toolbar.addActions([a.settings, a.cross_validate, a.scan])
    toolbar.addSeparator()
    export.setIcon(icon("export"))
    button = tool_button(export.menuAction(), text=True)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    toolbar.addWidget(button)
    return toolbar


def concept_menu(parent: QWidget, a: Actions) -> QMenu:
    changes = (a.name_concept, a.merge_concept, a.split_concept, a.noise, a.pin_concept)
    return _menu(parent, "&Concepts", *changes, _LINE, a.export_concept)


def _menu(window: QWidget, title: str, *items: QAction | QMenu | None) -> QMenu:
    menu = QMenu(title, window)
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        else:
            menu.addAction(item)
    return menu


def _recent_menu(
    window: QMainWindow, preferences: Preferences, open_project: Callable[[Path], None]
) -> QMenu:
    menu = QMenu("Open &recent", window)

    def fill() -> None:
        menu.clear()
        for folder in preferences.recent:
            menu.addAction(str(folder).replace("&", "&&")).setData(str(folder))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
    menu.triggered.connect(lambda action: open_project(Path(action.data())))
    return menu


def _theme_menu(window: QMainWindow, preferences: Preferences) -> QMenu:
    menu, group = QMenu("&Theme", window), QActionGroup(window)
    for theme in THEMES:
        action = group.addAction(menu.addAction(theme))
        action.setCheckable(True)
        action.setChecked(theme == preferences.get("theme", THEMES[0]))

    def choose(action: QAction) -> None:
        apply_theme(action.text())
        preferences.set("theme", action.text())

    group.triggered.connect(choose)
    return menu
