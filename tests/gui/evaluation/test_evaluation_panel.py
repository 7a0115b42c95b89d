"""The evaluation panel: its table, its curve and the recordings behind each count."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QDialogButtonBox, QToolButton

from earmark.engine.project import settings
from earmark.engine.project.models import current_model
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.setup.create import create_project
from earmark.gui.learning.settings_dialog import LearningSettingsDialog
from support.planted import write_arff
from support.sounds import PITCHES
from support.tasks import Log
from support.user import CONTROL


def cross_validate(user, project):
    user.open(project)
    user.press(Qt.Key.Key_K, CONTROL)
    user.settle()
    return user.window.evaluation


def click_cell(user, label, column):
    table = user.window.evaluation.table
    user.click(table.viewport(), table.visualRect(table.cell(label, column)).center())


def test_a_count_leads_to_its_recordings_and_the_sound_behind_each(user, project, method):
    project.set_labels({"01.wav": [], "02.wav": ["Low", "Middle"]})
    learn(project, method, Log())
    panel, state = cross_validate(user, project), user.window.state
    assert panel.isVisible() and "Held out" in panel.scheme.text()
    assert [panel.overall.item(1, at).text() for at in range(3)] == ["Always absent", "0.000", "0.500"]
    # The errors are the two changed lists.
    assert [panel.table.cell("Low", at).data() for at in (1, 2, 3)] == ["11", "1", "1"]
    click_cell(user, "Low", 2)
    assert user.listed == ["01.wav"]
    assert state.fragment.box.low_hz < PITCHES["Low"] < state.fragment.box.high_hz
    assert panel.figures["recall"].text() == "0.92 (0.65–0.99)"
    click_cell(user, "Low", 3)
    assert user.listed == ["02.wav"] and user.window.recordings.rule_title.text() == "Low, held out"
    click_cell(user, "Low", 1)
    user.press(Qt.Key.Key_Right)
    assert len(user.listed) == 11 and state.recording.path == "05.wav"
    assert state.fragment.box.low_hz < PITCHES["Low"] < state.fragment.box.high_hz
    click_cell(user, "High", 0)
    assert len(user.listed) == 12 and not user.window.recordings.rule_title.isVisible()


def test_the_table_sorts_by_any_column(user, project):
    project.set_labels({"02.wav": ["Low", "Middle"], "04.wav": ["High", "Alone", "Owl"]})
    table = cross_validate(user, project).table
    header = table.horizontalHeader()
    user.click(header.viewport(), QPointF(header.sectionViewportPosition(6) + 12, 8).toPoint())
    f1 = [float(table.rows.index(row, 6).data()) for row in range(5)]
    assert f1 == sorted(f1) and f1[0] < f1[-1] and table.rows.index(0, 0).data() == "Owl"
    click_cell(user, "Owl", 0)
    assert "too few" in user.window.evaluation.caution.text()


def test_the_curve_and_the_slider_move_the_printed_threshold(user, project):
    panel = cross_validate(user, project)
    click_cell(user, "Middle", 0)
    curve = panel.plot.curve
    spot = panel.plot.view.mapViewToScene(QPointF(curve.recall[0], curve.precision[0]))
    user.click(panel.plot.viewport(), panel.plot.mapFromScene(spot))
    user.wait(lambda: user.window.state.model.thresholds)
    threshold = current_model(project).thresholds["Middle"]
    assert threshold < 0.5 and panel.table.cell("Middle", 2).data() == str(curve.false_alarms[0]) != "0"
    assert "flatters" in panel.caution.text()

    user.window.workspace.reveal("Rules")
    user.click_rule(user.window.state.model.rules.for_label("Middle")[0])
    slider = user.window.rules.threshold.slider
    assert slider.value() == round(100 * threshold)
    user.qtbot.keyClick(slider, Qt.Key.Key_End)
    user.wait(lambda: user.window.state.model.thresholds["Middle"] == 0.95)
    assert user.window.rules.tree.currentItem().text(0).endswith("is present above 0.95")


def test_folds_that_cannot_be_made_leave_the_scores_as_they_were(user, project):
    panel = cross_validate(user, project)
    user.choose(panel.grouping, "folder")
    user.settle()
    assert "all have one folder" in user.dialog(object).text()
    assert panel.grouping.currentText() == "recording" and user.window.state.snapshot.evaluation


def test_feature_bags_can_be_learnt_and_scored_with_counts_switched_off(user, tmp_path):
    user.open(create_project(tmp_path / "p", write_arff(tmp_path / "bags.arff"), None, Log()))
    window, button = user.window, user.window.findChild(QToolButton, "learn")
    user.click(button)
    user.settle()
    (rule,) = window.state.model.rules
    user.click_rule(rule)
    assert "at least 3" in rule.text and f"{rule.id} (Many) fires in this bag" in window.map.caption.text()
    assert not window.commands.play_clip.isEnabled()
    user.press(Qt.Key.Key_K, CONTROL)
    user.settle()
    click_cell(user, "Many", 1)
    assert len(user.listed) > 50
    user.press(Qt.Key.Key_Comma, CONTROL)
    settings = user.dialog(LearningSettingsDialog)
    user.qtbot.keyClick(settings.fields["counts"], Qt.Key.Key_Space)
    user.click(settings.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.return_to_window()
    user.click(button)
    user.settle()
    assert "--set counts=off" in window.state.model.method.describe()
    assert "at least" not in str(window.state.model.rules)


def test_sites_are_kept_apart_unasked_and_the_panel_says_so(user, project, analysis):
    sites = {path: "ABC"[number // 8] for number, path in enumerate(analysis.store.paths)}
    project.set_setting(settings.COLUMNS, {"Site": sites})
    panel = cross_validate(user, project)
    assert panel.grouping.currentText() == "Site"
    assert panel.grouping_note.isVisible() and "for a new Site" in panel.grouping_note.text()
    user.qtbot.keyClick(panel.grouping, Qt.Key.Key_Home)
    user.settle()
    assert panel.grouping.currentText() == "recording" and not panel.grouping_note.isVisible()


def test_false_alarms_an_hour_follow_the_threshold(user, project, monkeypatch):
    monkeypatch.setattr("earmark.engine.evaluation.false_alarms.LEAST_S", 10)
    panel = cross_validate(user, project)
    click_cell(user, "Middle", 0)
    assert panel.false_alarms.label.text().startswith("False alarms an hour, held out: under ")
    user.qtbot.keyClick(panel.threshold.slider, Qt.Key.Key_Home)
    user.wait(lambda: user.window.state.model.thresholds)
    user.settle()
    alarms = int(panel.table.cell("Middle", 2).data())
    assert alarms and f"held out: {alarms * 3600 // 24:,} (" in panel.false_alarms.label.text()
    assert user.window.rules.false_alarms.label.text() == panel.false_alarms.label.text()


def test_a_label_that_nothing_lacks_has_no_precision(user, project, analysis, method):
    project.set_labels({each.path: [*each.labels, "Wind"] for each in analysis.dataset.recordings})
    learn(project, method, Log())
    panel = cross_validate(user, project)
    click_cell(user, "Wind", 0)
    assert panel.figures["precision"].text() == "cannot be estimated"
    assert not panel.plot.curve.negatives and panel.table.cell("Wind", 4).data() == "–"
