"""``earmark inspect``: show how Earmark reads a file, before it is imported."""

import json
import sys
from pathlib import Path

import click

from ...engine.runtime.atomic_files import printable
from ..imports import ImportProgress
from ..options import PATH, column_option, encoding_option, forget_columns_option, json_option, kind_option


@click.command("inspect")
@click.argument("file", type=PATH)
@kind_option
@column_option
@forget_columns_option
@encoding_option
@json_option
def command(
    file: Path,
    kind: str | None,
    picks: dict[str, str],
    forget_columns: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Say how a file or a folder is understood: audio, labels, annotations, bags or a model.

    It needs no project, and reads a table as `earmark import` would.
    """
    from ...engine.workflows.importing import ImportOptions, inspect_path

    options = ImportOptions(kind=None if kind == "model" else kind, picks=picks, encoding=encoding)
    with ImportProgress() as progress:
        if forget_columns:
            progress.forget_columns([file], encoding)
        inspection = inspect_path(file, options, progress.quiet())
        facts = inspection.facts
        for warning in facts["warnings"]:
            progress.warn(warning)
    if as_json:
        sys.stdout.write(json.dumps(facts) + "\n")  # With an indent, a million rows take ten times as long.
    else:
        click.echo(printable("\n".join(inspection.lines())))
