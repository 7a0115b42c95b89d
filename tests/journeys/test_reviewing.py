"""A user works through review queues, writes a report and looks up the shortcuts."""

import openpyxl
from PySide6.QtCore import Qt

from earmark.engine.core.recording import ABSENT, PRESENT
from earmark.engine.workflows.editing.annotate import set_state
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.gui.exporting.report_dialog import ReportDialog
from earmark.gui.shell.shortcuts import ShortcutsDialog
from support.tasks import Log
from support.user import CONTROL

Key = Qt.Key


def verdicts(project):
    said = [(a.id, r.id, a.verdict) for r in project.recordings() for a in r.annotations]
    return [entry[1:] for entry in sorted(said)]


def test_a_queue_is_worked_through_with_the_keyboard(user, project, analysis):
    user.open(project)
    window, panel = user.window, user.window.review
    user.click_rule(analysis.model.rules.for_label("Alone")[0])
    played = []
    window.player.playing_changed.connect(lambda: played.extend(window.player.fragments))
    user.key(Key.Key_R)
    assert panel.left.text() == "6 left" and panel.question.text() == "Is this Alone?"
    (start_s, end_s), box = window.spectrogram.plot.span_s, panel.current.box
    assert (
        played == [window.state.fragment]
        and played[0].box == box
        and start_s < box.start_s - 0.5 < box.end_s < end_s
    )

    asked = []
    for key in (Key.Key_Y, Key.Key_N, Key.Key_S, Key.Key_U):  # Faster than they can be saved.
        asked.append(panel.current)
        user.press(key)
    user.settle()
    first, second, _, fourth = (item.recording for item in asked)
    assert (
        verdicts(project) == [(first, "yes"), (second, "no"), (fourth, "unsure")]
        and panel.left.text() == "2 left"
    )
    assert [item.score for item in asked] == sorted((item.score for item in asked), reverse=True)

    user.key(Key.Key_Z, CONTROL)
    assert panel.current == asked[3] and panel.left.text() == "3 left" and len(verdicts(project)) == 2
    user.key(Key.Key_Left if user.listed[0] != window.state.recording.path else Key.Key_Right)
    user.key(Key.Key_Y)  # The sound in question is out of sight.
    user.key(Key.Key_G)
    user.tab("Rules")
    user.key(Key.Key_Y)  # So is the question.
    assert len(verdicts(project)) == 2
    user.tab("Review")
    for _ in range(3):
        user.press(Key.Key_Y)
    window.close()
    assert len(verdicts(project)) == 5


def test_labels_that_are_probably_wrong_are_queued_and_put_right(user, project, method):
    before = project.recordings()
    set_state(project, [4], "Middle", ABSENT)
    set_state(project, [5], "Low", PRESENT)
    learn(project, method, Log())
    user.open(project)
    panel = user.window.review
    user.tab("Review")
    user.choose(panel.chooser.subject, "Labels that are probably wrong")
    user.push(panel.chooser.start_button)
    assert panel.left.text() == "2 left"
    while panel.current:
        user.key(Key.Key_Y if panel.current.label == "Middle" else Key.Key_N)
    assert [r.labels for r in project.recordings()] == [r.labels for r in before]
    assert user.window.state.snapshot.stale_scores


def test_a_report_is_written_on_the_species_that_were_picked(user, project, tmp_path):
    user.open(project)
    user.press(Key.Key_E, CONTROL)
    dialog = user.dialog(ReportDialog)
    user.click(dialog.none_button)
    assert not dialog.save_button.isEnabled()
    user.type(dialog.search, "lo")
    user.click(dialog.all_button)
    user.choose(dialog.format, "XLSX")
    user.click(dialog.save_button)
    user.answer_file_dialog(tmp_path / "picked")
    assert [row[0].value for row in openpyxl.load_workbook(tmp_path / "picked.xlsx")["Species"]] == [
        "Label",
        "Alone",
        "Low",
    ]


def test_help_lists_every_shortcut_and_no_key_has_two_meanings(user):
    user.press(Key.Key_F1)
    dialog = user.dialog(ShortcutsDialog)
    groups = [dialog.table.topLevelItem(at) for at in range(dialog.table.topLevelItemCount())]
    listed = [
        key
        for group in groups
        for at in range(group.childCount())
        for key in group.child(at).text(1).split(" or ")
    ]
    keys = {key.toString() for action in user.window.actions() for key in action.shortcuts()}
    assert keys <= set(listed) and len(listed) == len(set(listed))
    dialog.reject()
