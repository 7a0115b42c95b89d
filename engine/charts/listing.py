"""The analysis views by name, and the public function that makes one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

from ..core.errors import SettingError
from ..parameters.arguments import checked, checked_list, checked_path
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
from .sweep import SWEPT_SETTINGS, sweep


@dataclass(frozen=True)
class AnalysisView:
    """One kind of chart that can be asked for, with the function that makes it."""

    title: str
    make: Callable[[ChartRequest, Progress], Chart]
    takes: str = ""
    """The option that it takes, ``values`` or ``baselines``. With neither, it shows the current model."""
    detector: str | None = None
    """For a sweep, the detector that has the swept setting."""
    research: bool = True
    """Whether it is about the method rather than about the birds."""


def _sweep_view(key: str) -> AnalysisView:
    setting = SWEPT_SETTINGS[key]
    return AnalysisView(
        f"Sweep over {setting.symbol}", partial(sweep, key), takes="values", detector=setting.detector
    )


VIEWS = {
    "k": _sweep_view("k"),
    "sigma": _sweep_view("sigma"),
    "lambda": _sweep_view("penalty"),
    "methods": AnalysisView("Compare methods", compare_methods, takes="baselines"),
    "overlap": AnalysisView("Co-occurrence and overlap", label_overlap, research=False),
    "matrix": AnalysisView("Bag-by-concept matrix", concept_matrix),
    "map": AnalysisView("Instance map", instance_map),
    "removed": AnalysisView("Removed by the operator", removed_by_operator),
}


def make_view(name: str, request: ChartRequest, progress: Progress) -> Chart:
    """Make the chart of a named view.

    Raises `SettingError` if there is no such view, or it does not take one of the request's options.
    """
    if name not in VIEWS:
        raise SettingError(f"there is no view called {name!r}; choose from: {', '.join(VIEWS)}")
    for option in ("values", "baselines"):
        if len(getattr(request, option)) and VIEWS[name].takes != option:
            raise SettingError(f"the {name} view takes no {option}")
    return VIEWS[name].make(request, progress)


def plain_request(project: ProjectFolder) -> ChartRequest:
    """Return a request with no options, and the method that the project would be learnt with next."""
    return ChartRequest(project, next_method(project, model_if_any(project)))


def chart_project(
    project: str | PathLike[str], view: str, values: Sequence[float] = (), baselines: Sequence[str] = ()
) -> Chart:
    """Make one of a project's analysis views, as ``earmark chart`` does.

    Parameters
    ----------
    project : path
        The project's folder.
    view : {"k", "sigma", "lambda", "methods", "overlap", "matrix", "map", "removed"}
        The first three sweep a setting of k-means or MILES, and ``methods`` compares the rules with
        baselines. Those four cross-validate. The others show the project's current rules, which must exist.
    values : sequence of float, optional
        For a sweep, the values to try. By default they are chosen to suit the data.
    baselines : sequence of str, optional
        For ``methods``, the baselines to score. ``earmark methods`` lists the names.

    Returns
    -------
    Chart
        ``header`` and ``rows()`` give the numbers, and ``notes`` says how to read them. ``save(path)`` writes
        the plots as .png, .pdf or .svg, or the numbers as .csv.

    Examples
    --------
    >>> import subprocess, sys
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from earmark.engine import chart_project
    >>> earmark = [sys.executable, "-c", "from earmark.cli.main import main; main()"]
    >>> with TemporaryDirectory() as folder:
    ...     project = Path(folder, "xor.earmark")
    ...     demo = ["demo", "--toy", "xor", "--no-window", "--out", project]
    ...     _ = subprocess.run([*earmark, *demo], check=True, capture_output=True)
    ...     chart = chart_project(project, "k", values=[2, 3])
    >>> chart.header[:2]
    ['k', 'macro_f1']
    >>> [row[0] for row in chart.rows()]
    [2, 3]
    """
    request = replace(
        plain_request(ProjectFolder.open(checked_path(project, "project"))),
        values=checked_list(values, "values", "numbers"),
        baselines=[
            checked(name, str, "a baseline", "a name")
            for name in checked_list(baselines, "baselines", "names")
        ],
    )
    return make_view(checked(view, str, "view", "a name"), request, Progress())
