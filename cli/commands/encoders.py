"""``earmark encoders``: list the pretrained encoders, download one, or add one from a file."""

from pathlib import Path

import click

from ...engine.runtime.atomic_files import printable
from ..options import PATH
from ..terminal import TerminalProgress


@click.command("encoders")
@click.option(
    "--download", "name", metavar="NAME", help="Download birdnet-2.4 or perch-2, under its licence."
)
@click.option("--add", "file", type=PATH, metavar="FILE", help="Keep a copy of a model that you have.")
def command(name: str | None, file: Path | None) -> None:
    """List the pretrained encoders, or get one.

    Nothing is ever downloaded without --download.
    """
    from ...engine.instances.encoders.adding import add_encoder
    from ...engine.instances.encoders.download import download_encoder
    from ...engine.instances.encoders.published import PUBLISHED

    if name is not None and file is not None:
        raise click.UsageError("--download and --add cannot be used together")
    if name is not None:
        if (encoder := PUBLISHED.get(name.casefold())) is None:
            raise click.UsageError(
                f"there is no encoder called {name!r}; choose from: {', '.join(PUBLISHED)}"
            )
        click.echo(f"{encoder.title}: {encoder.download_size}. Licence: {encoder.terms}.", err=True)
        with TerminalProgress() as progress:
            path = download_encoder(encoder, progress)
        click.echo(printable(f"{encoder.title} is at {path}"))
    elif file is not None:
        with TerminalProgress() as progress:
            path = add_encoder(file, progress)
        click.echo(printable(f"Kept a copy at {path}"))
    else:
        _print_encoders()


def _print_encoders() -> None:
    """Print each published encoder with where it is, and then the other files in the encoder folder."""
    from ...engine.instances.encoders.folder import encoder_folder, file_for, models_in
    from ...engine.instances.encoders.published import PUBLISHED

    files = {name: file_for(encoder) for name, encoder in PUBLISHED.items()}
    for name, encoder in PUBLISHED.items():
        click.echo(f"{name}: {encoder.title}, by {encoder.makers}")
        click.echo(f"    Licence: {encoder.terms}")
        if (path := files[name]) and path.is_file():
            click.echo(printable(f"    At {path}"))
        else:
            click.echo(f"    Not here: earmark encoders --download {name} ({encoder.download_size})")
    click.echo(printable(f"Encoders are kept in {encoder_folder()}"))
    for path in models_in(encoder_folder()):
        if path not in files.values():
            click.echo(printable(f"    {path.name}"))
