"""``earmark open``: start the app, as ``earmark`` and ``earmark PROJECT`` also do."""

from pathlib import Path

import click

from ..options import PATH


@click.command("open")
@click.argument("project", type=PATH, required=False)
def command(project: Path | None = None) -> None:
    """Open the app."""
    from ...engine.project.project_folder import ProjectFolder
    from ...gui.shell.launch import launch

    raise SystemExit(launch(None if project is None else ProjectFolder.open(project).folder))
