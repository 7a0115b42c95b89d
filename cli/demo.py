"""``earmark demo``"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from .options import PATH
from .rules import print_rules
from .terminal import TerminalProgress


@click.command("demo")
@click.option("--no-window", is_flag=True, help="Print the rules instead of opening the app.")
@click.option("--out", type=PATH, metavar="PROJECT", help="Keep the example as this new project.")
def command(no_window: bool, out: Path | None) -> None:
    """Learn rules from a built-in synthetic example."""
    if no_window or out:
        from ..engine.catalogue import choose_method
        from ..engine.workflows.example import create_example
        from ..engine.workflows.learn import learn

        with TemporaryDirectory() as scratch, TerminalProgress() as progress:
            project = create_example(out or Path(scratch, "example.earmark"), progress)
            model = learn(project, choose_method(), progress).model
        if no_window:
            click.echo("These recordings are synthetic, and the species in them are invented.\n")
            print_rules(model)
            return
    from ..gui.launch import launch

    raise SystemExit(launch(out, example=out is None))
