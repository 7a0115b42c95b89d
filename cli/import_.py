"""``earmark import``"""

from pathlib import Path

import click

from ..engine.core.phrases import counted
from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("import")
@project_argument
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option("--reload", is_flag=True, help="First add any new files in the audio folder.")
def command(project: Path, files: tuple[Path, ...], reload: bool) -> None:
    """Add species lists from label tables.

    A recording that a table names gets that list in place of its old one.
    """
    from ..engine.project.store import Project
    from ..engine.workflows.create import add_new_recordings
    from ..engine.workflows.labelling import import_labels

    with TerminalProgress() as progress:
        opened = Project.open(project)
        if reload:
            click.echo(f"Found {counted(add_new_recordings(opened, progress), 'new recording')}.")
        count = import_labels(opened, files, progress)
    click.echo(f"Labelled {counted(count, 'recording')}.")
