"""``earmark learn``"""

from pathlib import Path
from typing import Any

import click

from .options import method_options, project_argument
from .rules import print_label
from .terminal import TerminalProgress


@click.command("learn")
@project_argument
@method_options
@click.option("--label", help="Learn this label again, and leave the other labels' rules as they are.")
def command(project: Path, choices: dict[str, Any], label: str | None) -> None:
    """Learn rules from a project's labelled recordings."""
    from ..engine.catalogue import choose_method
    from ..engine.project.store import Project
    from ..engine.workflows.analysis import analyse
    from ..engine.workflows.learn import learn, relearn_label
    from ..engine.workflows.models import current_model

    if label is not None and choices:
        raise click.UsageError("--label keeps the method of the current rules, so it takes no method options")
    method, opened = choose_method(**choices), Project.open(project)
    with TerminalProgress() as progress:
        if label is None:
            model = learn(opened, method, progress).model
        else:
            model = relearn_label(
                opened, analyse(opened, current_model(opened), progress), label, progress
            ).model
    if label is None:
        click.echo(f"Learnt {model.summary()}.")
    else:
        print_label(model, label)
