"""``earmark demo``: try Earmark on a built-in example."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ..options import PATH
from ..terminal import TerminalProgress
from .rules import print_rules


@click.command("demo")
@click.option("--images", is_flag=True, help="Use scikit-learn's handwritten digits instead.")
@click.option(
    "--toy", metavar="NAME", help="Use a toy problem: trivial, xor, overlap, noisy, imbalance or true-xor."
)
@click.option("--no-window", is_flag=True, help="Print the rules instead of opening the app.")
@click.option("--out", type=PATH, metavar="PROJECT", help="Keep the example as this new project.")
def command(images: bool, toy: str | None, no_window: bool, out: Path | None) -> None:
    """Learn rules from a built-in example: synthetic birds, unless you say otherwise."""
    from ...engine.synthetic.toys import TOYS
    from ...engine.workflows.setup import BIRDS, DIGITS, create_named_example

    if toy is not None and (images or toy not in TOYS):
        raise click.UsageError(f"--toy cannot go with --images, and must be one of: {', '.join(TOYS)}")
    name = DIGITS if images else toy or BIRDS
    if no_window or out:
        from ...engine.workflows.learning import learn, next_method

        with TemporaryDirectory() as scratch, TerminalProgress() as progress:
            project = create_named_example(out or Path(scratch, "example.earmark"), name, progress)
            model = learn(project, next_method(project, None), progress).model
        if no_window:
            if name == BIRDS:
                click.echo("These recordings are synthetic, and the species in them are invented.\n")
            print_rules(model)
            return
    from ...gui.shell.launch import launch

    raise SystemExit(launch(out, example=None if out else name))
