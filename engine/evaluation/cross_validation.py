"""Cross-validation by recording. Scaling, concepts and rules are all fitted inside each fold."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..catalogue import Method
from ..classifier.rule_model import fit_rule_model
from ..core.annotation import Annotation
from ..core.dataset import Dataset
from ..core.errors import DataError
from ..core.progress import Progress
from ..core.scores import ALWAYS_ABSENT, RULES, Evaluation
from .evidence_hits import evidence_hits
from .metrics import mean, summarise


def cross_validate(
    dataset: Dataset,
    method: Method,
    folds: np.ndarray,
    scheme: str,
    progress: Progress,
    test_fold: int | None = None,
    events: Mapping[str, Sequence[Annotation]] | None = None,
) -> Evaluation:
    """``folds`` has a number for each recording, and ``events`` is keyed by recording path."""
    labels, truth = dataset.labels, dataset.truth()
    numbers = np.unique(folds).tolist()
    if len(numbers) < 2:
        raise DataError("all the labelled recordings are in one fold, which leaves none to learn from")
    tested = numbers if test_fold is None else [test_fold]
    scores = np.zeros(truth.shape, np.float32)
    rules_per_label, lengths, hits = [], [], []
    progress.stage("Cross-validating", len(tested))
    for fold in tested:
        held_out = folds == fold
        train, test = dataset.select(~held_out), dataset.select(held_out)
        model = fit_rule_model(
            method.detector(),
            method.learner(),
            *train.clips(),
            truth[~held_out],
            labels,
            method.seed,
            progress.quiet(),
        )
        bags, owners = test.clips()
        # A recording is one item: present when any of its clips is.
        np.maximum.at(scores, np.flatnonzero(held_out)[owners], model.scores(bags, progress))
        rules_per_label.append(len(model.rules) / len(labels))
        lengths += [len(rule.conditions) for rule in model.rules]
        for recording, its_bags in zip(test.recordings, test.bags, strict=True):
            hits += evidence_hits(
                model, its_bags, recording.labels or (), (events or {}).get(recording.path, ())
            )
        progress.advance()
    scored = np.isin(folds, tested)
    figures, by_label = summarise(truth[scored], scores[scored])
    figures.update(
        rules_per_label=mean(rules_per_label), conditions_per_rule=mean(lengths), evidence_hit_rate=mean(hits)
    )
    baseline, _ = summarise(truth[scored], np.zeros_like(scores[scored]))
    baseline.update(rules_per_label=0.0, conditions_per_rule=0.0)
    methods = {RULES: figures, ALWAYS_ABSENT: baseline}
    return Evaluation(scheme, int(scored.sum()), methods, dict(zip(labels, by_label, strict=True)))
