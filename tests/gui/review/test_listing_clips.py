"""Listing clips of long recordings, from the notice to the rules that follow."""

from PySide6.QtCore import Qt

from earmark.engine.workflows.learning import learn
from support.long_files import heard_in, long_files_project
from support.sounds import PITCHES
from support.tasks import Log
from support.user import CONTROL


def test_the_notice_leads_through_a_round_of_clips_to_rules_on_the_right_sounds(user, tmp_path, method):
    project, heard = long_files_project(tmp_path)
    learn(project, method, Log())
    user.open(project)
    window, review, checklist = user.window, user.window.review, user.window.review.checklist
    assert "which sound is High, Low and 1 more" in window.rules.vague_lists.label.text()
    user.push(window.rules.vague_lists.button)
    first = review.current
    assert checklist.isVisible() and review.left.text() == "30 left" and not window.commands.yes.isEnabled()

    user.type(checklist.search, "mid")
    user.key(Qt.Key.Key_Return)
    assert checklist.ticked == ["Middle"] and review.current is first
    user.key(Qt.Key.Key_Return)
    assert project.history()[-1].summary.endswith("it has Middle") and review.current is not first
    user.key(Qt.Key.Key_Z, CONTROL)
    assert review.current is first and checklist.ticked == []

    while item := review.current:
        for label in heard_in(heard, item):
            (row,) = checklist.labels.findItems(label, Qt.MatchFlag.MatchExactly)
            user.click(checklist.labels.viewport(), checklist.labels.visualItemRect(row).center())
        user.key(Qt.Key.Key_Return)
        assert review.current is not item
    assert review.tally.text().startswith("30 clips listed") and not checklist.isVisible()

    user.key(Qt.Key.Key_L, CONTROL)
    assert window.rules.vague_lists.isHidden()
    for label, hz in PITCHES.items():
        concept = window.state.model.rules.for_label(label)[0].required[0]
        low_hz, high_hz = window.state.findings.members[concept].boxes[0, 2:]
        assert low_hz < hz < high_hz
