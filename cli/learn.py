"""``earmark learn``"""

from pathlib import Path
from typing import Any

import click

from .options import method_options, project_argument
from .terminal import TerminalProgress


@click.command("learn")
@project_argument
@method_options
def command(project: Path, choices: dict[str, Any]) -> None:
    """Learn rules from a project's labelled recordings."""
    from ..engine.catalogue import choose_method
    from ..engine.project.store import Project
    from ..engine.workflows.learn import learn

    method = choose_method(**choices)
    with TerminalProgress() as progress:
        model = learn(Project.open(project), method, progress).model
    click.echo(f"Learnt {model.summary()}.")
