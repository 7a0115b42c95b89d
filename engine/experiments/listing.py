"""Every experiment by name."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from ..core.errors import SettingError
from ..parameters.arguments import checked, checked_path
from ..runtime.progress import Progress
from . import birds, digits, faria, toy_problems, tuning
from .result import Reproduction
from .trials import ExperimentRunner


@dataclass(frozen=True)
class Experiment:
    """One entry of `EXPERIMENTS`. ``source`` says where in the papers it is described."""

    title: str
    source: str
    run: Callable[[ExperimentRunner], Reproduction]
    needs_data: bool = False


EXPERIMENTS = {
    "trivial": Experiment("The trivial toy", "thesis C.1", toy_problems.trivial),
    "xor": Experiment("The XOR toy", "thesis 4.1", toy_problems.xor),
    "true-xor": Experiment("A four-case XOR", "thesis equation 2.8", toy_problems.true_xor),
    "overlap": Experiment("Concept overlap", "thesis 4.2", toy_problems.overlap),
    "noise": Experiment("Noisy instances", "thesis 4.3", toy_problems.noise),
    "imbalance": Experiment("Concept imbalance", "thesis 4.4", toy_problems.imbalance),
    "digits": Experiment("Ten digits", "thesis 5.1", digits.ten_digits, True),
    "digit-rules": Experiment("0 against 1", "thesis 5.2", digits.zero_and_one, True),
    "birds": Experiment("Bird song", "thesis 6.1", birds.accuracy, True),
    "bird-rules": Experiment("The birds' rules", "thesis 6.2 and figure 6.4", birds.rules, True),
    "bird-k": Experiment("The birds as k grows", "thesis 6.3", birds.influence_of_k, True),
    "lambda": Experiment("MILES's λ", "thesis D.1", tuning.penalty),
    "sigma": Experiment("MILES's σ", "thesis D.2", tuning.sigma),
    "neighbours": Experiment("A σ for each instance", "thesis D.2.1", tuning.neighbours),
    "binary": Experiment("Binary similarity", "thesis D.2.2", tuning.binary),
    "k": Experiment("k on the toys", "thesis D.3", tuning.clusters),
    "faria": Experiment("Six methods on four sets", "Faria table 2", faria.table_2, True),
    "operator": Experiment("The bag operator", "Faria sections 3 and 4", faria.operator, True),
}


def usual_data_folder() -> Path:
    """Return where to look for the public data sets when no folder is given."""
    return Path(os.environ.get("EARMARK_DATA", "../shared/data"))


def run_experiment(name: str, data: Path | None, quick: bool, progress: Progress) -> Reproduction:
    """Run one of `EXPERIMENTS`, and return its result with a title. An unknown name is a `SettingError`."""
    if name not in EXPERIMENTS:
        raise SettingError(f"there is no experiment called {name!r}; choose from: {', '.join(EXPERIMENTS)}")
    experiment = EXPERIMENTS[name]
    result = experiment.run(ExperimentRunner(data or usual_data_folder(), quick, progress))
    return replace(result, title=f"{experiment.title} ({experiment.source})")


def reproduce(name: str, data: str | PathLike[str] | None = None, quick: bool = False) -> Reproduction:
    """Run one of the papers' experiments again, and compare the result with what was published.

    Parameters
    ----------
    name
        Such as ``xor``, ``birds`` or ``faria``. docs/reproduction.md lists them all.
    data
        The folder of the public data sets, which the toy problems do not need. None is ``$EARMARK_DATA``, or
        else ``../shared/data``.
    quick
        Whether to use two seeds, and ten folds in place of most leave-one-out tests.

    Returns
    -------
    Reproduction
        It has ``figures``, ``claims`` and a ``chart`` to save.

    Examples
    --------
    >>> from earmark.engine import reproduce
    >>> print(reproduce("trivial", quick=True).claims[0])
    Holds: one rule of one concept is enough.
    """
    folder = checked_path(data, "data") if data else None
    return run_experiment(checked(name, str, "name", "text"), folder, quick, Progress())
