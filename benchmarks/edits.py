"""How long an edit takes to be saved and painted in a project of 100,000 recordings, and in a small one.

uv run benchmarks/edits.py            the rest of the recordings come from a scan, with ten detections each
uv run benchmarks/edits.py labelled   they are labelled one-second files, and all are analysed

Both projects start from the 550 nips4b clips and the default rules. The budget is 150 ms.
"""

import json
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
from inputs import NIPS4B
from joined import rows_of, species_lists
from measuring import print_row, run_command
from PySide6.QtWidgets import QApplication
from workbench import pause, until_shown

from earmark.engine.core.box import Box
from earmark.engine.core.rule import Condition, Rule
from earmark.engine.formats.scans.writing import COLUMNS, DETECTIONS, FILES, SCAN_JSON, table_digest
from earmark.engine.formats.tables.csv_out import csv_rows
from earmark.engine.workflows.editing.rule_edits import set_conditions, set_threshold
from earmark.gui.shell.main_window import MainWindow
from earmark.gui.shell.responsiveness import keep_responsive
from earmark.gui.state.preferences import Preferences

RECORDINGS, BUDGET_S, TIMES = 100_000, 0.15, 15
HITS_EACH = 10
LOOKING_S = 0.4  # Between choosing something and editing it, in which its pictures are drawn.


def learnt_project(scratch: Path) -> Path:
    project = scratch / "learnt"
    shutil.copytree(NIPS4B / "audio", scratch / "audio", copy_function=shutil.copyfile)
    (scratch / "audio").chmod(0o755)
    run_command("new", project, scratch / "audio", "--labels", NIPS4B / "labels.csv")
    run_command("learn", project)
    return project


def season_path(number: int) -> str:
    return f"Site {number % 20}/{number}.flac"


def with_season(learnt: Path, name: str, files: int) -> Path:
    """Copy the project, and import a scan of real clips whose rows are repeated for so many files."""
    project, season, out = (learnt.with_name(f"{name}{part}") for part in ("", " season", " scan"))
    shutil.copytree(learnt, project)
    run_command("scan", project, learnt.with_name("audio"), "--out", out)
    hits: dict[str, list[dict[str, str]]] = {}
    for hit in rows_of(out / DETECTIONS):
        hits.setdefault(hit["file"], []).append(hit)
    real = [file for file in rows_of(out / FILES) if len(hits.get(file["file"], ())) >= HITS_EACH]
    with (
        csv_rows(out / FILES, COLUMNS[FILES]) as write_file,
        csv_rows(out / DETECTIONS, (*COLUMNS[DETECTIONS], "song")) as write_hit,
    ):
        for number in range(files):
            file, path = real[number % len(real)], season_path(number)
            start = datetime(2024, 5, 1) + timedelta(minutes=number)
            (season / path).parent.mkdir(parents=True, exist_ok=True)
            (season / path).hardlink_to(learnt.with_name("audio") / file["file"])
            write_file(list((file | {"file": path, "start_time": start.isoformat()}).values()))
            for hit in hits[file["file"]][:HITS_EACH]:
                write_hit(list((hit | {"file": path}).values()))
    about = json.loads((out / SCAN_JSON).read_text())
    about |= {"source": str(season), "tables": {table: table_digest(out / table) for table in COLUMNS}}
    (out / SCAN_JSON).write_text(json.dumps(about))
    run_command("import", project, out)
    return project


def all_labelled(learnt: Path, files: int) -> Path:
    """Make a project of the clips' first seconds, over and over, with their labels and the learnt rules."""
    project, audio, cut = (learnt.with_name(name) for name in ("labelled", "labelled audio", "seconds"))
    lists = sorted(species_lists().items())
    cut.mkdir()
    for name, _ in lists:
        samples, rate = soundfile.read(NIPS4B / "audio" / name)
        soundfile.write(cut / name, samples[:rate], rate)
    with csv_rows(learnt.with_name("labels.csv"), ("file", "labels")) as write:
        for number in range(files):
            (name, labels), path = lists[number % len(lists)], season_path(number)
            (audio / path).parent.mkdir(parents=True, exist_ok=True)
            (audio / path).hardlink_to(cut / name)
            write((path, ";".join(labels)))
    run_command("new", project, audio, "--labels", learnt.with_name("labels.csv"))
    run_command("export", learnt, "--format", "model", "--out", learnt.with_name("rules.earmark-model"))
    run_command("import", project, learnt.with_name("rules.earmark-model"))
    return project


def saved_and_painted(window: MainWindow, step: Callable[[], object]) -> float:
    """Time a step until the window, the list of detections included, shows what it did."""
    assert window.state.snapshot
    revision, started = window.state.snapshot.revision, time.perf_counter()
    until_shown(window, step)
    if not window.detections.loader.idle:
        while not window.detections.loader.idle:
            pause(0.001)
        window.repaint()
    seconds = time.perf_counter() - started
    assert window.state.snapshot.revision != revision, "the step changed nothing"
    return seconds


def time_edits(window: MainWindow) -> dict[str, list[float]]:
    state, commands, editor = window.state, window.commands, window.editor
    assert state.snapshot and state.findings
    members, all_rules = state.findings.members, state.findings.model.rules
    commonest = max(members, key=lambda concept: len(members[concept]))
    rules = [rule for rule in all_rules if commonest not in rule.concepts][:: len(all_rules) // TIMES][:TIMES]

    def repeated(step: Callable[[], object]) -> Iterator[float]:
        for _ in range(TIMES):
            pause(LOOKING_S)
            yield saved_and_painted(window, step)

    def each_rule(step: Callable[[Rule], object]) -> Iterator[float]:
        for rule in rules:
            state.select(label=rule.label, rule=rule.id, concept=rule.concepts[0])
            pause(LOOKING_S)
            yield saved_and_painted(window, partial(step, rule))

    def boxes() -> Iterator[float]:
        assert state.snapshot
        for recording in state.snapshot.recordings.ids[-TIMES:]:
            state.select(recording=recording)
            pause(LOOKING_S)
            window.spectrogram.bar.label.setText(str(rules[0].label))
            draw = partial(window.spectrogram.bar.tool.drawn.emit, Box(0.2, 0.6, 2000, 5000))
            yield saved_and_painted(window, draw)

    def add_absence(rule: Rule) -> None:
        editor.edit_model(set_conditions, rule.id, [*rule.conditions, Condition(commonest, present=False)])

    times = {
        "Pin a rule": list(each_rule(lambda _: window.rules.editor.pinned.click())),
        "Add an absence to a rule": list(each_rule(add_absence)),
        "Undo that": list(repeated(commands.undo.trigger)),
        "Move a label's threshold": list(
            each_rule(
                lambda rule: editor.edit_model(set_threshold, rule.label, 0.6 + rules.index(rule) / 100)
            )
        ),
    }
    state.select(label=None)
    times["Draw a labelled box"] = list(boxes())
    if len(state.snapshot.detections.found):
        window.workspace.reveal("Detections")
        commands.review_detections.trigger()
    else:
        state.select(label=max(state.snapshot.recordings.label_counts.items(), key=lambda pair: pair[1])[0])
        until_shown(window, commands.review.trigger)
    times["Give a verdict"] = list(repeated(commands.yes.trigger))
    return times


def measure(project: Path) -> tuple[int, dict[str, list[float]]]:
    """Open a project in a window of its own, and return how many recordings it has and each edit's times."""
    window = MainWindow(Preferences(project.with_name(f"{project.name} preferences")))
    keep_responsive(window)
    window.resize(1366, 768)
    window.show()
    until_shown(window, lambda: window.controller.open(project))
    assert window.state.snapshot
    count, times = len(window.state.snapshot.recordings), time_edits(window)
    window.close()
    return count, times


def main(scratch: Path) -> None:
    learnt = learnt_project(scratch)
    small = with_season(learnt, "small", 100)
    if sys.argv[1:] == ["labelled"]:
        large = all_labelled(learnt, RECORDINGS)
    else:
        large = with_season(learnt, "large", RECORDINGS - len(species_lists()))
    (few, small_times), (many, large_times) = measure(small), measure(large)

    print_row("Saved and painted", f"Median at {few:,}", f"At {many:,}", "Ratio", "Slowest", "Of the budget")
    print("|---" * 6 + "|")
    for name, times in large_times.items():
        usual, large_usual = statistics.median(small_times[name]), statistics.median(times)
        print_row(
            name,
            f"{1000 * usual:.0f} ms",
            f"{1000 * large_usual:.0f} ms",
            f"{large_usual / usual:.1f}",
            f"{1000 * max(times):.0f} ms",
            f"{max(times) / BUDGET_S:.2f}",
        )


if __name__ == "__main__":
    app = QApplication([])
    with TemporaryDirectory() as folder:
        main(Path(folder))
