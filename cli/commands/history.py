"""``earmark history``, ``undo`` and ``redo``: list a project's edits, and step through them."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from ...engine.runtime.phrases import utc_minute
from ..options import json_option, project_argument


@click.command("history")
@project_argument
@json_option
def command(project: Path, as_json: bool) -> None:
    """List every edit, with who made it and when."""
    from ...engine.project.project_folder import ProjectFolder

    entries = ProjectFolder.open(project).history()
    if as_json:
        click.echo(json.dumps({"edits": [asdict(entry) for entry in entries]}, indent=2))
        return
    for entry in entries:
        undone = f"  [undone {utc_minute(entry.undone)} by {entry.undone_by}]" if entry.undone else ""
        click.echo(f"{utc_minute(entry.made)}  {entry.author}  {entry.summary}{undone}")


@click.command("undo")
@project_argument
def undo(project: Path) -> None:
    """Reverse the latest edit."""
    from ...engine.project.project_folder import ProjectFolder

    click.echo(f"Undone: {ProjectFolder.open(project).undo()}")


@click.command("redo")
@project_argument
def redo(project: Path) -> None:
    """Make again the edit that was undone last."""
    from ...engine.project.project_folder import ProjectFolder

    click.echo(f"Redone: {ProjectFolder.open(project).redo()}")
