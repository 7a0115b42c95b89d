"""Scores and the shape of the rules as one setting moves."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from ..catalogue import Method
from ..classifier.fitting import fit_rule_model
from ..concepts.published.instance_selection import usual_sigma
from ..concepts.scaling import fit_scaling, sample_instances
from ..core.dataset import Dataset
from ..core.errors import DataError
from ..evaluation.cross_validation import cross_validate
from ..evaluation.metrics import summarise
from ..evaluation.rule_shape import rule_shape
from ..evaluation.scores import figure_text
from ..reports.plots.kinds import Detail, DetailItem, Lines
from ..runtime.progress import Progress
from .chart import Chart
from .request import MOST_ITEMS, ChartRequest, mistakes

_NAMES = {"k": "k", "sigma": "σ", "penalty": "λ"}
_PLOTS = {
    "Held-out scores": {
        "macro_f1": "Macro F1",
        "macro_auc": "Macro AUC",
        "accuracy": "Accuracy",
        "always_absent_accuracy": "Always absent's accuracy",
    },
    "Rules": {"rules_per_label": "Rules a label", "conditions_per_rule": "Conditions a rule"},
    "Concepts in a label's rules": {"present": "Present", "absent": "Absent"},
    "Concepts": {"concepts": "Found", "concepts_used": "Used in a rule"},
}
_KEYS = [key for series in _PLOTS.values() for key in series]


def sweep(key: str, request: ChartRequest, progress: Progress) -> Chart:
    """Every value is scored on the same folds. Its rules are those learnt from all the recordings."""
    detector, name = "kmeans" if key == "k" else "miles", _NAMES[key]
    base = request.method.changed(concepts=detector)
    base = base.changed(
        {key: base.entry("concepts").default(key)} | ({"neighbours": 0} if key == "sigma" else {})
    )
    asked = [base.changed({key: str(value)}).settings[key] for value in request.values]
    dataset, folds, scheme = request.folded(progress)
    values = sorted({value for value in asked if isinstance(value, int | float)}) or _usual(
        key, base, dataset
    )
    progress.stage(f"Trying values of {name}", len(values))
    examples, _ = dataset.training_set(base.layout).thinned(base.bag_operator(), progress.quiet())
    absent = summarise(dataset.truth(), np.zeros(dataset.truth().shape))[0]["accuracy"]
    figures: list[Mapping[str, float | None]] = []
    details, failures = [], []
    for value in values:
        method, quiet = base.changed({key: value}), progress.quiet()
        try:
            model = fit_rule_model(method.detector(), method.learner(), examples, method.seed, quiet)
            held_out = cross_validate(dataset, method, folds, scheme, quiet)
        except DataError as error:
            failures.append(f"{name} = {value:g}: {error}.")
            figures.append({"always_absent_accuracy": absent})
            details.append(Detail(f"{name} = {value:g}", [DetailItem(str(error))]))
        else:
            scores = summarise(held_out.truth, held_out.scores)[0]
            figures.append({**scores, **rule_shape(model), "always_absent_accuracy": absent})
            rules = [DetailItem(f"{rule.label} if {rule.text}") for rule in model.rules][:MOST_ITEMS]
            items = [*mistakes(dataset, held_out.scores), DetailItem(f"Rules: {len(model.rules):,}"), *rules]
            details.append(
                Detail(f"{name} = {value:g}: macro F1 {figure_text(scores['macro_f1'], 3)}", items, method)
            )
        progress.advance()
    plots = [
        Lines(title, name, values, _series(series, figures), True, details.__getitem__)
        for title, series in _PLOTS.items()
    ]
    return Chart(
        f"The sweep over {name}",
        plots,
        [key, *_KEYS],
        lambda: ([value, *map(its.get, _KEYS)] for value, its in zip(values, figures, strict=True)),
        [
            f"{scheme.capitalize()} of {base.describe()}.",
            "A value that you pick from these scores flatters them.",
            *failures,
        ],
        {f"{name} = {value:g}": partial(details.__getitem__, at) for at, value in enumerate(values)},
    )


def _series(
    names: Mapping[str, str], figures: Sequence[Mapping[str, float | None]]
) -> dict[str, list[float | None]]:
    return {title: [its.get(key) for its in figures] for key, title in names.items()}


def _usual(key: str, method: Method, dataset: Dataset) -> list[float]:
    bags = [its.features for its in dataset.bags]
    if key == "penalty":
        return [0.001, 0.003, 0.01, 0.03, 0.1, 0.3]
    sample = sample_instances(bags, np.random.default_rng(0), 20_000)
    if key == "k":
        most = max(2, min(len(np.unique(sample, axis=0)), len(sample) // 2))
        return [k for k in (2, 3, 5, 10, 20, 50, 100, 200, 500) if k <= most]
    usual = usual_sigma(fit_scaling(bags, str(method.settings["scaling"]), method.layout.comparable)(sample))
    return [float(f"{max(usual * factor, 1e-6):.2g}") for factor in (0.15, 0.25, 0.4, 0.65, 1, 1.6, 2.5)]
