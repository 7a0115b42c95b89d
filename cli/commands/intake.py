"""``earmark intake``: sum up a project's recordings, and list the files that need a look."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from ..options import json_option, project_argument
from ..terminal import TerminalProgress


@click.command("intake")
@project_argument
@json_option
def command(project: Path, as_json: bool) -> None:
    """Sum up the recordings: hours by site, sample rates, and the files that need a look."""
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.setup import summarise_project

    with TerminalProgress() as progress:
        summary = summarise_project(ProjectFolder.open(project), progress)
    click.echo(
        json.dumps(asdict(summary), indent=2, default=str) if as_json else "\n".join(summary.lines(20))
    )
