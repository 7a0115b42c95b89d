"""The `mil` package's MILES on given folds. It needs an old NumPy, and so an environment of its own."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from mil.bag_representation import MILESMapping
from mil.models import MILES, SVC
from mil.preprocessing import StandarizerBagsList

problem = json.loads(Path(sys.argv[1]).read_text())
bags, y = problem["bags"], np.array(problem["y"])


def as_its_classifier(train: list, classes: np.ndarray, test: list, **width: float) -> np.ndarray:
    return MILES(**width).fit(train, classes).predict(test)


def as_its_readme(train: list, classes: np.ndarray, test: list) -> np.ndarray:
    mapping = MILESMapping()
    svm = SVC(kernel="linear", C=1, class_weight="balanced").fit(mapping.fit_transform(train), classes)
    return svm.predict(mapping.transform(test))


def cross_validate(method: Callable, folds: np.ndarray) -> tuple[float, float]:
    started, predicted = time.perf_counter(), np.zeros(len(y))
    for fold in np.unique(folds):
        train, test = ([bags[at] for at in np.flatnonzero(side)] for side in (folds != fold, folds == fold))
        scaler = StandarizerBagsList()
        scaler.fit(train)
        predicted[folds == fold] = method(scaler.transform(train), y[folds != fold], scaler.transform(test))
    return float((predicted == y).mean()), time.perf_counter() - started


methods = {
    "`mil`, the pipeline in its README": as_its_readme,
    "`mil`'s MILES class, as shipped": as_its_classifier,
    # On standardised features, Earmark's automatic σ² is half their number.
    "… with Earmark's σ": partial(as_its_classifier, sigma2=len(bags[0][0]) / 2),
}
print(
    json.dumps(
        {name: [cross_validate(its, np.array(f)) for f in problem["folds"]] for name, its in methods.items()}
    )
)
