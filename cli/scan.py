"""``earmark scan``"""

from pathlib import Path

import click

from ..engine.core.phrases import counted
from .options import PATH
from .terminal import TerminalProgress


@click.command("scan")
@click.argument("model", type=PATH)
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where to write the three CSV files.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many cores to use (default all)."
)
def command(model: Path, source: Path, out: Path, jobs: int | None) -> None:
    """Apply rules to a folder of recordings or images, or a file of feature bags.

    MODEL is a project or a model file.
    """
    from ..engine.workflows.models import open_model
    from ..engine.workflows.scan import scan

    with TerminalProgress() as progress:
        summary = scan(open_model(model), source, out, progress, jobs)
    statuses = ", ".join(f"{count:,} {status}" for status, count in summary.files.most_common())
    click.echo(
        f"Scanned {counted(summary.files.total(), 'file')} ({statuses}). "
        f"Wrote {counted(summary.detections, 'detection')} to {out}."
    )
