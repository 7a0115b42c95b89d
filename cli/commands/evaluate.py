"""``earmark evaluate``: cross-validate a method, and print its scores beside the baselines'."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...engine.runtime.phrases import counted, first_few
from ...engine.runtime.shell_words import shell_word
from ..options import PATH, baseline_option, json_option, method_options, project_argument
from ..terminal import TerminalProgress

if TYPE_CHECKING:
    from ...engine.evaluation.scores import Evaluation


def _parse_folds(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> int | str | Path | None:
    """Return ``--folds`` as a number of folds, as ``loo``, or as the path of a table."""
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
@click.option("--folds", callback=_parse_folds, metavar="N|loo|FILE", help="How to split (default 5).")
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
    from ...engine.formats.models.evaluation_json import evaluation_as_json
    from ...engine.project.project_folder import ProjectFolder
    from ...engine.workflows.evaluating import evaluate, method_to_score, origin_columns
    from ...engine.workflows.learning import describe_background

    opened = ProjectFolder.open(project)
    with TerminalProgress() as progress:
        method, thresholds, altered = method_to_score(opened, choices, progress)
        ungrouped = click.get_current_context().get_parameter_source("group_by") is ParameterSource.DEFAULT
        if ungrouped and not isinstance(folds, Path) and (columns := origin_columns(opened)):
            progress.warn(
                f"one {columns[0]}'s recordings may be on both sides of a test, which flatters the figures; "
                f"to keep them apart, add --group-by {shell_word(columns[0])}"
            )
        evaluation = evaluate(
            opened,
            method,
            progress,
            folds=folds,
            test_fold=test_fold,
            events=events,
            group_by=group_by,
            thresholds=thresholds,
            baselines=baselines,
        )
    if as_json:
        click.echo(json.dumps(evaluation_as_json(evaluation, method, altered), indent=2))
        return
    click.echo(
        f"{method.describe()}\n{counted(evaluation.recordings, method.medium.unit)}, {evaluation.scheme}\n"
    )
    _print_overall(evaluation)
    audible = opened.source().audible
    if lacking := evaluation.without_negatives:
        unit = method.medium.unit
        click.echo(f"\nPrecision cannot be estimated, since no scored {unit} lacks: {first_few(lacking)}")
    if note := evaluation.held_out.left_out_note:
        click.echo(f"\n{note}")
    if audible:
        click.echo(f"\n{evaluation.false_alarm_summary(altered)}")
    if background := describe_background(opened, method):
        click.echo(f"Background audio in {background}.")
    if by_label:
        _print_by_label(evaluation, altered if audible else None)


def _print_overall(evaluation: "Evaluation") -> None:
    """Print the figures over all labels, with a column for the rules and one for each baseline."""
    lines = [("", list(evaluation.methods)), *evaluation.table()]
    columns = zip(*(values for _, values in lines), strict=True)
    widths = [max(15, max(map(len, column)) + 2) for column in columns]
    for title, values in lines:
        click.echo(f"{title:<24}" + "".join(map(str.rjust, values, widths)))
    if evaluation.thresholds:
        moved = ", ".join(f"{label} ({value:.2f})" for label, value in evaluation.thresholds.items())
        click.echo(
            f"\nThresholds moved by hand, which flatters the figures if they were picked from them: {moved}"
        )


def _print_by_label(evaluation: "Evaluation", altered: Mapping[str, str] | None) -> None:
    """Print each label's figures, with their intervals. False alarms an hour need ``altered``."""
    from ...engine.evaluation.scores import LABEL_FIGURES

    width = max(map(len, evaluation.labels)) + 2
    each = 21 if evaluation.without_negatives else 18
    titles = "".join(title.rjust(each) for title in LABEL_FIGURES.values())
    titles += "" if altered is None else "  False alarms an hour"
    click.echo(f"\n{'':<{width}}{'Examples':>9}{titles}")
    for label, scores in evaluation.labels.items():
        figures = "".join(scores.text(key).rjust(each) for key in LABEL_FIGURES)
        if altered is not None:
            figures += f"  {evaluation.false_alarms(label, altered).brief:>20}"
        caution = "  too few" if scores.too_few else ""
        click.echo(f"{label:<{width}}{scores.examples:>9}{figures}{caution}")
