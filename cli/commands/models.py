"""``earmark models``"""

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
            mark = "*" if record == current else " "
            click.echo(f"{mark} {record.id}  {utc_minute(record.created)}  {record.author}  {record.summary}")
        return
    earlier = saved_model(opened, model_record(opened, other))
    with TerminalProgress() as progress:
        now = analyse_current(opened, progress)
        changes = compare_models(analyse(opened, earlier, progress, now).findings, now.findings, now.dataset)
    for change in changes:
        click.echo(
            f"{change.label}: {len(change.gained)} gained, {len(change.lost)} lost; {change.figures()}"
        )
        for sign, side, rest in (("-", change.before, change.after), ("+", change.after, change.before)):
            for rule in (rule for rule in side.rules if rule not in rest.rules):
                click.echo(f"  {sign} {rule}")
    click.echo(f"{counted(len(changes), 'label')} changed. The figures are not held out.")
