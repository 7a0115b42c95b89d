"""A simulation of what reviewing gains on nips4b. No person takes part: events.csv gives the answers.

uv run benchmarks/reviewer.py
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import NIPS4B, Quiet

from earmark.engine.catalogue import choose_method
from earmark.engine.core.annotation import Annotation, Scope, Verdict
from earmark.engine.core.dataset import Dataset
from earmark.engine.core.recording import ABSENT, PRESENT, Recording
from earmark.engine.evaluation.evidence_hits import TOLERANCE_S, evidence_hits
from earmark.engine.evaluation.metrics import summarise
from earmark.engine.formats.labels.event_table import read_events
from earmark.engine.formats.labels.fold_table import read_folds
from earmark.engine.model import Model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.editing.annotate import give_verdict, set_state
from earmark.engine.workflows.evaluating.held_out import held_out_scores
from earmark.engine.workflows.learning.analysis import Analysis, analyse
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.review.item import ReviewItem
from earmark.engine.workflows.review.label_doubts import doubtful_labels
from earmark.engine.workflows.review.queue import QueueOrder, review_queue
from earmark.engine.workflows.setup.create import create_project

VERDICTS_A_LABEL = 10
SEEDS = range(3)
FLIPPED = 40
EVENTS: dict[str, list[Annotation]] = defaultdict(list)


def answer(recording: Recording, item: ReviewItem) -> Verdict:
    """Events have times but no band, so a yes may be about another sound at the same moment."""
    events = [event for event in EVENTS[recording.path] if event.label == item.label]
    if not events:
        return Verdict.UNSURE if recording.state(item.label) == PRESENT else Verdict.NO
    during = (e.start_s - TOLERANCE_S <= item.box.middle_s <= e.end_s + TOLERANCE_S for e in events)
    return Verdict.YES if item.scope is not Scope.SOUND or any(during) else Verdict.NO


def review(project: ProjectFolder, analysis: Analysis, order: QueueOrder) -> Iterator[Verdict]:
    """Work down each label's queue, and open it again for as long as it has more."""
    recordings = {r.id: r for r in analysis.dataset.recordings}
    left = dict.fromkeys(analysis.model.labels, VERDICTS_A_LABEL)
    while items := [
        item for label, n in left.items() for item in review_queue(analysis, label, None, order, Quiet())[:n]
    ]:
        for item in items:
            verdict = answer(recordings[item.recording], item)
            give_verdict(project, item.recording, item.label, item.box, verdict, item.scope)
            left[item.label] -= 1
            yield verdict
        analysis = analyse(project, analysis.model, Quiet(), analysis)


class Tally:
    """Pools the held-out predictions of one seed's folds."""

    def __init__(self, everything: Dataset) -> None:
        self.everything, self.hits = everything, []
        self.scores = np.zeros(everything.truth().shape, np.float32)

    def add(self, model: Model, rows: np.ndarray) -> None:
        columns = [self.everything.labels.index(label) for label in model.labels]
        for row in rows.tolist():
            recording, bags = self.everything.recordings[row], self.everything.bags[row]
            self.scores[row, columns] = model.classifier.scores(bags.as_list(), Quiet()).max(axis=0)
            known = [label for label in recording.labels or () if label in model.labels]
            self.hits += evidence_hits(model.classifier, bags, known, EVENTS[recording.path])

    def figures(self) -> list[float]:
        figures, _ = summarise(self.everything.truth(), self.scores)
        return [figures["macro_f1"] or 0, figures["macro_auc"] or 0, float(np.mean(self.hits))]


def simulate(scratch: Path, everything: Dataset) -> None:
    by_file = {file: fold for _, file, fold in read_folds(NIPS4B / "folds.csv")}
    folds = np.array([by_file[recording.path] for recording in everything.recordings])
    tallies = {order: [Tally(everything) for _ in SEEDS] for order in (None, *QueueOrder)}
    given = {order: Counter[Verdict]() for order in QueueOrder}
    for fold in np.unique(folds).tolist():
        # The project holds the training clips alone, so no queue can reach a test clip.
        (audio := scratch / f"audio-{fold}").mkdir()
        for recording in everything.select(folds != fold).recordings:
            (audio / recording.path).symlink_to((NIPS4B / "audio" / recording.path).resolve())
        project = create_project(scratch / f"fold-{fold}", audio, NIPS4B / "labels.csv", Quiet())
        for seed in SEEDS:
            method = choose_method(seed=seed, training="plain")
            first = learn(project, method, Quiet())
            tallies[None][seed].add(first.model, np.flatnonzero(folds == fold))
            for order in QueueOrder:
                verdicts = list(review(project, first, order))
                given[order].update(verdicts)
                tallies[order][seed].add(learn(project, method, Quiet()).model, np.flatnonzero(folds == fold))
                for _ in range(len(verdicts) + 1):
                    project.undo()

    print(
        "| Simulated reviewer | Yes, no and unsure, a label | Macro F1 | Macro AUC | Hit rate |\n"
        + "|---" * 5
        + "|"
    )
    before = np.array([tally.figures() for tally in tallies[None]])
    print("| None | |", " | ".join(f"{value:.3f}" for value in before.mean(axis=0)), "|")
    for order in QueueOrder:
        after = np.array([tally.figures() for tally in tallies[order]])
        counts = (
            given[order][verdict] / len(SEEDS) / len(set(folds)) / len(everything.labels)
            for verdict in Verdict
        )
        cells = (
            f"{new.mean():.3f} ({gain.min():+.3f} to {gain.max():+.3f})"
            for new, gain in zip(after.T, (after - before).T, strict=True)
        )
        print(
            f"| {order} | {', '.join(f'{count:.1f}' for count in counts)} |",
            " | ".join(cells),
            "|",
            flush=True,
        )


def plant_wrong_labels(project: ProjectFolder, everything: Dataset) -> None:
    """Flip some labels each way, and see how many of them the queue of doubtful labels holds."""
    random, truth, flipped = np.random.default_rng(0), everything.truth(), {}
    for was, made in ((PRESENT, ABSENT), (ABSENT, PRESENT)):
        for row, column in random.permutation(np.argwhere(truth == was))[:FLIPPED].tolist():
            recording, label = everything.recordings[row].id, everything.labels[column]
            set_state(project, [recording], label, made)
            flipped[recording, label] = made
    analysis = learn(project, choose_method(training="plain"), Quiet())
    queue = doubtful_labels(
        analysis.dataset, held_out_scores(project, analysis.model, analysis.dataset, Quiet()).held_out
    )
    found = Counter(flipped.get((item.recording, item.label)) for item in queue)
    print(
        f"\nThe queue of doubtful labels has {len(queue)} of the {truth.size:,} recording-label pairs. "
        f"Of {FLIPPED} labels that were taken off it holds {found[ABSENT]}, "
        f"and of {FLIPPED} that were put on, {found[PRESENT]}."
    )


if __name__ == "__main__":
    print(__doc__.splitlines()[0], end="\n\n")
    for _, file, event in read_events(NIPS4B / "events.csv"):
        EVENTS[file].append(event)
    with TemporaryDirectory() as folder:
        whole = create_project(Path(folder, "all"), NIPS4B / "audio", NIPS4B / "labels.csv", Quiet())
        dataset = load_dataset(whole, choose_method(training="plain"), Quiet())
        simulate(Path(folder), dataset)
        plant_wrong_labels(whole, dataset)
