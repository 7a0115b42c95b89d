"""``earmark cluster``: group the sounds that belong to no concept, without labels."""

from pathlib import Path
from typing import Any

import click

from ..options import method_options, project_argument
from ..terminal import TerminalProgress


@click.command("cluster")
@project_argument
@method_options
def command(project: Path, choices: dict[str, Any]) -> None:
    """Group the sounds that belong to no concept. It needs no labels."""
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.learning import cluster, method_for

    opened = ProjectFolder.open(project)
    method = method_for(opened, **choices)
    if choices and opened.current_model():
        raise click.UsageError(
            "the clusters join the project's current model, so they take no method options"
        )
    with TerminalProgress() as progress:
        model = cluster(opened, method, progress).model
    for concept in model.concepts.values():
        if concept.label is None:
            click.echo(concept.title)
