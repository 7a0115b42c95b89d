"""``earmark threshold``: make one label's rules stricter or looser."""

from pathlib import Path

import click

from ..options import project_argument
from ..terminal import TerminalProgress
from .rules import print_label


@click.command("threshold")
@project_argument
@click.argument("label")
@click.argument("value", type=float)
def command(project: Path, label: str, value: float) -> None:
    """Trade a label's precision against its recall.

    VALUE is the match that its rules demand, from 0.05 to 0.95. They are learnt at 0.5. Lower finds more;
    higher gives fewer false alarms.
    """
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.editing import set_threshold
    from ...engine.workflows.learning import analyse_current

    opened = ProjectFolder.open(project)
    with TerminalProgress() as progress:
        analysis = analyse_current(opened, progress)
        model = set_threshold(opened, analysis, label, value, progress=progress).model
    print_label(model, label)
