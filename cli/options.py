"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

# Click is not asked to check that paths exist: a missing file is bad input (status 1), not a wrong call (2).
PATH = click.Path(path_type=Path, readable=False)

project_argument = click.argument("project", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

baseline_option = click.option(
    "--baseline",
    "baselines",
    metavar="NAME",
    multiple=True,
    help="Score this method too. See `earmark methods`.",
)

_METHOD_OPTIONS = (
    click.option("--features", metavar="NAME", help="How sounds or images are boxed and measured."),
    click.option("--concepts", metavar="NAME", help="How instances are grouped into concepts."),
    click.option("--rules", metavar="NAME", help="How rules are learnt."),
    click.option("--operator", metavar="NAME", help="What is taken out of the training bags first."),
    click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="See `earmark methods`."),
    click.option("--seed", type=int, metavar="N", help="The same seed gives the same result."),
)


def method_options(command: Callable[..., None]) -> Callable[..., None]:
    """Pass the command ``choices``: arguments for `choose_method`, holding only what the user gave."""

    @wraps(command)
    def with_choices(**arguments: Any) -> None:
        given = {
            key: arguments.pop(key)
            for key in ("features", "concepts", "rules", "operator", "settings", "seed")
        }
        given["settings"] = dict(map(_pair, given["settings"])) or None
        command(choices={key: value for key, value in given.items() if value is not None}, **arguments)

    for option in reversed(_METHOD_OPTIONS):
        option(with_choices)
    return with_choices


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"expected KEY=VALUE, not {text!r}", param_hint="--set")
    return key.strip(), value.strip()
