"""``earmark new``"""

from pathlib import Path

import click

from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("new")
@project_argument
@click.argument("source", type=PATH)
@click.option("--labels", type=PATH, metavar="FILE", help="A table of the species in each recording.")
def command(project: Path, source: Path, labels: Path | None) -> None:
    """Start a project from a folder of recordings or images, an IDX file, or a file of feature bags.

    Bags may be relational ARFF, CSV, UCI MUSK, .mat, or HJA's features file with its label files beside it.
    With no --labels, a folder that has one subfolder per species is labelled by those names.
    """
    from ..engine.workflows.create import create_project, summarise_recordings

    with TerminalProgress() as progress:
        created = create_project(project, source, labels, progress)
    click.echo(f"Created {project}: {summarise_recordings(created.recordings(), created.medium())}.")
