"""The menu bar."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ...engine.charts.listing import VIEWS
from ..state.actions import Actions
from .choice_menus import naming_menu, recent_menu, theme_menu

if TYPE_CHECKING:
    from .parts import WindowParts


def fill_menu_bar(
    window: "WindowParts", export: QMenu, tasks: Sequence[QAction], panels: Sequence[QAction]
) -> None:
    """Give the window its menus. ``tasks`` and ``panels`` are the actions that show those."""
    actions, preferences = window.commands, window.preferences
    for menu in (
        _file_menu(window, export),
        _edit_menu(window),
        _view_menu(window, tasks, panels),
        _play_menu(window, actions),
        _go_menu(window, actions),
        _full_concept_menu(window, actions),
        _rules_menu(window, actions, window.background),
        _review_menu(window, actions),
        _analysis_menu(window),
        _research_menu(window, actions),
        _menu(
            window,
            "&Help",
            [actions.manual, actions.words],
            actions.guide_pages.values(),
            [actions.shortcuts, actions.about],
        ),
    ):
        window.menuBar().addMenu(menu)
    actions.clock_time.setChecked(preferences.get("clock_time", False))
    actions.clock_time.toggled.connect(lambda on: preferences.set("clock_time", on))


def concept_menu(parent: QWidget, actions: Actions) -> QMenu:
    """Return a menu of the commands that act on the selected concept."""
    edits = [
        actions.name_concept,
        actions.merge_concept,
        actions.split_concept,
        actions.noise,
        actions.pin_concept,
    ]
    return _menu(parent, "&Concepts", edits, [actions.export_concept])


def _full_concept_menu(window: QWidget, actions: Actions) -> QMenu:
    menu = concept_menu(window, actions)
    menu.addSeparator()
    menu.addActions([actions.drop_sound, actions.add_sound])
    menu.addSeparator()
    menu.addAction(actions.cluster)
    return menu


def export_menu(window: "WindowParts") -> QMenu:
    """Return the menu of everything that can be saved for use elsewhere."""
    actions = window.commands
    return _menu(
        window,
        "&Export",
        [actions.export_report, actions.export_rules],
        [actions.export_marks, actions.export_label, actions.export_concept],
        [actions.export_model],
    )


def _file_menu(window: "WindowParts", export: QMenu) -> QMenu:
    actions = window.commands
    recent = recent_menu(window, window.preferences, window.controller.open)
    actions.open.enabledChanged.connect(recent.setEnabled)
    return _menu(
        window,
        "&File",
        [actions.find_species],
        [actions.open_file, actions.new, actions.open, recent, actions.example],
        [actions.where_kept, actions.keep_project],
        [
            actions.import_files,
            actions.import_folder,
            actions.import_species,
            actions.import_model,
            actions.import_kept,
            export,
        ],
        [actions.summary, actions.reload, actions.relink, actions.inspect],
        [actions.close, actions.quit],
    )


def _edit_menu(window: "WindowParts") -> QMenu:
    actions, assists = window.commands, window.spectrogram.tools.edit_actions
    return _menu(
        window,
        "&Edit",
        [actions.undo, actions.redo],
        [actions.draw, actions.label_box, actions.delete_box, *assists, actions.find_similar],
        [actions.species, actions.recording_settings, actions.tune_boxes, actions.author],
    )


def _rules_menu(window: QWidget, actions: Actions, background: QMenu) -> QMenu:
    return _menu(
        window,
        "&Rules",
        [actions.learn, actions.relearn, background, actions.settings, actions.cross_validate],
        [actions.new_rule, actions.delete_rule, actions.why],
        [actions.cancel],
    )


def _analysis_menu(window: "WindowParts") -> QMenu:
    actions = window.commands
    return _menu(
        window,
        "&Analysis",
        [actions.scan, actions.activity, actions.validate, actions.occupancy],
        [window.measuring.plot_action, *_views(actions, research=False)],
    )


def _research_menu(window: QWidget, actions: Actions) -> QMenu:
    """Return the menu of all that is for studying the method, and of no use for studying birds."""
    return _menu(
        window,
        "Re&search",
        [actions.all_settings],
        _views(actions, research=True),
        [actions.new_from_data, _menu(window, "&Toy problems and digits", actions.examples.values())],
        [actions.export_bags, actions.reproduce],
    )


def _views(actions: Actions, *, research: bool) -> list[QAction]:
    return [action for name, action in actions.views.items() if VIEWS[name].research == research]


def _review_menu(window: QWidget, actions: Actions) -> QMenu:
    return _menu(
        window,
        "Revie&w",
        [actions.review, actions.list_clips, actions.review_detections],
        [actions.yes, actions.no, actions.unsure, actions.skip, actions.replay],
    )


def _play_menu(window: QWidget, actions: Actions) -> QMenu:
    return _menu(
        window,
        "&Play",
        [
            actions.play_clip,
            actions.play_view,
            actions.play_box,
            actions.play_song,
            actions.play_band,
            actions.play_all,
        ],
        [actions.loop],
    )


def _go_menu(window: QWidget, actions: Actions) -> QMenu:
    return _menu(
        window,
        "&Go",
        [actions.previous, actions.next],
        [actions.previous_box, actions.next_box],
        [actions.earlier, actions.later],
        [actions.find, actions.clear],
    )


def _view_menu(window: "WindowParts", tasks: Sequence[QAction], panels: Sequence[QAction]) -> QMenu:
    actions, spectrogram = window.commands, window.spectrogram
    return _menu(
        window,
        "&View",
        [*tasks, _menu(window, "&Panels", panels), actions.reset_layout],
        [actions.zoom_in, actions.zoom_out, actions.zoom_fit],
        [
            *spectrogram.display_actions,
            actions.clock_time,
            _menu(window, "&Boxes", spectrogram.tools.show_actions),
        ],
        spectrogram.view_actions,
        [naming_menu(window, window.state, window.preferences), theme_menu(window, window.preferences)],
    )


def _menu(parent: QWidget, title: str, *sections: Iterable[QAction | QMenu]) -> QMenu:
    """Return a menu of actions and submenus, with a separator between each section and the next."""
    menu = QMenu(title, parent)
    for number, section in enumerate(sections):
        if number > 0:
            menu.addSeparator()
        for item in section:
            if isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                menu.addAction(item)
    return menu
