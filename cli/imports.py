"""What the commands that read tables share: their progress, and how they print what was read."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..engine.runtime.atomic_files import printable
from .terminal import TerminalProgress


class ImportProgress(TerminalProgress):
    """Progress on the terminal that also keeps its warnings, for a command's JSON."""

    def __init__(self) -> None:
        super().__init__()
        self.warnings: list[str] = []

    def warn(self, message: str) -> None:
        super().warn(message)
        self.warnings.append(message)

    def forget_columns(self, paths: Sequence[Path], encoding: str | None) -> None:
        """Forget the columns that were picked for these files' headings, and say so on standard error."""
        from ..engine.workflows.importing import forget_columns

        click.echo(printable("\n".join(forget_columns(paths, encoding, self))), err=True)

    def print_result(self, lines: Sequence[str], facts: dict[str, Any], *, as_json: bool) -> None:
        """Print a command's result: as lines of text, or as its facts with the warnings so far."""
        if as_json:
            empty: dict[str, Any] = {"files": [], "passed_over": []}
            click.echo(json.dumps(empty | facts | {"warnings": list(dict.fromkeys(self.warnings))}, indent=2))
        else:
            click.echo(printable("\n".join(lines)))
