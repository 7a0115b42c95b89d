"""``earmark new``: start a project from recordings, images or feature bags."""

from pathlib import Path

import click
from click.core import ParameterSource

from ..imports import ImportProgress
from ..options import (
    PATH,
    channel_option,
    column_option,
    encoding_option,
    forget_columns_option,
    json_option,
    project_argument,
    time_zone_option,
    unlisted_option,
)


@click.command("new")
@project_argument
@click.argument("source", type=PATH)
@click.option(
    "--labels",
    type=PATH,
    metavar="FILE",
    help="A table of the species or the marks in each recording, or a folder of such tables.",
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["labels", "annotations", "detections"]),
    help="What --labels holds; annotations are a person's marks, and detections a machine's.",
)
@column_option
@forget_columns_option
@encoding_option
@unlisted_option
@click.option(
    "--folders",
    type=click.Choice(["labels", "sites"]),
    default="labels",
    help="With no --labels, what the subfolders are named after. A lone one is a label only if you say so.",
)
@channel_option
@time_zone_option
@json_option
def command(
    project: Path,
    source: Path,
    labels: Path | None,
    kind: str | None,
    picks: dict[str, str],
    forget_columns: bool,
    encoding: str | None,
    unlisted: str,
    folders: str,
    channel: int | None,
    time_zone: str | None,
    as_json: bool,
) -> None:
    """Start a project from a folder of recordings or images, an IDX file, or a file of feature bags.

    Bags may be relational ARFF, CSV, UCI MUSK, .mat, or HJA's features file with its label files beside it.
    With no --labels, a folder that has one subfolder per species is labelled by those names.
    """
    from ...engine.workflows.importing import ImportOptions, describe_accounts
    from ...engine.workflows.setup import (
        ProjectSetup,
        start_project,
        summarise_project,
        summarise_recordings,
    )

    stated = click.get_current_context().get_parameter_source("folders") is not ParameterSource.DEFAULT
    setup = ProjectSetup(
        table=ImportOptions(kind=kind, picks=picks, unlisted_absent=unlisted == "absent", encoding=encoding),
        folder_labels=folders == "labels" if stated else None,
        channel=channel,
        time_zone=time_zone,
    )
    with ImportProgress() as progress:
        if forget_columns and labels:
            progress.forget_columns([labels], encoding)
        created, plan = start_project(project, source, labels=labels, progress=progress, setup=setup)
        summary = summarise_project(created, progress, recheck=False)
    headline = f"Created {project}: {summarise_recordings(created.recordings(), created.source())}."
    lines = [headline, *(f"  {line}" for line in summary.lines(3))]
    facts = {"summary": headline}
    if plan:
        lines += [plan.summary(), *describe_accounts(plan.accounts)]
        facts = plan.facts() | {"summary": f"{headline} {plan.summary()}"}
    progress.print_result(lines, facts, as_json=as_json)
