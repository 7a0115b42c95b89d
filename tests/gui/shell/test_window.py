"""The main window: its saved layout, its size, background tasks and plain-text names."""

import html
import time

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QLabel, QWidget

from earmark.engine.catalogue import choose_method
from earmark.engine.core.rule import Condition
from earmark.engine.workflows.editing.concept_edits import name_concept
from earmark.engine.workflows.editing.rule_edits import set_conditions
from earmark.engine.workflows.editing.species_list import rename_label
from earmark.engine.workflows.learning.method_choice import set_next_method
from earmark.gui.widgets.theme import DARK, colours
from support.user import CONTROL


def test_the_project_layout_and_theme_come_back_as_they_were_left(start_app, project):
    user = start_app()
    user.open(project)
    user.click_rule(user.window.state.model.rules[0])
    user.press(Qt.Key.Key_Right)
    user.press(Qt.Key.Key_4, CONTROL)
    assert not user.window.concepts.isVisible()
    user.menu("View", "Theme", "Dark")
    user.window.editor.edit_project(
        set_next_method, None, choose_method(concepts="kmeans", settings={"k": 7})
    )
    selection, listed = user.window.state.selection, user.listed
    user.window.close()

    user = start_app()
    recent = user.window.welcome.recent
    user.click_row(recent, recent.model().index(0, 0))
    user.settle()
    assert (user.window.state.selection, user.listed) == (selection, listed)
    assert user.window.state.method.settings["k"] == 7 and colours() is DARK
    assert not user.window.concepts.isVisible()
    user.menu("View", "Reset layout")
    assert user.window.concepts.isVisible()


def test_everything_fits_a_small_laptop(user, project):
    user.open(project)
    user.click_rule(user.window.state.model.rules[0])
    concepts = list(user.window.state.model.concepts)[:4]
    many = [Condition(a, then=b, within_s=1.0) for a in concepts for b in concepts]
    user.window.editor.edit_model(set_conditions, user.window.state.rule.id, many)
    user.settle()
    assert len(user.window.state.rule.conditions) == 16
    assert (user.window.width(), user.window.height()) == (1366, 740)
    view = user.window.spectrogram.plot.view
    assert view.width() > 550 and view.height() > 200


def test_cancel_stops_learning_and_keeps_the_model(user, project, monkeypatch):
    def endless(self, matrix, states, owners, seed, progress):
        while True:
            progress.check()
            time.sleep(0.01)

    user.open(project)
    model, record = user.window.state.model, project.current_model()
    monkeypatch.setattr(type(model.method.learner()), "learn", endless)
    user.press(Qt.Key.Key_L, CONTROL)
    user.wait(lambda: user.window.status.task.stage.text() == "Learning rules: 0 of 4")
    user.click_row(user.window.recordings.table, user.window.recordings.model.index(5))
    assert len(user.boxes) == 2
    user.click(user.window.status.task.cancel_button)
    user.settle()
    assert user.window.state.model is model and project.current_model() == record
    assert "Cancelled" in user.window.status.message.text() and user.window.commands.learn.isEnabled()


def test_a_result_that_arrives_after_the_project_closed_is_dropped(user, project):
    user.open(project)
    user.press(Qt.Key.Key_L, CONTROL)
    user.press(Qt.Key.Key_W, CONTROL)
    user.window.worker.shut_down()
    user.settle()
    assert user.window.state.snapshot is None and user.window.welcome.isVisible()


def test_no_label_or_tip_takes_a_name_for_markup(user, project):
    name = "<img src=x>"
    rename_label(project, "Low", name)
    user.open(project)
    window = user.window
    user.click_rule(rule := window.state.model.rules.for_label(name)[0])
    window.editor.edit_model(name_concept, rule.concepts[0], name, name)
    for key in (Qt.Key.Key_R, Qt.Key.Key_Y, Qt.Key.Key_W):
        user.key(key)
    labels = [label for label in window.findChildren(QLabel) if name in label.text()]
    assert len(labels) >= 5 and {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [thing.toolTip() for kind in (QWidget, QAction) for thing in window.findChildren(kind)]
    for view in window.findChildren(QAbstractItemView):
        tips += [
            view.model().index(row, 0).data(Qt.ItemDataRole.ToolTipRole) or ""
            for row in range(view.model().rowCount(QModelIndex()))
        ]
    assert sum(html.escape(name) in tip for tip in tips) >= 5 and not any(name in tip for tip in tips)
