"""``earmark activity``: count detections by site, date and species, as a table or as plots."""

from pathlib import Path
from typing import Literal

import click

from ..options import PATH, project_argument
from ..terminal import TerminalProgress, print_table


@click.command("activity")
@project_argument
@click.option(
    "--by", type=click.Choice(["day", "hour"]), default="day", help="The table's rows (default day)."
)
@click.option("--site", metavar="NAME", help="Only this site.")
@click.option("--label", metavar="NAME", help="Only this species.")
@click.option("--run", type=click.IntRange(1), metavar="N", help="Only the scan or import with this number.")
@click.option(
    "--least-score", type=click.FloatRange(0, 1), default=0, metavar="SCORE", help="Leave out weaker hits."
)
@click.option(
    "--bouts",
    type=click.FloatRange(0, 3600),
    default=0,
    metavar="SECONDS",
    help="Count hits that are at most this far apart as one.",
)
@click.option(
    "--out",
    "paths",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="Save the table as .csv, or the plots as .png, .pdf or .svg.",
)
def command(
    project: Path,
    by: Literal["day", "hour"],
    site: str | None,
    label: str | None,
    run: int | None,
    least_score: float,
    bouts: float,
    paths: tuple[Path, ...],
) -> None:
    """Count detections by site, date and species, beside the recording effort."""
    from ...engine.charts.activity import activity_chart
    from ...engine.charts.chart import check_chart_path
    from ...engine.core.errors import DataError
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.season import DetectionFilter, activity_table, project_survey

    suffixes = set(map(check_chart_path, paths))
    opened = ProjectFolder.open(project)
    runs = {each.id: f"{each.id} ({each.name})" for each in opened.runs()}
    if run and run not in runs:
        raise click.UsageError(
            f"there is no run {run}; the project has: {', '.join(runs.values()) or 'none'}"
        )
    survey = project_survey(opened, DetectionFilter(run, least_score=least_score, gap_s=bouts))
    chart = activity_chart(activity_table(survey, by, site=site, label=label))
    if suffixes - {".csv"} and not chart.plots:
        raise DataError("there is nothing to plot, since none of these recordings has a start time")
    for note in chart.notes:
        click.echo(note, err=True)
    if not paths:
        print_table([chart.header, *chart.rows()])
    for path in paths:
        chart.save(path, warn=TerminalProgress().warn)
        click.echo(f"Wrote {path}.")
