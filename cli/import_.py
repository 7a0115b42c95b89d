"""``earmark import``"""

from pathlib import Path

import click

from ..engine.core.phrases import counted
from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("import")
@project_argument
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
def command(project: Path, files: tuple[Path, ...]) -> None:
    """Add species lists from label tables.

    A recording that a table names gets that list in place of its old one.
    """
    from ..engine.project.store import Project
    from ..engine.workflows.labelling import import_labels

    with TerminalProgress() as progress:
        count = import_labels(Project.open(project), files, progress)
    click.echo(f"Labelled {counted(count, 'recording')}.")
