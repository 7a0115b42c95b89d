"""``earmark chart``: print or save one of the analysis views."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..options import PATH, baseline_option, method_options, project_argument
from ..terminal import TerminalProgress, print_table


@click.command("chart")
@project_argument
@click.argument("view")
@method_options
@click.option("--values", default="", metavar="A,B,...", help="For a sweep: the values to try.")
@baseline_option
@click.option("--folds", type=click.IntRange(2), metavar="N", help="How many folds (default 5).")
@click.option(
    "--out", "paths", type=PATH, metavar="FILE", multiple=True, help="Save as .png, .pdf, .svg or .csv."
)
def command(
    project: Path,
    view: str,
    choices: dict[str, Any],
    values: str,
    baselines: tuple[str, ...],
    folds: int | None,
    paths: tuple[Path, ...],
) -> None:
    """Print or save an analysis view.

    \b
    These cross-validate, with the project's settings unless you give a method:
      k, sigma, lambda   sweep that setting of k-means or MILES
      methods            compare the rules with baselines
    These show the current rules:
      overlap            label co-occurrence beside rule overlap
      matrix             the bag-by-concept matrix
      map                the instances, with the concepts' centres and radii
      removed            what the bag operator took out
    """
    from ...engine.charts.chart import check_chart_path, rounded
    from ...engine.charts.listing import VIEWS, make_view, plain_request
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.learning import method_for

    for path in paths:
        check_chart_path(path)
    if (choices or folds) and view in VIEWS and not VIEWS[view].takes:
        raise click.UsageError(f"{view} shows the current rules, so it takes no method options or folds")
    request = plain_request(ProjectFolder.open(project))
    if set(choices) <= {"seed"}:
        method = replace(request.method, **choices)
    else:
        detector = VIEWS[view].detector if view in VIEWS else None
        method = method_for(request.project, **{"concepts": detector, **choices})
    request = replace(
        request, method=method, values=values.replace(",", " ").split(), baselines=baselines, folds=folds
    )
    with TerminalProgress() as progress:
        chart = make_view(view, request, progress)
    click.echo("\n".join([chart.title, *chart.notes, ""]))
    if VIEWS[view].takes or not paths:
        print_table([chart.header, *([rounded(cell) for cell in row] for row in chart.rows())])
    for path in paths:
        chart.save(path, warn=progress.warn)
        click.echo(f"Wrote {path}.")
