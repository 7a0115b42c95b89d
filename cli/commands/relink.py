"""``earmark relink``: tell a project where its recordings have moved to."""

from pathlib import Path

import click

from ..options import PATH, project_argument
from ..terminal import TerminalProgress


@click.command("relink")
@project_argument
@click.argument("folder", type=PATH)
def command(project: Path, folder: Path) -> None:
    """Tell a project where its recordings are now. They are known by fingerprint, whatever their names."""
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.setup import relink

    with TerminalProgress() as progress:
        result = relink(ProjectFolder.open(project), folder, progress)
    click.echo(result)
