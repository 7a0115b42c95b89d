"""``earmark methods``: list the methods and baselines that other commands take, with their settings."""

from itertools import product
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ...engine.catalogue import CatalogueEntry


@click.command("methods")
def command() -> None:
    """List the methods, the baselines and their settings."""
    from ...engine.catalogue import BASELINES, CATALOGUE, entries_for

    for step, entries in CATALOGUE.items():
        for name, entry in entries.items():
            medium = getattr(entry.factory, "medium", None) if step == "features" else None
            first = next(iter(entries_for(step, medium) if medium else entries))
            default = " (default)" if name == first else ""
            if step == "training":
                default = f" (default {_where_usual(name)})"
            kind = f", for {medium}" if medium else ""
            _print_entry(f"--{step} {name}: {entry.title}{kind}{default}", entry, "--set ")
    for name, entry in BASELINES.items():
        _print_entry(f"--baseline {name}[:KEY=VALUE,...]: {entry.title}", entry, "")


def _where_usual(training: str) -> str:
    """Say for which methods a kind of training is the default."""
    from ...engine.catalogue import CATALOGUE, FIELD_TRAINING, usual_training

    if training != FIELD_TRAINING:
        return "for all other audio methods"
    pairs = product(CATALOGUE["features"], CATALOGUE["concepts"])
    usual = [pair for pair in pairs if usual_training(*pair) == training]
    features, concepts = (" or ".join(dict.fromkeys(names)) for names in zip(*usual, strict=True))
    return f"for --features {features} with --concepts {concepts}"


def _print_entry(heading: str, entry: "CatalogueEntry", prefix: str) -> None:
    """Print a heading, and then each of a method's settings with its default, after ``prefix``."""
    from ...engine.parameters.setting import ChoiceSetting, NumberSetting, RecordedSetting, setting_text

    click.echo(heading)
    for setting in entry.settings:
        if isinstance(setting, RecordedSetting):
            continue
        option = f"{prefix}{setting.key}={setting_text(entry.default(setting.key))}"
        unit = f", in {setting.unit}" if isinstance(setting, NumberSetting) and setting.unit else ""
        options = f": {', '.join(setting.options)}" if isinstance(setting, ChoiceSetting) else ""
        click.echo(f"    {option:<28}{setting.title}{unit}{options}. {setting.help}")
