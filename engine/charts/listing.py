"""Every view by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from ..core.errors import SettingError
from ..project.models import model_if_any
from ..project.project_folder import ProjectFolder
from ..runtime.progress import Progress
from ..workflows.learning.method_choice import next_method
from .chart import Chart
from .concept_matrix import concept_matrix
from .instance_map import instance_map
from .label_overlap import label_overlap
from .method_comparison import compare_methods
from .removed_instances import removed_by_operator
from .request import ChartRequest
from .sweep import sweep


@dataclass(frozen=True)
class AnalysisView:
    title: str
    make: Callable[[ChartRequest, Progress], Chart]
    takes: str = ""
    """``values`` or ``baselines``, if it cross-validates. Otherwise it shows the current model."""


VIEWS = {
    "k": AnalysisView("Sweep over k", partial(sweep, "k"), "values"),
    "sigma": AnalysisView("Sweep over σ", partial(sweep, "sigma"), "values"),
    "lambda": AnalysisView("Sweep over λ", partial(sweep, "penalty"), "values"),
    "methods": AnalysisView("Compare methods", compare_methods, "baselines"),
    "overlap": AnalysisView("Co-occurrence and overlap", label_overlap),
    "matrix": AnalysisView("Bag-by-concept matrix", concept_matrix),
    "map": AnalysisView("Instance map", instance_map),
    "removed": AnalysisView("Removed by the operator", removed_by_operator),
}


def make_view(name: str, request: ChartRequest, progress: Progress) -> Chart:
    if name not in VIEWS:
        raise SettingError(f"there is no view called {name!r}; choose from: {', '.join(VIEWS)}")
    for option in ("values", "baselines"):
        if len(getattr(request, option)) and VIEWS[name].takes != option:
            raise SettingError(f"the {name} view takes no {option}")
    return VIEWS[name].make(request, progress)


def plain_request(project: ProjectFolder) -> ChartRequest:
    """With the settings that the project would be learnt with next."""
    return ChartRequest(project, next_method(project, model_if_any(project)))


def chart_project(
    project: str | PathLike[str], view: str, values: Sequence[float] = (), baselines: Sequence[str] = ()
) -> Chart:
    """One of the analysis views. The result has ``header``, ``rows()``, ``notes`` and ``save(path)``."""
    plain = plain_request(ProjectFolder.open(Path(project)))
    return make_view(view, ChartRequest(plain.project, plain.method, None, values, baselines), Progress())
