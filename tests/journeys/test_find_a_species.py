"""A user goes from the welcome page to a validated table of sites and dates."""

import threading

from PySide6.QtCore import Qt

from earmark.engine.synthetic.season import ABSENT, PLAN, SINGS, SOUGHT
from earmark.engine.workflows.species_search import run_search
from support.sounds import run_of, write
from support.tasks import read_csv
from support.user import CONTROL, LEFT

Key = Qt.Key


def judge(user, grid, truth):
    """Press Y or N for each candidate, as the planted truth has it, and return how many got a yes."""
    yeses = 0
    for _ in grid.unjudged:
        item = grid.items[grid.tiles.currentIndex().row()]
        path = user.window.state.snapshot.recordings[item.recording].path
        sung = any(
            path.endswith(row["file"]) and float(row["start"]) <= item.box.middle_s < float(row["end"])
            for row in truth
        )
        user.press(Key.Key_Y if sung else Key.Key_N)
        yeses += sung
    user.settle()
    assert not grid.unjudged
    return yeses


def test_from_the_welcome_page_to_the_exported_table(user, tmp_path):
    window, guide = user.window, user.window.guide
    user.push(window.welcome.buttons["find"])
    user.push(guide.examples.try_button)
    user.wait(lambda: "19 min of audio" in guide.examples.form.size_line.text())
    truth = read_csv(window.preferences.folder / "Invented season" / "truth.csv")
    user.push(guide.examples.go_button)

    review = guide.review
    user.wait(lambda: review.grid.items and not guide.reader.worker.busy, 300)
    user.settle()
    first_page = list(review.grid.items)
    assert len(review.grid.references.rows.tiles) == 3 and window.status.synthetic.isVisible()
    files = sorted(tile.tip.splitlines()[0] for tile in review.grid.references.rows.tiles)
    assert files == ["whistler_1.wav", "whistler_2.wav", "whistler_3.wav"]
    assert " May 2024, 05:" in review.grid.tiles.rows.tiles[0].caption
    assert judge(user, review.grid, truth) >= 6
    user.key(Key.Key_L, CONTROL)
    assert "Learning again gained" in review.summary.text()
    assert len(review.grid.unjudged) == 12 and not set(first_page) & set(review.grid.items)

    item = review.grid.items[0]
    user.key(Key.Key_Return)
    assert window.workspace.isVisible() and window.state.selection.recording == item.recording
    assert window.commands.why.isEnabled() and window.commands.find_similar.isEnabled()
    user.tab("Rules")
    user.click_rule(window.state.model.rules.for_label(SOUGHT)[0])
    user.qtbot.keyClick(window.rules.threshold.slider, Key.Key_End)  # Far too strict, for Validate to mend.
    user.wait(lambda: window.state.model.thresholds.get(SOUGHT) == 0.95)
    user.menu("File", "Find a species")
    user.settle()
    assert review.grid.isVisible() and review.grid.items[0] == item

    user.push(review.validate_button)
    page = guide.validation
    user.type(page.count, 36)
    user.type(page.figures.wanted, 70)
    user.key(Key.Key_Tab)
    user.push(page.draw_button)
    for _ in range(3):
        assert not any(tile.score for tile in page.grid.tiles.rows.tiles)
        judge(user, page.grid, truth)
        if page.next_button.isVisible():
            user.push(page.next_button)
    assert page.validation.verdicts == 36
    threshold = page.validation.threshold_for_precision
    user.push(page.adopt_button)
    assert window.state.model.thresholds[SOUGHT] == threshold and page.validation.recall.estimate > 0.8

    for command, expected in (("Undo", 0.95), ("Redo", threshold)):
        for _ in range(2):  # The threshold, and the detections that were found with it.
            user.menu("Edit", command)
            user.settle()
        assert window.state.model.thresholds[SOUGHT] == expected

    user.push(page.results_button)
    user.click(guide.results.export_button)
    user.answer_file_dialog(tmp_path / "whistler.csv")
    cells = {SINGS: "1", ABSENT: "0"}
    assert read_csv(tmp_path / "whistler.csv") == [
        {"site": site} | {f"2024-05-0{day}": cells.get(kind, "NA") for day, kind in enumerate(days, 1)}
        for site, days in PLAN.items()
    ]

    project = window.state.snapshot.project
    user.menu("File", "Close project")
    assert window.welcome.isVisible()
    user.open(project)
    assert guide.results.isVisible() and guide.label == SOUGHT


def write_own_files(folder):
    """Write two examples with another bird behind them, and four mornings at two sites."""
    song, other = run_of(3, 0.5, 0.4, 0.2, 3000, 4500), [(2.5, 3.2, 7000)]
    for number in range(2):
        write(folder / "examples" / f"{number}.wav", song + other, seconds=4, seed=number)
    for number, notes in enumerate((song, other, song, other)):
        write(
            folder / "season" / "AB"[number // 2] / f"2024050{number + 1}_050000.wav",
            notes,
            10,
            seed=9 + number,
        )
    (folder / "examples" / "notes.wav").write_text("no sound")


def test_own_files_mistakes_and_a_reading_that_is_stopped(user, tmp_path, monkeypatch):
    write_own_files(tmp_path)
    window, guide, step = user.window, user.window.guide, user.window.guide.examples
    user.push(window.welcome.buttons["find"])
    user.push(step.go_button)
    assert step.problem.text() == "Name the species."
    user.type(step.name, "<b>Wren")
    user.drop(tmp_path / "examples", on=step.examples)
    user.settle()
    user.click_row(step.examples.list, step.examples.list.model().index(2))
    assert "Cannot be read" in step.examples.list.item(2).text()
    user.key(Key.Key_Delete)
    user.click_row(step.examples.list, step.examples.list.model().index(0))
    picture = step.examples.spectrogram
    user.qtbot.mousePress(picture, LEFT, pos=picture.point(0.4, 5000).toPoint())
    user.qtbot.mouseRelease(picture, LEFT, pos=picture.point(1.7, 2500).toPoint())
    user.type(step.form.season, tmp_path / "nowhere")
    user.push(step.go_button)
    assert "nowhere: no such" in step.form.size_line.text() and window.state.snapshot is None
    assert [(each.file.name, len(each.boxes)) for each in step.examples.examples] == [
        ("0.wav", 1),
        ("1.wav", 0),
    ]

    more = threading.Event()

    def slow_search(project, label, progress, on_results):
        """Give results, and again when told to, as a long season does, until stopped."""
        run_search(project, label, progress, on_results, jobs=1)
        while True:
            progress.check()
            if more.wait(0.02):
                more.clear()
                on_results(None)

    monkeypatch.setattr("earmark.gui.species_search.season_reader.run_search", slow_search)
    user.drop(tmp_path / "season", on=step.form.season)
    user.push(step.form.store_button)
    (tmp_path / "big drive").mkdir()
    user.answer_file_dialog(tmp_path / "big drive")
    user.push(step.go_button)
    grid = guide.review.grid
    user.wait(lambda: grid.items, 300)
    snapshot = window.state.snapshot
    assert snapshot.project.folder == tmp_path / "season search.earmark" and any(
        (tmp_path / "big drive").iterdir()
    )
    (box,) = [mark for each in snapshot.recordings.values() for mark in each.annotations]
    assert (box.label, round(box.start_s, 1), round(box.high_hz, -2)) == ("<b>Wren", 0.4, 5000)

    user.key(Key.Key_Y)
    page, place = grid.items, grid.tiles.currentIndex().row()
    with user.qtbot.waitSignal(guide.reader.results):
        more.set()
    user.settle()
    assert grid.items is page and grid.tiles.currentIndex().row() == place
    user.push(guide.review.yeses_button)
    assert [item.box for item in grid.items] == [page[0].box]
    user.key(Key.Key_N)
    assert page[0].answer(window.state.snapshot.recordings[page[0].recording]) == "no"
    assert guide.reader.stop_button.isVisible()
    user.menu("File", "Close project")
    assert not guide.reader.worker.busy and not grid.items


def test_a_stopped_reading_goes_on_after_the_project_is_reopened(user, tmp_path, monkeypatch):
    def endless(project, label, progress, on_results):
        while True:
            progress.check()
            threading.Event().wait(0.02)

    write_own_files(tmp_path)
    window, guide, step = user.window, user.window.guide, user.window.guide.examples
    user.push(window.welcome.buttons["find"])
    user.type(step.name, "Wren")
    user.drop(tmp_path / "examples", on=step.examples)
    user.settle()
    user.type(step.form.season, tmp_path / "season")
    with monkeypatch.context() as patch:
        patch.setattr("earmark.gui.species_search.season_reader.run_search", endless)
        user.push(step.go_button)
        user.wait(guide.reader.stop_button.isVisible)
        assert "notes.wav" in window.status.warnings[0]
        user.push(guide.reader.stop_button)
        user.wait(guide.reader.go_on_button.isVisible)
    project = window.state.snapshot.project
    window.controller.close()
    away = (tmp_path / "season").rename(tmp_path / "away")
    user.open(project)
    assert "Go on" in guide.review.hint.text()
    user.push(guide.reader.go_on_button)
    user.wait(lambda: "season: no such" in guide.reader.text.text())
    away.rename(tmp_path / "season")
    user.push(guide.reader.go_on_button)
    user.wait(lambda: guide.review.grid.items and not guide.reader.isVisible(), 300)


def test_another_detectors_results_are_validated_with_no_search(user, project, tmp_path):
    table = tmp_path / "BirdNET.csv"
    rows = "".join(f"0,2,Troglodytes troglodytes,Wren,0.{9 - at},0{at}.wav\n" for at in range(5))
    table.write_text(f"Start (s),End (s),Scientific name,Common name,Confidence,File\n{rows}")
    user.open(project)
    assert not user.window.commands.validate.isEnabled()
    user.drop(table)
    user.confirm_import()
    user.menu("Analysis", "Validate")
    guide = user.window.guide
    user.settle()
    user.push(guide.validation.draw_button)
    user.push(guide.validation.grid.bar.yes_to_rest)
    assert guide.validation.validation.verdicts == 5 and not guide.bar.buttons["Review"].isEnabled()
    user.push(guide.bar.buttons["Results"])
    assert guide.results.isVisible()
    user.push(guide.bar.leave_button)
    assert user.window.workspace.isVisible()
