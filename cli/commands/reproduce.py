"""``earmark reproduce``: rerun the papers' experiments, and compare the figures with the published ones."""

import json
from pathlib import Path

import click

from ..options import PATH, json_option
from ..terminal import TerminalProgress, print_table


@click.command("reproduce")
@click.argument("name", required=False)
@click.option(
    "--data", type=PATH, metavar="DIR", help="Where the public data sets are (default $EARMARK_DATA)."
)
@click.option(
    "--out", type=PATH, metavar="DIR", default="reproduced", help="For the plots (default reproduced)."
)
@click.option("--quick", is_flag=True, help="Two seeds, and ten folds in place of leave-one-out.")
@json_option
def command(name: str | None, data: Path | None, out: Path, quick: bool, as_json: bool) -> None:
    """Rerun an experiment of the two papers.

    NAME may also be "all". Without it, the experiments are listed.
    """
    from ...engine.experiments.listing import EXPERIMENTS, run_experiment

    if name is None:
        for key, experiment in EXPERIMENTS.items():
            click.echo(f"{key:<13}{experiment.title} ({experiment.source})")
        return
    results = {}
    for key in EXPERIMENTS if name == "all" else [name]:
        with TerminalProgress() as progress:
            result = run_experiment(key, data, quick, progress)
        for suffix in ("png", "csv"):
            result.chart.save(out / f"{key}.{suffix}")
        results[key] = result.as_json()
        if not as_json:
            click.echo(f"{result.chart.title}\n{result.setup}\n")
            print_table(
                [("", "Ours", "Published", "Always absent"), *(figure.cells for figure in result.figures)]
            )
            click.echo("\n".join(["", *map(str, result.claims), f"Wrote {out / key}.png and .csv.\n"]))
    if as_json:
        click.echo(json.dumps({"experiments": results}, indent=2))
