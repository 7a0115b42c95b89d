"""``earmark evaluate``"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...engine.runtime.phrases import counted, first_few
from ..options import PATH, baseline_option, json_option, method_options, project_argument
from ..terminal import TerminalProgress


def _folds(_context: click.Context, _option: click.Parameter, text: str | None) -> int | str | Path | None:
    if text is None:
        return None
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
@click.option("--folds", callback=_folds, metavar="N|loo|FILE", help="How to split (default 5).")
@click.option(
    "--group-by",
    default="recording",
    metavar="folder|COLUMN",
    help="Keep recordings that share a folder, or a value in the label table, in one fold.",
)
@click.option("--by-label", is_flag=True, help="Also print each label's figures, with 95% intervals.")
@click.option("--test-fold", type=int, metavar="N", help="Test on this fold alone.")
@baseline_option
@click.option("--events", type=PATH, metavar="FILE", help="Timed events, to score the evidence against.")
@json_option
def command(
    project: Path,
    choices: dict[str, Any],
    folds: int | str | Path | None,
    group_by: str,
    by_label: bool,
    test_fold: int | None,
    baselines: tuple[str, ...],
    events: Path | None,
    as_json: bool,
) -> None:
    """Cross-validate, beside always saying "absent" and any other baselines.

    With no method options, the method of the project's current rules is scored.
    """

    from ...engine.evaluation.scores import LABEL_FIGURES
    from ...engine.formats.models.evaluation_json import evaluation_as_json
    from ...engine.project.models import current_model
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.evaluating import evaluate
    from ...engine.workflows.learning import method_for

    opened = ProjectFolder.open(project)
    method, thresholds, altered = method_for(opened, **choices), {}, {}
    if set(choices) <= {"seed"} and opened.current_model():
        model = current_model(opened)
        method, thresholds, altered = replace(model.method, **choices), model.thresholds, model.altered
    with TerminalProgress() as progress:
        if altered:
            progress.warn(
                f"edits and imports are not scored, so these are not the rules of: {first_few(list(altered))}"
            )
        evaluation = evaluate(
            opened, method, progress, folds, test_fold, events, group_by, thresholds, baselines
        )
    if as_json:
        click.echo(
            json.dumps(
                {**evaluation_as_json(evaluation), "options": method.describe(), "altered": altered}, indent=2
            )
        )
        return
    click.echo(
        f"{method.describe()}\n{counted(evaluation.recordings, method.medium.unit)}, {evaluation.scheme}\n"
    )
    widths = [max(15, len(name) + 2) for name in evaluation.methods]
    for title, values in [("", list(evaluation.methods)), *evaluation.table()]:
        click.echo(f"{title:<24}" + "".join(map(str.rjust, values, widths)))
    if evaluation.thresholds:
        moved = ", ".join(f"{label} ({value:.2f})" for label, value in evaluation.thresholds.items())
        click.echo(
            f"\nThresholds moved by hand, which flatters the figures if they were picked from them: {moved}"
        )
    if by_label:
        width = max(map(len, evaluation.labels)) + 2
        click.echo(
            f"\n{'':<{width}}{'Examples':>9}" + "".join(f"{title:>18}" for title in LABEL_FIGURES.values())
        )
        for label, scores in evaluation.labels.items():
            figures = "".join(f"{scores.text(key):>18}" for key in LABEL_FIGURES)
            click.echo(f"{label:<{width}}{scores.examples:>9}{figures}{'  too few' * scores.too_few}")
