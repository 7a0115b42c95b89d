"""``earmark inspect``: show how Earmark reads a file, before it is imported."""

import json
import sys
from pathlib import Path

import click

from ...engine.runtime.atomic_files import printable
from ..options import PATH, column_option, json_option, kind_option
from ..terminal import TerminalProgress


@click.command("inspect")
@click.argument("file", type=PATH)
@kind_option
@column_option
@json_option
def command(file: Path, kind: str | None, picks: dict[str, str], as_json: bool) -> None:
    """Say how a file is understood: audio, labels, annotations, bags or a model. It needs no project."""
    from ...engine.workflows.importing import describe_facts, inspect_file

    facts = inspect_file(file, None if kind == "model" else kind, picks)
    with TerminalProgress() as progress:
        for warning in facts["warnings"]:
            progress.warn(warning)
    if as_json:
        sys.stdout.write(json.dumps(facts) + "\n")  # With an indent, a million rows take ten times as long.
    else:
        click.echo(printable("\n".join(describe_facts(facts))))
