"""A user corrects concepts and rules, asks why, and compares models."""

import pytest
from PySide6.QtCore import Qt

from earmark.engine.findings.highlights import EvidenceRole
from earmark.engine.project.models import current_model
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.setup.create import create_project
from earmark.gui.rules.delegate import label_detail
from support.sounds import PITCHES
from support.tasks import Log
from support.user import CONTROL

Key = Qt.Key


@pytest.fixture
def window(user, project):
    user.open(project)
    return user.window


def first_rule(window, label):
    return window.state.model.rules.for_label(label)[0]


def tone(box):
    return next(name for name, hz in PITCHES.items() if box.low_hz < hz < box.high_hz)


def test_fragments_are_dropped_and_added_and_a_moved_threshold_is_heard(user, window):
    panel, gallery = window.concepts, window.concepts.gallery
    user.click_rule(first_rule(window, "Low"))
    typical = gallery.fragments.sounds.numbers.tolist()
    user.choose(panel.view, "Borderline")
    assert gallery.fragments.sounds.numbers.tolist() == typical[::-1]
    user.click_row(gallery, gallery.model().index(0))
    user.key(Key.Key_X)
    assert (
        gallery.fragments.sounds.numbers.tolist() == typical[-2::-1]
        and window.state.instance_number == typical[-2]
    )
    assert "0 gained, 1 lost" in window.rules.effect.words.text()

    user.choose(panel.view, "Just outside")
    user.click_row(gallery, gallery.model().index(0))
    outsider = window.state.instance_number
    user.key(Key.Key_A)
    user.choose(panel.view, "Came in (1)")
    assert gallery.fragments.sounds.numbers.tolist() == [outsider]

    played = []
    window.player.playing_changed.connect(lambda: played.extend(window.player.fragments))
    panel.threshold.slider.setFocus()
    user.press(Key.Key_End)
    user.wait(lambda: played)
    user.settle()
    assert panel.view.currentText() == f"Went out ({len(played)})" and {tone(f.box) for f in played} == {
        "Low"
    }
    assert outsider in window.state.findings.members[window.state.concept.id].numbers


def test_concepts_are_named_merged_split_and_marked_as_noise(user, window, project):
    user.click_rule(first_rule(window, "Low"))
    low, middle = window.state.concept.id, first_rule(window, "Middle").required[0]
    user.press(Key.Key_F2)
    user.fill_in(Name="Boom", Note="From the reeds")
    user.menu("Concepts", "Merge with")
    user.fill_in(Concept=[f"{middle} "])
    assert "24 sounds" in window.concepts.summary.text() and middle not in current_model(project).concepts
    user.menu("Concepts", "Split")
    user.settle()
    sounds = window.concepts.gallery.fragments.sounds
    assert (
        window.state.concept.id != low
        and len({tone(sounds.fragment(rank).box) for rank in range(len(sounds))}) == 1
    )
    user.menu("Concepts", "Mark as noise")
    user.settle()
    assert [rule.enabled for rule in current_model(project).rules.for_label("Low")] == [True, False]
    for _ in range(3):
        user.key(Key.Key_Z, CONTROL)
    model = current_model(project)
    assert middle in model.concepts and model.concepts[low].name == "Boom" and not model.altered


def test_a_rule_is_edited_and_its_figures_stop_being_called_held_out(user, window, project):
    panel, editor = window.rules, window.rules.editor
    user.key(Key.Key_K, CONTROL)
    user.tab("Rules")
    user.click_rule(rule := first_rule(window, "Low"))
    f1 = window.state.snapshot.evaluation.labels["Low"].f1
    assert f1 > 0.95 and f"held-out F1 {f1:.2f}" in label_detail(window.state.snapshot, "Low")

    user.pick(editor.require, "[Middle]")
    assert (
        panel.effect.words.text()
        == "Low, not held out: 0 gained, 6 lost; precision 1.00 → 1.00, recall 1.00 → 0.50."
    )
    assert "held-out F1" not in label_detail(window.state.snapshot, "Low") and editor.pinned.isChecked()
    assert window.evaluation.table.cell("Low", 6).data(Qt.ItemDataRole.FontRole).strikeOut()
    assert "held-out F1" in label_detail(window.state.snapshot, "High")
    user.click_row(panel.effect.recordings, panel.effect.recordings.model().index(1, 0))
    assert window.state.recording.path == "05.wav"

    user.choose(editor.rows[1].kind, "is absent")
    user.settle()
    assert "6 gained, 6 lost" in panel.effect.words.text() and current_model(project).rule(
        rule.id
    ).text.endswith("is absent")
    user.push(editor.rows[1].remove)
    assert current_model(project).rule(rule.id).conditions == rule.conditions
    user.push(editor.enabled)
    assert "12 lost" in panel.effect.words.text() and not current_model(project).rules.in_force("Low")

    user.press(Key.Key_R, CONTROL)
    user.fill_in(Label=["Alo"], Concept=["[High]"])
    assert (
        len(current_model(project).rules.for_label("Alone")) == 2 and "6 gained" in panel.effect.words.text()
    )
    assert editor.caution.isVisible() and "fits High as well as Alone" in editor.caution.text()
    user.menu("Rules", "Delete the rule")
    user.settle()
    assert len(current_model(project).rules.for_label("Alone")) == 1


@pytest.mark.parametrize(
    ("path", "title", "sound", "role"),
    [
        ("04.wav", "Why Alone?", "High", EvidenceRole.REQUIRED),
        ("05.wav", "Why not Alone?", "Low", EvidenceRole.FORBIDDEN),
        ("02.wav", "Why not Alone?", "Middle", EvidenceRole.OTHER),
    ],
)
def test_why_boxes_and_plays_the_deciding_sound(user, window, path, title, sound, role):
    panel = window.labels
    user.go_to(path)
    user.key(Key.Key_W)
    user.click_row(panel.table, panel.table.indexFromItem(panel.item("Alone")))
    (boxed,) = (shown for shown in user.boxes if shown.instance == window.spectrogram.plot.boxes.selected)
    assert (panel.why.title.text(), tone(boxed.box), boxed.role) == (title, sound, role)
    user.click_row(panel.why.lines, panel.why.lines.model().index(0, 0))
    assert [f.box for f in window.player.fragments] == [boxed.box] and len(user.listed) == 24


def test_relearning_shows_what_changed_and_models_are_compared_restored_and_passed_on(
    user, published_project, method, survey, tmp_path
):
    project, window = published_project, user.window
    learn(project, method, Log())
    user.open(project)
    user.click_rule(first_rule(window, "Middle"))
    user.push(window.rules.editor.pinned)
    pinned = first_rule(window, "Middle")
    user.key(Key.Key_Escape)
    user.tab("Labels")
    for path in ("00.wav", "08.wav", "16.wav"):
        user.go_to(path)
        user.type(window.labels.field, "Sweep")
        user.key(Key.Key_Return)
    user.key(Key.Key_L, CONTROL)
    assert first_rule(window, "Middle") == pinned and window.rules.effect.words.text().startswith(
        "The new model changed"
    )
    user.push(window.rules.effect.changes_button)
    panel = window.models
    assert panel.changes.topLevelItem(0).text(0).startswith("Sweep:  +3 −0")

    user.menu("File", "Export", "Model file")
    user.answer_file_dialog(tmp_path / "passed.earmark-model")
    user.click_row(panel.models, panel.models.model().index(2, 0))
    user.push(panel.compare_button)
    assert "changed since model 1" in panel.title.text() and panel.changes.topLevelItemCount() == 5
    user.push(panel.restore_button)
    assert window.state.findings.model.method.concepts == "kmeans" and project.current_model().id == 1

    user.open(other := create_project(tmp_path / "other", survey / "audio", None, Log()))
    user.menu("File", "Import a model")
    user.answer_file_dialog(tmp_path / "passed.earmark-model")
    user.tab("Rules")
    user.click_rule(first_rule(window, "Sweep"))
    assert user.listed == ["00.wav", "08.wav", "16.wav"] and other.current_model().summary.startswith(
        "Imported"
    )
    assert "imported, not held out" in label_detail(window.state.snapshot, "Sweep")
