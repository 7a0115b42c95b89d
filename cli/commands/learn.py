"""``earmark learn``: learn rules from a project's labelled recordings, for all labels or for one."""

from pathlib import Path
from typing import Any

import click

from ..options import method_options, project_argument
from ..terminal import TerminalProgress
from .rules import print_label


@click.command("learn")
@project_argument
@method_options
@click.option("--label", help="Learn this label again, and leave the other labels' rules as they are.")
def command(project: Path, choices: dict[str, Any], label: str | None) -> None:
    """Learn rules from a project's labelled recordings."""
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.learning import (
        analyse_current,
        describe_background,
        learn,
        method_for,
        relearn_label,
        removed_instances,
    )

    if label is not None and choices:
        raise click.UsageError("--label keeps the method of the current rules, so it takes no method options")
    opened = ProjectFolder.open(project)
    method = method_for(opened, **choices)
    with TerminalProgress() as progress:
        if label is None:
            analysis = learn(opened, method, progress)
        else:
            analysis = relearn_label(opened, analyse_current(opened, progress), label, progress)
    if label is None:
        click.echo(f"Learnt {analysis.model.summary()}.")
    else:
        print_label(analysis.model, label)
    if background := describe_background(opened, analysis.model.method):
        click.echo(f"Background audio in {background}.")
    removed = removed_instances(opened, analysis.model.method, analysis.dataset)
    if removed is not None:
        count = analysis.model.method.medium.count_parts(int(removed.sum()))
        click.echo(f"The operator removed {count} from training.")
