"""``earmark report``: write a project's rules and scores as a document to share."""

from pathlib import Path

import click

from ..options import PATH, project_argument
from ..terminal import TerminalProgress


@click.command("report")
@project_argument
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    required=True,
    help="A .html, .pdf or .xlsx report, or the rules as .csv.",
)
@click.option("--label", "labels", multiple=True, help="Report on this label alone; repeat it for several.")
def command(project: Path, out: Path, labels: tuple[str, ...]) -> None:
    """Write a report with rules, scores, pictures and sounds."""
    suffix = out.suffix.lower()
    if suffix not in (".html", ".htm", ".pdf", ".xlsx", ".csv"):
        raise click.BadParameter(f"{out} must end in .html, .pdf, .xlsx or .csv", param_hint="--out")
    from ...engine.formats.models.rule_listing import write_rules_csv
    from ...engine.project.models import current_model
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.exporting import export_report
    from ...engine.workflows.learning import analyse

    opened = ProjectFolder.open(project)
    model = current_model(opened)
    if suffix == ".csv":
        write_rules_csv(model, out, labels or None)
    else:
        with TerminalProgress() as progress:
            export_report(opened, analyse(opened, model, progress), out, progress, labels=labels or None)
    click.echo(f"Wrote {out}.")
