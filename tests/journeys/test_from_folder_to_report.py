"""A user goes from a folder of audio to rules, their evidence and a report."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QDialogButtonBox, QToolButton

from earmark.engine.findings.highlights import EvidenceRole
from earmark.engine.project.models import current_model
from earmark.gui.exporting.report_dialog import ReportDialog
from earmark.gui.learning.settings_dialog import LearningSettingsDialog
from earmark.gui.projects.new_project_dialog import NewProjectDialog
from earmark.gui.widgets.theme import LIGHT
from support.sounds import PITCHES
from support.tasks import Log, read_csv
from support.user import CONTROL


def create_project(user, survey, folder):
    user.click(user.window.welcome.buttons["new"])
    dialog = user.dialog(NewProjectDialog)
    user.type(dialog.source, survey / "audio")
    user.type(dialog.labels, survey / "labels.csv")
    user.type(dialog.project, folder)
    user.click(dialog.create_button)
    user.return_to_window()
    user.settle()


def press_learn(user):
    user.click(user.window.findChild(QToolButton, "learn"))
    assert user.window.status.task.cancel_button.isVisible()
    user.settle()


def assert_highlights_are_the_evidence(user, rule):
    """Against the saved model and the audio itself, not against anything that the window holds."""
    state = user.window.state
    model = current_model(state.snapshot.project)
    bags, _ = model.method.extractor().extract(state.track, Log())
    (evidence,) = model.classifier.explain(bags.bag(0), [rule.label])
    (own,) = (part for part in evidence.rules if part.rule == rule)
    required, forbidden = (
        {bags.box(at) for c in own.conditions if c.condition.present == present for _, at, _ in c.sounds()}
        for present in (True, False)
    )
    # A sound that is in both concepts stops the rule, and is shown so.
    for role, expected in (
        (EvidenceRole.REQUIRED, required - forbidden),
        (EvidenceRole.FORBIDDEN, forbidden),
    ):
        assert {shown.box for shown in user.boxes if shown.role is role} == expected
    assert len(user.boxes) == len(bags.boxes) and user.window.spectrogram.plot.boxes.dimmed
    return own


def lower_edge_in(user, shown, colour):
    """The share of a box's lower edge that is really drawn in a colour."""
    image = (
        user.window.spectrogram.plot.viewport()
        .grab()
        .toImage()
        .convertToFormat(QImage.Format.Format_RGBX8888)
    )
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    rect = user.box_rect(shown)
    edge = pixels[rect.bottom() - 2 : rect.bottom() + 3, rect.left() + 2 : rect.right() - 2, :3]
    return (edge == QColor(colour).getRgb()[:3]).all(axis=2).any(axis=0).mean()


def choose_the_published_method(user):
    user.press(Qt.Key.Key_Comma, CONTROL)
    settings = user.dialog(LearningSettingsDialog)
    for step, title in (("features", "Shape of each"), ("concepts", "k-means"), ("rules", "Prism")):
        user.choose(settings.choosers[step], title)
    user.type(settings.fields["k"], 4)
    user.click(settings.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.return_to_window()


@pytest.mark.parametrize("as_published", [False, True], ids=["default", "published"])
def test_from_new_project_to_export(user, survey, tmp_path, as_published):
    window, state = user.window, user.window.state
    create_project(user, survey, tmp_path / "tones.earmark")
    assert len(user.listed) == 24 and "No rules yet" in window.rules.hint.text()

    if as_published:
        choose_the_published_method(user)
    press_learn(user)

    (rule,) = state.model.rules.for_label("Alone")
    user.click_rule(rule)
    assert user.listed == ["04.wav", "06.wav", "12.wav", "14.wav", "20.wav", "22.wav"]
    for path in user.listed:
        assert state.recording.path == path and assert_highlights_are_the_evidence(user, rule).fired
        user.press(Qt.Key.Key_Right)
    user.settle()
    other, required = user.boxes
    assert required.box.low_hz < PITCHES["High"] < required.box.high_hz
    assert lower_edge_in(user, required, LIGHT.good) == 1 and lower_edge_in(user, other, LIGHT.faint) == 1

    user.click_box(other)
    assert (state.selection.instance, window.concepts.chooser.currentData()) == (0, other.concept)
    assert other.concept in window.spectrogram.caption.text()

    # The gallery leads to recordings outside the rule's list, where the low tone vetoes it.
    forbidden = rule.conditions[1].concept
    user.choose(window.concepts.chooser, forbidden)
    gallery = window.concepts.gallery
    user.click_row(gallery, gallery.model().index(1))
    assert (
        list(window.player.fragments) == [state.findings.members[forbidden].fragment(1)] == [state.fragment]
    )
    assert not assert_highlights_are_the_evidence(user, rule).fired
    user.wait(window.spectrogram.transport.notice.isVisible)
    assert "No audio device" in window.spectrogram.transport.notice.text()
    user.settle()
    assert 0.4 < lower_edge_in(user, user.boxes[0], LIGHT.bad) < 0.9  # Dashed.

    user.press(Qt.Key.Key_E, CONTROL)
    user.click(user.dialog(ReportDialog).save_button)
    user.answer_file_dialog(tmp_path / "report.html")
    assert state.model.wording(rule) in (tmp_path / "report.html").read_text("utf-8")
    f1 = state.snapshot.evaluation.methods["rules"]["macro_f1"]
    assert f1 > 0.98 and f"{f1:.2f} on average, against 0.00 for always absent" in window.rules.note.text()
    user.menu("File", "Export", "Rules as CSV")
    user.answer_file_dialog(tmp_path / "rules.csv")
    assert [row["label"] for row in read_csv(tmp_path / "rules.csv")] == ["Alone", "High", "Low", "Middle"]
    for item, folder, count in (("label's sounds", "Alone", 6), ("concept's sounds", forbidden, 12)):
        user.menu("File", "Export", item)
        user.answer_file_dialog(tmp_path)
        assert len(list((tmp_path / folder).glob("*.wav"))) == count


def test_the_example_says_it_is_synthetic_and_shows_learnt_rules(user):
    user.click(user.window.welcome.buttons["example"])
    user.settle()
    state = user.window.state
    assert len(state.model.labels) == 5 and user.window.status.synthetic.isVisible()
    user.click_rule(state.model.rules[0])
    assert assert_highlights_are_the_evidence(user, state.model.rules[0]).fired


@pytest.mark.slow
def test_the_journey_on_real_clips(user, data, tmp_path):
    create_project(user, data / "nips4b", tmp_path / "nips4b.earmark")
    press_learn(user)
    state = user.window.state
    assert (len(user.listed), len(state.model.labels)) == (550, 87)
    rule = max(state.model.rules, key=lambda rule: (len(rule.conditions) > 1, rule.support))
    user.click_rule(rule)
    assert len(user.listed) >= state.model.examples[rule.label] >= rule.support
    for _ in user.listed:
        fired = assert_highlights_are_the_evidence(user, rule).fired
        assert fired == (user.window.recordings.model.outcomes[state.recording.id] != "Miss")
        user.press(Qt.Key.Key_Right)
