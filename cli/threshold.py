"""``earmark threshold``"""

from pathlib import Path

import click

from .options import project_argument
from .rules import print_label
from .terminal import TerminalProgress


@click.command("threshold")
@project_argument
@click.argument("label")
@click.argument("value", type=float)
def command(project: Path, label: str, value: float) -> None:
    """Trade a label's precision against its recall.

    VALUE is the match that its rules demand, from 0.05 to 0.95. They are learnt at 0.5. Lower finds more;
    higher gives fewer false alarms.
    """
    from ..engine.project.store import Project
    from ..engine.workflows.analysis import analyse
    from ..engine.workflows.models import current_model
    from ..engine.workflows.rule_edits import set_threshold

    opened = Project.open(project)
    with TerminalProgress() as progress:
        analysis = analyse(opened, current_model(opened), progress)
        model = set_threshold(opened, analysis, label, value, progress).model
    print_label(model, label)
