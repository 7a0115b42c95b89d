import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from earmark.engine.core.recording import FileInfo, ReadStatus
from earmark.engine.findings.highlights import EvidenceRole
from earmark.engine.workflows.evaluating.outcomes import Outcome
from support.sounds import PITCHES, write

CONTROL = Qt.KeyboardModifier.ControlModifier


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


def test_a_rule_opens_a_long_recording_at_its_evidence(user, own_survey, learn_own_survey):
    write(
        own_survey / "audio" / "01.wav",
        [(3, 3.3, 4000), (143, 143.3, PITCHES["Low"])],
        seconds=200,
        rate=16_000,
    )
    project = learn_own_survey()
    user.open(project)
    user.click_rule(user.window.state.model.rules.for_label("Low")[0])
    plot = user.window.spectrogram.plot
    assert plot.span_s == pytest.approx((140, 150))
    assert [(round(shown.box.start_s), shown.role) for shown in user.boxes] == [(143, EvidenceRole.REQUIRED)]
    user.press(Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert user.window.state.selection.instance == 1
    user.press(Qt.Key.Key_Left, CONTROL)
    assert plot.span_s == pytest.approx((130, 140)) and user.boxes == []


def test_the_sound_is_drawn_inside_its_box_at_any_zoom_and_setting(user, project):
    user.open(project)
    user.click_row(user.window.recordings.table, user.window.recordings.model.index(2))
    plot, display = user.window.spectrogram.plot, user.window.spectrogram.display

    def lightness():
        user.settle()
        rect, image = user.box_rect(user.boxes[0]), plot.viewport().grab().toImage()
        inside = [image.pixelColor(rect.center() + QPoint(0, dy)).lightness() for dy in range(-2, 3)]
        return min(inside), max(inside), image.pixelColor(rect.center() + QPoint(0, 50)).lightness()

    darkest, _, background = lightness()
    assert darkest < 60 and background > 180
    centre = QPointF(user.box_rect(user.boxes[0]).center())
    none = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    wheel = QWheelEvent(centre, plot.viewport().mapToGlobal(centre), QPoint(), QPoint(0, 360), *none)
    QApplication.sendEvent(plot.viewport(), wheel)
    assert plot.span_s[1] - plot.span_s[0] < 1.2
    user.choose(display.fft_size, "FFT 256")
    user.choose(display.colour_map, "Chalk")
    _, lightest, background = lightness()
    assert lightest > 200 and background < 80
    user.qtbot.keyClick(display.contrast, Qt.Key.Key_Home)
    assert lightness()[1] < lightest - 30
    user.press(Qt.Key.Key_0, CONTROL)
    assert plot.span_s == pytest.approx((0, 2))
