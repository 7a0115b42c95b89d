"""Take the manual's screenshots, by following the guide on the synthetic examples.

uv run docs/pictures/make.py           all of them; the report's page needs Chromium
uv run docs/pictures/make.py PART...   only those of find, lists, files or research
"""

import csv
import os
import shutil
import sys
from contextlib import chdir
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from PIL import Image
from playwright.sync_api import sync_playwright
from PySide6.QtCore import QEventLoop, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from earmark.engine.core.box import Box
from earmark.engine.runtime.progress import Progress
from earmark.engine.workflows.editing.annotate import add_box
from earmark.engine.workflows.exporting import export_report
from earmark.engine.workflows.setup.create import create_project
from earmark.gui.shell.main_window import MainWindow
from earmark.gui.species_search.candidate_grid import CandidateGrid
from earmark.gui.species_search.step_bar import Step
from earmark.gui.state.preferences import Preferences

FOLDER = Path(__file__).parent
LABEL = "Falling Whistler"


def settle(window: MainWindow) -> None:
    loop = QEventLoop()
    for _ in range(2):  # Once more for the pictures.
        while True:
            QTimer.singleShot(400, loop.quit)
            loop.exec()
            busy = any(worker.busy for worker in (window.worker, *window.guide.workers))
            if not busy and all(loader.idle for loader in window.loaders):
                break


def take(window: MainWindow, name: str, part: QWidget | None = None) -> None:
    settle(window)
    window.spectrogram.transport.notice.hide()  # There may be no sound device where this runs.
    settle(window)
    path = FOLDER / f"{name}.png"
    (part or window).grab().save(str(path))
    shrink(path)


def shrink(path: Path) -> None:
    """Rewrite a picture in 256 colours, which halves it. The pictures go into the wheel."""
    with Image.open(path) as opened:
        picture = opened.convert("RGB")
    fewer = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # Each entry takes the commonest colour that it stands for, or flat backgrounds would be tinted.
    entries, pixels = np.asarray(fewer).ravel(), np.asarray(picture).reshape(-1, 3)
    palette = np.zeros((256, 3), np.uint8)
    for entry in np.unique(entries):
        stood_for = pixels[entries == entry]
        _, firsts, counts = np.unique(stood_for @ [65536, 256, 1], return_index=True, return_counts=True)
        palette[entry] = stood_for[firsts[counts.argmax()]]
    fewer.putpalette(palette.tobytes())
    fewer.save(path, optimize=True)


def take_import(window: MainWindow, scratch: Path) -> None:
    assert window.state.recording
    table = scratch / f"{Path(window.state.recording.path).stem}.Table.1.selections.txt"
    table.write_text(
        "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tSpecies\n"
        f"1\tSpectrogram 1\t1\t0.41\t0.72\t3100.0\t6200.0\t{LABEL}\n"
        "2\tSpectrogram 1\t1\t1.60\t2.15\t420.0\t830.0\tHollow Dove\n"
    )
    window.state.import_wanted.emit(table)
    settle(window)
    dialog = QApplication.activeModalWidget()
    assert dialog
    take(window, "import", dialog)
    dialog.close()


def take_season(window: MainWindow, scratch: Path) -> None:
    """Three weeks at two sites, pieced together from the example's recordings with a peak at dawn."""
    snapshot, random = window.state.snapshot, Random(0)
    assert snapshot
    clips = [soundfile.read(snapshot.source.library.file(r.path)) for r in snapshot.recordings.values()]
    quiet = [clip for clip, r in zip(clips, snapshot.recordings.values(), strict=True) if not r.labels]
    for site, day, hour in product(
        ("Marsh", "Wood"), (*range(1, 9), *range(11, 22)), (3, 4, 5, 6, 7, 9, 19, 20)
    ):
        busy = min(1, day / 12) * max(0.15, 1 - abs(hour - 5) / 3)
        samples = [random.choice(clips if random.random() < busy else quiet)[0] for _ in range(12)]
        path = scratch / "season" / site / f"202405{day:02}_{hour:02}0000.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, np.concatenate(samples), clips[0][1])
    window.commands.scan.trigger()
    window.scan.source.setText("season")
    window.scan.out.setText("results")
    with chdir(scratch):
        window.scan.start_button.click()
    while window.scan.worker.busy:
        settle(window)
    settle(window)
    window.scan.outcome.setText(window.scan.outcome.text().replace(f"{scratch}{os.sep}", ""))
    window.detections.table.selectRow(0)
    take(window, "scan")
    window.commands.activity.trigger()
    assert window.charts.activity
    window.charts.activity.resize(1240, 640)
    take(window, "activity", window.charts.activity)
    window.charts.activity.close()
    window.workspace.show_task("Rules")


def take_single_file(window: MainWindow, scratch: Path) -> None:
    """One of the example's recordings by itself, with a box around each song that the rules found."""
    state = window.state
    assert state.track and state.findings and state.model and state.recording
    findings, file = state.findings, scratch / "Marsh_20240501_050000.wav"
    shutil.copy(state.snapshot.source.library.file(state.recording.path), file)
    songs = set()
    for rule in state.model.rules:
        members = findings.members[rule.concepts[0]]
        for rank, number in enumerate(members.numbers.tolist()):
            if members.place(rank)[0] == state.recording.id:
                songs.add((findings.song_around(number, rule.label).box, rule.label))
    window.controller.open(file)
    settle(window)
    for box, label in sorted(songs, key=lambda song: song[0].start_s):
        around = Box(box.start_s - 0.04, box.end_s + 0.04, box.low_hz - 120, box.high_hz + 120)
        window.editor.edit_project(add_box, state.selection.recording, around, label)
    settle(window)
    state.select(instance=None, annotation=state.recording.annotations[0].id)
    take(window, "annotate")


def long_files(window: MainWindow, scratch: Path) -> Path:
    """A project of the example's recordings, joined twenty at a time with one list each."""
    snapshot = window.state.snapshot
    assert snapshot
    recordings, rows = [r for r in snapshot.recordings.values() if not r.details.scanned], ["file,labels"]
    (scratch / "long").mkdir()
    for day in range(4):
        clips = [soundfile.read(snapshot.source.library.file(r.path)) for r in recordings[day::4]]
        name = f"2024050{day + 1}_050000.wav"
        soundfile.write(scratch / "long" / name, np.concatenate([clip for clip, _ in clips]), clips[0][1])
        rows.append(f"{name},{';'.join({label for r in recordings[day::4] for label in r.labels or ()})}")
    (scratch / "long.csv").write_text("\n".join(rows))
    return create_project(
        scratch / "Dawns.earmark", scratch / "long", scratch / "long.csv", Progress()
    ).folder


def take_clip_list(window: MainWindow, project: Path) -> None:
    window.controller.open(project)
    for command in (window.commands.learn, window.commands.list_clips):
        settle(window)
        command.trigger()
    take(window, "list-clips")


def new_window(preferences: Path) -> MainWindow:
    window = MainWindow(Preferences(preferences))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    return window


def judge(window: MainWindow, grid: CandidateGrid, count: int) -> None:
    """Answer some of a page's candidates as the invented season's truth has it."""
    with (window.preferences.folder / "Invented season" / "truth.csv").open(encoding="utf-8-sig") as file:
        truth = [(row["file"], float(row["start"]), float(row["end"])) for row in csv.DictReader(file)]
    assert window.state.snapshot
    grid.play_along.setChecked(False)  # There may be no sound device where this runs.
    for _ in grid.unjudged[:count]:
        item = grid.items[grid.tiles.currentIndex().row()]
        path = window.state.snapshot.recordings[item.recording].path
        sung = any(path.endswith(file) and start <= item.box.middle_s < end for file, start, end in truth)
        (grid.bar.yes if sung else grid.bar.no).click()
    grid.play_along.setChecked(True)
    settle(window)


def take_search(scratch: Path) -> None:
    window = new_window(scratch / "Earmark")
    guide, form = window.guide, window.guide.examples.form
    window.commands.find_species.trigger()
    guide.examples.try_button.click()
    while form.plan is None:
        settle(window)
    picture = guide.examples.examples.spectrogram
    picture.drawn.emit(box := Box(3.85, 5.25, 2600, 4900))
    for words in (form.season, form.size_line, form.project_line):
        with QSignalBlocker(words):
            words.setText(words.text().replace(str(scratch), "~"))
    take(window, "find-examples")
    picture.removed.emit(box)
    guide.examples.try_button.click()
    settle(window)
    guide.examples.go_button.click()
    while not guide.review.grid.items:
        settle(window)
    settle(window)
    judge(window, guide.review.grid, 10)
    take(window, "find-review")
    judge(window, guide.review.grid, 2)
    guide.review.learn_button.click()
    settle(window)
    guide.go_to(Step.VALIDATE)
    settle(window)
    guide.validation.count.setValue(36)
    for button in (guide.validation.draw_button, *[guide.validation.next_button] * 2):
        button.click()
        settle(window)
        judge(window, guide.validation.grid, 12)
    take(window, "find-validate")
    guide.go_to(Step.RESULTS)
    settle(window)
    cells = guide.results.grid
    cells.setCurrentIndex(cells.model().index(1, 1))
    take(window, "find-results")
    window.close()


def open_example(scratch: Path) -> MainWindow:
    window = new_window(scratch)
    window.commands.example.trigger()
    settle(window)
    assert window.state.model
    rule = window.state.model.rules.for_label(LABEL)[0]
    window.state.select(label=LABEL, rule=rule.id, concept=rule.concepts[0])
    settle(window)
    return window


def take_report(window: MainWindow, scratch: Path) -> None:
    window.commands.export_report.trigger()
    settle(window)
    dialog = QApplication.activeModalWidget()
    assert dialog
    dialog.resize(dialog.width(), 260)
    take(window, "report", dialog)
    dialog.close()
    report, picture = scratch / "report.html", FOLDER / "report-page.png"
    export_report(window.controller.project, window.controller.analysis, report, Progress(), [LABEL])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.set_viewport_size({"width": 1000, "height": 960})
        page.goto(report.as_uri())
        page.locator("article").first.evaluate("species => species.scrollIntoView()")
        page.screenshot(path=picture)
    shrink(picture)


def take_lists(scratch: Path) -> None:
    window = open_example(scratch)
    window.controller.cross_validate()
    settle(window)
    window.workspace.reveal("Rules")
    take(window, "rule")
    window.workspace.reveal("Evaluation")
    take(window, "evaluation", window.evaluation)
    take_report(window, scratch)
    window.commands.review.trigger()
    for _ in range(2):
        settle(window)
        window.commands.yes.trigger()
    take(window, "review")
    take_season(window, scratch)
    take_clip_list(window, long_files(window, scratch))
    window.close()


def take_files(scratch: Path) -> None:
    window = open_example(scratch)
    take_import(window, scratch)
    take_single_file(window, scratch)
    window.close()


def take_research(scratch: Path) -> None:
    window = open_example(scratch)
    state, commands = window.state, window.commands
    commands.views["k"].trigger()
    settle(window)
    charts = window.charts.window
    assert charts
    charts.resize(1240, 680)
    charts.run_button.click()
    settle(window)
    assert charts.chart
    charts.details.show_detail(charts.chart.choices["k = 20"]())
    take(window, "sweep", charts)
    charts.close()

    commands.examples["digits"].trigger()
    settle(window)
    assert state.model
    rule = state.model.rules.for_label("3")[0]
    state.select(label="3", rule=rule.id, concept=rule.concepts[0])
    take(window, "images")
    window.close()


PARTS = {"find": take_search, "lists": take_lists, "files": take_files, "research": take_research}

if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["EARMARK_USER"] = "you"
    app = QApplication([])
    for part in sys.argv[1:] or PARTS:
        with TemporaryDirectory() as folder:
            PARTS[part](Path(folder))
