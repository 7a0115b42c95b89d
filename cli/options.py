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
    click.option(
        "--encoder", metavar="NAME|FILE", help="A pretrained encoder: birdnet-2.4, perch-2 or an ONNX model."
    ),
    click.option("--concepts", metavar="NAME", help="How instances are grouped into concepts."),
    click.option("--rules", metavar="NAME", help="How rules are learnt."),
    click.option("--operator", metavar="NAME", help="What is taken out of the training bags first."),
    click.option("--training", metavar="NAME", help="Whether distant-sounding copies are learnt from too."),
    click.option("--background", metavar="FOLDER", help="Unlabelled audio in which the labels are rare."),
    click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="See `earmark methods`."),
    click.option("--seed", type=int, metavar="N", help="The same seed gives the same result."),
)


def method_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose a method to a command, which gets them as one argument, ``choices``.

    That holds arguments for `choose_method`, and only those that the user gave.
    """

    @wraps(command)
    def with_choices(**arguments: Any) -> None:
        given = {
            key: arguments.pop(key)
            for key in ("features", "concepts", "rules", "operator", "training", "settings", "seed")
        }
        settings = dict(map(_parse_pair, given["settings"]))
        if (background := arguments.pop("background")) is not None:
            settings["background"] = background
        if (encoder := arguments.pop("encoder")) is not None:
            if given["features"] not in (None, "encoder"):
                raise click.UsageError(f"--encoder cannot be used with --features {given['features']}")
            settings["encoder"] = encoder
        if "encoder" in settings:
            given["features"] = given["features"] or "encoder"
        given["settings"] = settings or None
        command(choices={key: value for key, value in given.items() if value is not None}, **arguments)

    for option in reversed(_METHOD_OPTIONS):
        option(with_choices)
    return with_choices


channel_option = click.option(
    "--channel",
    type=click.IntRange(0),
    metavar="N",
    help="Use this channel, counted from 1. 0 is the mean of all.",
)
time_zone_option = click.option(
    "--time-zone",
    metavar="NAME",
    help="Such as Europe/Paris or UTC+2: that of the recorders' clocks, and of the times shown.",
)
kind_option = click.option(
    "--as",
    "kind",
    type=click.Choice(["labels", "annotations", "detections", "verdicts", "species", "sites", "model"]),
    help="What the files hold; annotations are a person's marks, and detections a machine's. "
    "Without it, each kind is told by its contents.",
)
unlisted_option = click.option(
    "--unlisted",
    type=click.Choice(["absent", "unchecked"]),
    default="absent",
    help="What a species is in a recording whose rows do not name it (default absent).",
)


def _parse_column_picks(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, str]:
    """Return the ``--column ROLE=HEADING`` options as a heading for each role."""
    if not texts:
        return {}
    from ..engine.formats.tables.table import ROLES

    picks = dict(_parse_pair(text, "--column") for text in texts)
    for role in picks.keys() - set(ROLES):
        raise click.BadParameter(f"there is no role {role!r}; choose from: {', '.join(ROLES)}")
    return picks


column_option = click.option(
    "--column",
    "picks",
    metavar="ROLE=HEADING",
    multiple=True,
    callback=_parse_column_picks,
    help="The column, by heading or number, of the file, label, start, end, duration, low, high "
    "or confidence. An import remembers it for the next table with those headings.",
)


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is not None:
        from ..engine.formats.tables.text import check_encoding

        check_encoding(name)
    return name


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="That of the tables' text, such as Windows-1250. UTF-8, UTF-16 and Windows-1252 are detected.",
)
forget_columns_option = click.option(
    "--forget-columns",
    is_flag=True,
    help="First forget the columns that were picked for earlier tables with the same headings.",
)


def _parse_pair(text: str, option: str = "--set") -> tuple[str, str]:
    """Split ``KEY=VALUE``. ``option`` is the one to blame if there is no equals sign."""
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"expected KEY=VALUE, not {text!r}", param_hint=option)
    return key.strip(), value.strip()
