"""A user sees how files are read before they go in, and corrects whose they are, their text and columns."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from earmark.engine.workflows.setup.create import create_project
from earmark.gui.projects.new_project_dialog import NewProjectDialog
from support.commands import run
from support.sounds import write
from support.tasks import Log


def _audio(folder):
    for seed, name in enumerate("ab"):
        write(folder / "audio" / f"{name}.wav", seed=seed)
    return folder / "audio"


def _recordings(user):
    return {each.path: each for each in user.window.state.snapshot.recordings.values()}


def test_whose_marks_the_encoding_and_remembered_columns_are_shown_and_changed(user, tmp_path):
    user.open(create_project(tmp_path / "p", _audio(tmp_path), None, Log()))
    results = tmp_path / "audio"  # Programs leave them beside the recordings.
    (results / "a_scores.txt").write_text("0\t1\tCOYE;0.912\n", "utf-8")
    (results / "birdnet.analyze-params.csv").write_text("Parameter,Value\nModel,birdnet\n", "utf-8")
    (results / "mine.csv").write_text("file,start,end,label,confidence\nb.wav,0,1,Střízlík,1\n", "cp1250")
    user.drop(results)
    dialog = user.import_preview()
    files = dialog.file_list.tree
    assert [files.topLevelItem(at).text(2) for at in range(2)] == ["a machine's"] * 2
    assert "birdnet.analyze-params.csv, which is BirdNET's settings" in dialog.notes.toPlainText()
    user.click_row(files, files.model().index(1, 0))
    assert "read as Windows-1252" in dialog.understood.text() and "--" not in dialog.understood.text()
    user.choose(dialog.encoding, "Central European")
    assert user.import_preview().preview.item(1, 3).text() == "Střízlík"
    assert "leave a recording unchecked" in dialog.taken_for.text()
    user.choose(dialog.whose, "a person's")
    assert "count as checked" in user.import_preview().taken_for.text()
    assert [files.topLevelItem(at).text(2) for at in range(2)] == ["a machine's", "a person's"]
    user.confirm_import()
    a, b = _recordings(user).values()
    assert (a.labels, b.labels, b.complete) == (None, ("Střízlík",), True)

    (tmp_path / "later").mkdir()
    for name, row in (("monday", "a;Wren;Sonne"), ("later/tuesday", "b;Owl;Regen")):
        (tmp_path / f"{name}.csv").write_text(f"Tonspur;Vogel;Wetter\n{row}\n", "utf-8")
    user.drop(tmp_path / "monday.csv")
    dialog = user.import_preview()
    assert "headings Earmark does not know" in dialog.problem.text() and "--" not in dialog.problem.text()
    for column, initial in enumerate("FL"):
        user.qtbot.keyClicks(user.import_preview().preview.choosers[column], initial)
    user.confirm_import()
    assert _recordings(user)["a.wav"].labels == ("Wren",)
    assert "Owl (1)" in run("inspect", tmp_path / "later" / "tuesday.csv").stdout

    user.menu("File", "Import a folder")
    user.answer_file_dialog(tmp_path / "later")
    dialog = user.import_preview()
    assert dialog.remembered.isVisible() and "monday.csv" in dialog.remembered.text()
    assert [chooser.currentText() for chooser in dialog.preview.choosers] == ["File", "Label", "–"]
    user.click(dialog.forget_button)
    assert not user.import_preview().import_button.isEnabled() and not dialog.remembered.isVisible()
    assert {chooser.currentText() for chooser in dialog.preview.choosers} == {"–"}
    user.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    user.return_to_window()
    run("inspect", tmp_path / "later" / "tuesday.csv", status=1)


def test_a_new_project_says_whose_its_marks_are_and_a_refusal_has_no_flags(user, tmp_path):
    (odd := tmp_path / "odd.csv").write_text("Tonspur;Vogel\n1;Wren\n", "utf-8")
    user.drop(odd)
    box = user.dialog(QMessageBox)
    assert "import preview" in box.text() and "--" not in box.text()
    box.accept()
    user.return_to_window()
    (table := tmp_path / "mine.csv").write_text("file,start,end,label,score\nb.wav,0,1,Сова,0.9\n", "cp1251")
    user.drop(_audio(tmp_path), table)
    dialog = user.dialog(NewProjectDialog)
    check = dialog.reading
    user.wait(lambda: "a machine's" in check.understood.text())
    user.choose(check.whose, "a person's")
    user.choose(check.encoding, "Cyrillic")
    user.wait(lambda: "Windows-1251" in check.understood.text())
    assert "count as checked" in check.understood.text()
    user.click(dialog.create_button)
    user.wait(lambda: user.window.state.snapshot)
    user.settle()
    assert _recordings(user)["b.wav"].labels == ("Сова",)
