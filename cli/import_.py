"""``earmark import``"""

from collections.abc import Sequence
from pathlib import Path

import click

from ..engine.core.phrases import counted
from .options import PATH, project_argument
from .terminal import TerminalProgress


@click.command("import")
@project_argument
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option("--reload", is_flag=True, help="First add any new files in the audio folder.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["labels", "species", "model"]),
    help="What the files hold. Without it, each kind is told by its contents.",
)
def command(project: Path, files: Sequence[Path], reload: bool, kind: str | None) -> None:
    """Add label tables, a species list or a model.

    A recording that a label table names gets that list in place of its old one. A model becomes the
    project's current one.
    """
    from ..engine.formats.model_file import is_model_file
    from ..engine.formats.species_table import is_species_table
    from ..engine.project.store import Project
    from ..engine.workflows.create import add_new_recordings
    from ..engine.workflows.import_model import import_model
    from ..engine.workflows.labelling import import_labels
    from ..engine.workflows.species import import_species

    kinds = {
        kind or ("model" if is_model_file(file) else "species" if is_species_table(file) else "labels")
        for file in files
    }
    if kinds != {"labels"} and len(files) > 1:
        raise click.UsageError("a species list or a model must be imported on its own")
    with TerminalProgress() as progress:
        opened = Project.open(project)
        if reload:
            click.echo(f"Found {counted(add_new_recordings(opened, progress), 'new recording')}.")
        if kinds == {"model"}:
            result = f"Imported {import_model(opened, files[0], progress).model.summary()}."
        elif kinds == {"species"}:
            result = f"Imported {counted(import_species(opened, files[0]), 'species', 'species')}."
        else:
            result = f"Labelled {counted(import_labels(opened, files, progress), 'recording')}."
    click.echo(result)
