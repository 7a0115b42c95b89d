"""What learning costs, beside its yardsticks."""

import warnings
from pathlib import Path

import numpy as np
import pandas
import soundfile
import wittgenstein
from inputs import NIPS4B, Quiet
from measuring import print_row, run_command, timed

from earmark.engine import PrunedRules
from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.rules.concept_matrix import ConceptMatrix
from earmark.engine.runtime.threads import available_cores
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.learning.learn_rules import relearn_label


def new_and_learn(project: Path, audio: Path, labels: Path) -> tuple[float, float]:
    """Seconds for the two commands, start-up included, and their peak memory in GB."""
    runs = run_command("new", project, audio, "--labels", labels), run_command("learn", project)
    return sum(seconds for seconds, _ in runs), max(mb for _, mb in runs) / 1e3


def growth(scratch: Path) -> None:
    """Copies of nips4b at slightly different speeds, so that no two sounds are the same."""
    header, *rows = (NIPS4B / "labels.csv").read_text().splitlines()
    results = []
    for copies in (1, 10):
        folder, table = scratch / f"times-{copies}", [header]
        folder.mkdir()
        for name, labels in (row.split(",") for row in rows):
            samples, rate = soundfile.read(NIPS4B / "audio" / name, dtype="int16")
            for copy in range(copies):
                soundfile.write(
                    folder / f"{copy}-{name}.wav", np.roll(samples, 9000 * copy), rate + 150 * copy
                )
                table.append(f"{copy}-{name}.wav,{labels}")
        (folder / "labels.csv").write_text("\n".join(table))
        results.append(new_and_learn(scratch / f"times-{copies}.earmark", folder, folder / "labels.csv"))
    (once_s, once_gb), (ten_s, ten_gb) = results
    print_row(
        "10 times the clips",
        f"{ten_s:.0f} s, {ten_gb:.2f} GB",
        f"Once: {once_s:.1f} s, {once_gb:.2f} GB",
        f"{ten_s / once_s:.1f}",
    )


def against_ripper() -> None:
    random = np.random.default_rng(0)
    x = random.random((40_000, 200)) < 0.3

    def planted(x: np.ndarray) -> np.ndarray:
        return (
            (x[:, 0] & x[:, 1])
            | (x[:, 2] & x[:, 3] & ~x[:, 4])
            | (x[:, 5] & x[:, 6] & x[:, 7])
            | (x[:, 8] & x[:, 9] & ~x[:, 10])
        )

    train, test = np.split(x, 2)
    y, rules = planted(train) ^ (random.random(len(train)) < 0.05), []
    arguments = (ConceptMatrix.of_presence(train), y[:, None].astype(np.int8), np.arange(len(y)), 0, Quiet())
    ours_s = timed(lambda: rules.extend(next(PrunedRules().learn(*arguments))))
    ours = np.any([np.all([test[:, c.column] == c.present for c in rule], axis=0) for rule in rules], axis=0)
    ripper = wittgenstein.RIPPER(random_state=0)
    with warnings.catch_warnings(action="ignore"):
        theirs_s = timed(lambda: ripper.fit(pandas.DataFrame(train).add_prefix("c"), y, pos_class=True))
        theirs = np.array(ripper.predict(pandas.DataFrame(test).add_prefix("c")))
    accuracy = [np.mean(predicted == planted(test)) for predicted in (ours, theirs)]
    print_row(
        "Pruned learner, 20,000 × 200",
        f"{ours_s:.2f} s, accuracy {accuracy[0]:.3f}",
        f"wittgenstein's RIPPER: {theirs_s:.1f} s, accuracy {accuracy[1]:.3f}",
        f"1/{theirs_s / ours_s:.0f}",
    )


def main(scratch: Path, birdnet_s: float) -> None:
    print(f"\n| On {available_cores()} cores | Earmark | Beside | Ratio |\n|---|---|---|---|")
    cold_s, _ = new_and_learn(scratch / "cold", NIPS4B / "audio", NIPS4B / "labels.csv")
    print_row(
        "`new` + `learn`, cold cache",
        f"{cold_s:.1f} s",
        f"BirdNET's model alone: {birdnet_s:.1f} s",
        f"{cold_s / birdnet_s:.2f}",
    )

    project = ProjectFolder.open(scratch / "cold")
    model = current_model(project)
    analysis = analyse(project, model, Quiet())
    slowest_s = max(
        timed(lambda label=label: relearn_label(project, analysis, label, Quiet()))
        for label in model.labels[::8]
    )
    print_row("One label again, slowest of 11", f"{slowest_s:.2f} s", "Budget: 1 s", f"{slowest_s:.2f}")

    growth(scratch)
    against_ripper()
