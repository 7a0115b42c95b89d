"""Every view by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from ..core.errors import SettingError
from ..core.progress import Progress
from ..project.store import Project
from ..workflows.models import model_if_any
from ..workflows.next_method import next_method
from .chart import Chart
from .instance_map import instance_map
from .matrix import concept_matrix
from .methods import compare_methods
from .overlap import label_overlap
from .removed import removed_by_operator
from .request import Request
from .sweep import sweep


@dataclass(frozen=True)
class View:
    title: str
    make: Callable[[Request, Progress], Chart]
    takes: str = ""
    """``values`` or ``baselines``, if it cross-validates. Otherwise it shows the current model."""


VIEWS = {
    "k": View("Sweep over k", partial(sweep, "k"), "values"),
    "sigma": View("Sweep over σ", partial(sweep, "sigma"), "values"),
    "lambda": View("Sweep over λ", partial(sweep, "penalty"), "values"),
    "methods": View("Compare methods", compare_methods, "baselines"),
    "overlap": View("Co-occurrence and overlap", label_overlap),
    "matrix": View("Bag-by-concept matrix", concept_matrix),
    "map": View("Instance map", instance_map),
    "removed": View("Removed by the operator", removed_by_operator),
}


def make_view(name: str, request: Request, progress: Progress) -> Chart:
    if name not in VIEWS:
        raise SettingError(f"there is no view called {name!r}; choose from: {', '.join(VIEWS)}")
    for option in ("values", "baselines"):
        if len(getattr(request, option)) and VIEWS[name].takes != option:
            raise SettingError(f"the {name} view takes no {option}")
    return VIEWS[name].make(request, progress)


def plain_request(project: Project) -> Request:
    """With the settings that the project would be learnt with next."""
    return Request(project, next_method(project, model_if_any(project)))


def chart_project(
    project: str | PathLike[str], view: str, values: Sequence[float] = (), baselines: Sequence[str] = ()
) -> Chart:
    """One of the analysis views. The result has ``header``, ``rows()``, ``notes`` and ``save(path)``."""
    plain = plain_request(Project.open(Path(project)))
    return make_view(view, Request(plain.project, plain.method, None, values, baselines), Progress())
