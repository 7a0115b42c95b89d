"""``earmark evaluate``"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..engine.core.phrases import counted
from ..engine.core.scores import ALWAYS_ABSENT
from .options import PATH, json_option, method_options, project_argument
from .terminal import TerminalProgress


def _folds(_context: click.Context, _option: click.Parameter, text: str) -> int | str | Path:
    try:
        number = int(text)
    except ValueError:
        return text if text == "loo" else Path(text)
    if number < 2:
        raise click.BadParameter("at least 2 folds are needed")
    return number


@click.command("evaluate")
@project_argument
@method_options
@click.option("--folds", default="5", callback=_folds, metavar="N|loo|FILE", help="How to split (default 5).")
@click.option("--test-fold", type=int, metavar="N", help="Test on this fold alone.")
@click.option(
    "--baseline", type=click.Choice([ALWAYS_ABSENT]), multiple=True, expose_value=False, help="Always shown."
)
@click.option("--events", type=PATH, metavar="FILE", help="Timed events, to score the evidence against.")
@json_option
def command(
    project: Path,
    choices: dict[str, Any],
    folds: int | str | Path,
    test_fold: int | None,
    events: Path | None,
    as_json: bool,
) -> None:
    """Cross-validate, beside always saying "absent".

    With no method options, the method of the project's current rules is scored.
    """
    from ..engine.catalogue import choose_method
    from ..engine.formats.evaluation_json import evaluation_as_json
    from ..engine.project.store import Project
    from ..engine.workflows.evaluate import evaluate
    from ..engine.workflows.learn import current_model

    method = choose_method(**choices)
    opened = Project.open(project)
    if set(choices) <= {"seed"} and opened.current_model():
        method = replace(current_model(opened).method, **choices)
    with TerminalProgress() as progress:
        evaluation = evaluate(opened, method, progress, folds, test_fold, events)
    if as_json:
        click.echo(json.dumps({**evaluation_as_json(evaluation), "options": method.describe()}, indent=2))
        return
    click.echo(f"{method.describe()}\n{counted(evaluation.recordings, 'recording')}, {evaluation.scheme}\n")
    for title, values in [("", list(evaluation.methods)), *evaluation.table()]:
        click.echo(f"{title:<24}" + "".join(f"{value:>15}" for value in values))
