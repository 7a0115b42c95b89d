"""``earmark models``: list the models that a project has had, compare two, or restore one."""

from pathlib import Path

import click

from ...engine.runtime.phrases import counted, utc_minute
from ..options import project_argument
from ..terminal import TerminalProgress


@click.command("models")
@project_argument
@click.option("--compare", "other", type=int, metavar="N", help="Say what has changed since this model.")
@click.option("--restore", type=int, metavar="N", help="Make this model the current one again.")
def command(project: Path, other: int | None, restore: int | None) -> None:
    """List a project's models, compare them or restore one."""
    if other is not None and restore is not None:
        raise click.UsageError("--compare and --restore cannot be used together")
    from ...engine.project.models import model_record, restore_model, saved_model
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.evaluating import compare_models
    from ...engine.workflows.learning import analyse, analyse_current

    opened = ProjectFolder.open(project)
    if other is None:
        if restore is not None:
            restore_model(opened, restore)
        current = opened.current_model()
        for record in opened.models():
            star = "*" if record == current else " "
            click.echo(f"{star} {record.id}  {utc_minute(record.created)}  {record.author}  {record.summary}")
        return
    earlier = saved_model(opened, model_record(opened, other))
    with TerminalProgress() as progress:
        analysis = analyse_current(opened, progress)
        earlier_findings = analyse(opened, earlier, progress, analysis).findings
        changes = compare_models(earlier_findings, analysis.findings, analysis.dataset)
    for change in changes:
        click.echo(
            f"{change.label}: {len(change.gained)} gained, {len(change.lost)} lost; {change.figures()}"
        )
        for sign, side, other_side in (
            ("-", change.before, change.after),
            ("+", change.after, change.before),
        ):
            for rule in side.rules:
                if rule not in other_side.rules:
                    click.echo(f"  {sign} {rule}")
    click.echo(f"{counted(len(changes), 'label')} changed. The figures are not held out.")
