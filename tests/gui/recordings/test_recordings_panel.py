"""The list of recordings: searching, filtering and a rule's outcomes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from earmark.engine.core.recording import FileInfo, ReadStatus
from earmark.engine.workflows.evaluating.outcomes import Outcome
from support.user import CONTROL


def test_search_and_the_label_filter_narrow_the_list(user, project):
    user.open(project)
    panel = user.window.recordings
    user.choose(panel.filter, "Alone")
    assert len(user.listed) == 6 and user.window.state.recording.path == "04.wav"
    user.press(Qt.Key.Key_F, CONTROL)
    user.type(QApplication.focusWidget(), "middle 2")
    assert user.listed == ["22.wav"] and not user.window.player.fragments  # The space was typed, not played.
    user.type(panel.search, "")
    user.choose(panel.filter, "With no species")
    assert user.listed == ["00.wav", "08.wav", "16.wav"]


def test_fifty_thousand_rows_can_be_searched(user, project):
    project.put_files(
        (f"more/{n}.wav", None, FileInfo(ReadStatus.FAILED, message="gone")) for n in range(50_000)
    )
    (project.folder / "models" / "0001.json").unlink()
    user.open(project)
    assert len(user.listed) == 50_024
    user.type(user.window.recordings.search, "49999")
    user.press(Qt.Key.Key_Return)
    assert "more/49999.wav gone" in user.window.spectrogram.hint.text()


def test_a_rules_list_holds_hits_then_false_alarms_then_misses(user, project):
    project.set_labels({"01.wav": [], "02.wav": ["Low", "Middle"], "03.wav": None})
    user.open(project)
    window, chips = user.window, user.window.recordings.chips
    assert window.rules.outdated.isVisible()
    user.click_rule(window.state.model.rules.for_label("Low")[0])
    assert [chip.text() for chip in chips.values()] == ["10 hits", "1 false alarm", "1 miss", "1 unchecked"]
    assert user.listed[-3:] == ["01.wav", "02.wav", "03.wav"]
    user.click(chips[Outcome.MISS])
    assert user.listed == ["02.wav"] and "does not fire" in window.spectrogram.caption.text()
    user.press(Qt.Key.Key_Escape)
    assert len(user.listed) == 24 and not window.spectrogram.plot.boxes.dimmed
