"""``earmark rules``"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..engine.core.phrases import counted
from .options import json_option, project_argument

if TYPE_CHECKING:
    from ..engine.model import Model


@click.command("rules")
@project_argument
@json_option
def command(project: Path, as_json: bool) -> None:
    """Print the rules of a project or a model file."""
    from ..engine.formats.rule_listing import rules_as_json
    from ..engine.workflows.learn import open_model

    model = open_model(project)
    if as_json:
        click.echo(json.dumps(rules_as_json(model), indent=2))
    else:
        print_rules(model)


def print_rules(model: "Model") -> None:
    for label, examples in model.examples.items():
        click.echo(f"{click.style(label, bold=True)} ({counted(examples, 'recording')})")
        rules = model.rules.for_label(label)
        for rule in rules:
            click.echo(f"  {rule.id}: {rule.text}  [support {rule.support}, precision {rule.precision:.2f}]")
        for concept in dict.fromkeys(condition.concept for rule in rules for condition in rule.conditions):
            click.secho(f"      {concept}: {model.concepts[concept].description}", dim=True)
        click.echo("" if rules else "  No rule was found.\n")
    click.echo(
        "Support and precision are from the training recordings. `earmark evaluate` gives held-out scores."
    )
