"""The rules beside other methods, on the same folds."""

from functools import partial

import numpy as np

from ..catalogue import BASELINES
from ..evaluation.cross_validation import cross_validate
from ..evaluation.metrics import summarise
from ..evaluation.scores import FIGURES, figure_text
from ..reports.plots.kinds import Bars, Detail, DetailItem
from ..runtime.progress import Progress
from ..workflows.evaluating.baselines import chosen_baselines, score_baselines
from .chart import Chart
from .request import ChartRequest, mistakes

USUAL_BASELINES = ("citation-knn", "miml-knn", "miles")
_KEYS = ("macro_f1", "macro_auc", "cmap", "accuracy")


def compare_methods(request: ChartRequest, progress: Progress) -> Chart:
    method, baselines = request.method, chosen_baselines(request.baselines or USUAL_BASELINES)
    dataset, folds, scheme = request.folded(progress)
    rules = cross_validate(dataset, method, folds, scheme, progress).scores
    scores: dict[str, np.ndarray | None] = {"Rules": rules}
    for name, its in score_baselines(dataset, method, baselines, folds, None, progress).items():
        scores[BASELINES[name].title if name in BASELINES else name] = its
    scores["Always absent"] = np.zeros_like(rules)
    names = list(scores)
    figures = [{} if its is None else summarise(dataset.truth(), its)[0] for its in scores.values()]

    def detail(at: int) -> Detail:
        if (its := scores[names[at]]) is None:
            return Detail(names[at], [DetailItem("It could not be learnt; see the warnings.")])
        title = f"{names[at]}: macro F1 {figure_text(figures[at]['macro_f1'], 3)}"
        return Detail(title, mistakes(dataset, its))

    return Chart(
        "Methods on the same folds",
        [Bars(FIGURES[key], names, {key: [its.get(key) for its in figures]}, detail) for key in _KEYS],
        ["method", *_KEYS],
        lambda: ([name, *map(its.get, _KEYS)] for name, its in zip(names, figures, strict=True)),
        [
            f"{scheme.capitalize()}. The rules are those of {method.describe()}.",
            "No baseline is tuned to the project.",
        ],
        {name: partial(detail, at) for at, name in enumerate(names)},
    )
