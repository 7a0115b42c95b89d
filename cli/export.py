"""``earmark export``"""

from pathlib import Path

import click

from ..engine.core.phrases import counted
from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("export")
@project_argument
@click.option("--format", "kind", type=click.Choice(["model", "fragments", "arff"]), required=True)
@click.option(
    "--out", type=PATH, metavar="PATH", required=True, help="A file, or a new folder for fragments."
)
@click.option("--label", help="Fragments: the sounds that this label's rules fired on.")
@click.option("--concept", help="Fragments: all the sounds of this concept.")
def command(project: Path, kind: str, out: Path, label: str | None, concept: str | None) -> None:
    """Write a model file, sounds as WAV files, or the bags as ARFF."""
    if (label is not None) + (concept is not None) != (kind == "fragments"):
        raise click.UsageError("fragments need either --label or --concept; the other formats take neither")
    from ..engine.formats.model_file import pack_model
    from ..engine.project.store import Project
    from ..engine.workflows.analysis import analyse
    from ..engine.workflows.export_fragments import concept_sounds, export_fragments, label_sounds
    from ..engine.workflows.models import current_model, model_if_any
    from ..engine.workflows.next_method import next_method
    from ..engine.workflows.plain_bags import export_arff

    opened = Project.open(project)
    if kind == "arff":
        with TerminalProgress() as progress:
            method = next_method(opened, model_if_any(opened))
            count = len(export_arff(opened, method, out, progress).bags)
        click.echo(f"Wrote {counted(count, 'bag')} to {out}.")
        return
    model = current_model(opened)
    if kind == "model":
        pack_model(model, out)
        click.echo(f"Wrote {out}.")
        return
    with TerminalProgress() as progress:
        analysis = analyse(opened, model, progress)
        sounds = (
            concept_sounds(analysis, concept) if concept is not None else label_sounds(analysis, label or "")
        )
        count = export_fragments(analysis, sounds, out, progress)
    click.echo(f"Wrote {counted(count, 'fragment')} to {out}.")
