"""A user brings in files from the field, and meets moved audio, locks and errors."""

import sys
import threading

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMessageBox

from earmark.gui.exporting.marks_dialog import ExportMarksDialog
from earmark.gui.projects.new_project_dialog import NewProjectDialog
from earmark.gui.recordings.summary_dialog import RecordingSummaryDialog
from support.sounds import write
from support.tasks import read_csv
from support.user import SHIFT


def test_a_dropped_folder_and_an_unclear_table_become_a_project_by_picking_columns(user, own_survey):
    (table := own_survey / "odd.csv").write_text("Tonspur;Vogel;Wetter\n00.wav;Wren;Regen\n01.wav;;Sonne\n")
    user.drop(own_survey / "audio", table)
    user.click(user.dialog(NewProjectDialog).create_button)
    dialog = user.import_preview()
    assert "Say what each column holds" in dialog.problem.text() and not dialog.import_button.isEnabled()
    for column, initial in enumerate("FL"):
        user.qtbot.keyClicks(user.import_preview().preview.choosers[column], initial)
    assert "Labelled 2 recordings, with unlisted species absent" in user.import_preview().outcome.text()
    user.choose(dialog.unlisted, "unchecked")
    user.confirm_import()
    first = user.window.state.snapshot.recordings[1]
    assert (first.labels, first.complete) == (("Wren",), False)


def test_detections_are_dropped_in_heard_reviewed_and_exported(user, project, tmp_path):
    user.open(project)
    (tmp_path / "b.csv").write_text(
        "Start (s),End (s),Scientific name,Common name,Confidence,File\n"
        "0,1,Strix aluco,Owl,0.6,03.wav\n1,2,Strix aluco,Owl,0.9,05.wav\n7,8,Strix aluco,Owl,0.9,05.wav\n"
    )
    (tmp_path / "03.txt").write_text("1.2\t1.5\tWren\n")
    user.drop(tmp_path / "b.csv", tmp_path / "03.txt")
    assert "start after the end" in user.import_preview().notes.toPlainText()
    user.confirm_import()
    window, panel = user.window, user.window.detections
    assert panel.isVisible() and panel.tally.text() == "2 detections"
    user.choose(panel.sorting, "Best")
    user.settle()
    user.click_row(panel.table, panel.model.index(1, 0))
    assert (
        window.state.recording.path == "03.wav"
        and "Owl, by BirdNET, score 0.60" in window.spectrogram.caption.text()
    )
    user.click(window.spectrogram.plot.viewport(), user.point(1.35, 9000))
    assert window.state.annotation.label == "Wren"
    user.key(Qt.Key.Key_R, SHIFT)
    assert window.review.question.text().startswith("Is this Owl") and window.state.recording.path == "05.wav"
    user.key(Qt.Key.Key_Y)
    user.key(Qt.Key.Key_N)
    assert [panel.model.index(row, 2).data() for row in range(2)] == ["verified", "rejected"]
    window.commands.export_detections.trigger()
    dialog = user.dialog(ExportMarksDialog)
    user.choose(dialog.format, "CSV")
    dialog.verified.setChecked(True)
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.answer_file_dialog(tmp_path / "out.csv")
    assert [(row["file"], row["confidence"]) for row in read_csv(tmp_path / "out.csv")] == [("05.wav", "0.9")]
    for _ in range(3):
        window.commands.undo.trigger()
        user.settle()
    assert panel.model.rowCount() == 0


def test_clock_time_the_summary_and_relinking(user, own_survey, learn_own_survey, tmp_path):
    write(own_survey / "audio" / "S4A_20240501_053000Z.wav")
    project = learn_own_survey()
    (own_survey / "audio").rename(tmp_path / "drive")
    user.open(project)
    box = user.dialog(QMessageBox)
    assert "relink it" in box.text()
    box.accept()
    user.return_to_window()
    user.menu("File", "Relink")
    user.answer_file_dialog(tmp_path / "drive")
    assert len(user.window.state.findings.store.paths) == 25
    user.menu("Edit", "Channel and time zone")
    user.fill_in(Time_zone="UTC+2")
    user.menu("File", "Summary")
    dialog = user.dialog(RecordingSummaryDialog)
    assert dialog.sites.topLevelItem(0).text(1) == "25"
    unlabelled = dialog.problems.findItems("Unlabelled: 1", Qt.MatchFlag.MatchExactly)[0].child(0)
    user.click_row(dialog.problems, dialog.problems.indexFromItem(unlabelled))
    dialog.reject()
    user.return_to_window()
    axis = user.window.spectrogram.plot.time_axis
    assert axis.tickStrings([1.5], 1, 0.5) == ["1.5 s"]
    user.menu("View", "clock time")
    assert axis.tickStrings([1.5], 1, 0.5) == ["07:30:01.5"]


def test_a_second_window_is_kept_out_until_the_first_lets_go(start_app, project):
    first = start_app()
    first.open(project)
    second = start_app()
    second.open(project)
    box = second.dialog(QMessageBox)
    assert "open in another Earmark window" in box.text()
    assert second.window.state.snapshot is None
    box.accept()
    first.window.controller.close()
    second.open(project)
    assert second.window.state.model


def test_an_unexpected_error_is_shown_logged_and_survived(user, project, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr("faulthandler.enable", lambda file: file.close())
    user.window.crash_log.install()
    QTimer.singleShot(0, lambda: {}["the missing key"])
    box = user.dialog(QMessageBox)
    user.click(next(button for button in box.buttons() if button.text() == "Copy details"))
    for text in (QApplication.clipboard().text(), user.window.crash_log.path.read_text("utf-8")):
        assert "Traceback" in text and "the missing key" in text
    assert box.isVisible()
    box.accept()
    user.open(project)
    assert user.window.state.findings
