"""``earmark report``"""

from pathlib import Path

import click

from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("report")
@project_argument
@click.option("--out", type=PATH, metavar="FILE", required=True, help="A .html report, or the rules as .csv.")
def command(project: Path, out: Path) -> None:
    """Write a report with rules, scores, pictures and sounds."""
    suffix = out.suffix.lower()
    if suffix not in (".html", ".htm", ".csv"):
        raise click.BadParameter(f"{out} must end in .html or .csv", param_hint="--out")
    from ..engine.formats.rule_listing import write_rules_csv
    from ..engine.project.store import Project
    from ..engine.workflows.analysis import analyse
    from ..engine.workflows.learn import current_model
    from ..engine.workflows.report import export_report

    opened = Project.open(project)
    model = current_model(opened)
    if suffix == ".csv":
        write_rules_csv(model, out)
    else:
        with TerminalProgress() as progress:
            export_report(opened, analyse(opened, model, progress), out, progress)
    click.echo(f"Wrote {out}.")
