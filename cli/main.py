"""The ``earmark`` command, which gathers the subcommands and turns their errors into messages.

Commands import the engine inside their functions, so that ``--help`` does not wait for scikit-learn.
"""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from ..engine.core.errors import EarmarkError, SettingError, os_cause
from ..engine.runtime.atomic_files import printable
from ..engine.runtime.threads import limit_accelerate
from .commands import (
    activity,
    chart,
    cluster,
    demo,
    encoders,
    evaluate,
    export,
    find,
    history,
    import_,
    inspect,
    intake,
    learn,
    measure,
    methods,
    models,
    new,
    occupancy,
    open_,
    relink,
    report,
    reproduce,
    rescan,
    review,
    rules,
    scan,
    settings,
    threshold,
    validate,
)


class _Earmark(click.Group):
    """The group of commands. It reports a wrong setting with status 2, and other mistakes with status 1."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Take a first word that is no command, but could be a project, as one to open."""
        first = args[0]
        is_path = os.path.lexists(first) or Path(first).suffix or "/" in first or os.sep in first
        if first not in self.commands and is_path:
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise click.UsageError(str(error)) from error
        except EarmarkError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(printable(f"{error.filename}: {os_cause(error)}")) from error


@click.group(
    "earmark",
    _Earmark,
    invoke_without_command=True,
    subcommand_metavar="[PROJECT | AUDIO | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="earmark", prog_name="earmark")
@click.pass_context
def earmark(context: click.Context) -> None:
    """Learn readable rules for bird sounds from recordings and their species lists.

    With no command, open the app.
    """
    if context.invoked_subcommand is None:
        context.invoke(open_.command)


for _module in (
    *(activity, chart, cluster, demo, encoders, evaluate, export, find, history, import_, inspect, intake),
    *(learn, measure, methods, models, new, occupancy, open_, relink, report, reproduce, rescan, review),
    *(rules, scan, settings, threshold, validate),
):
    earmark.add_command(_module.command)
earmark.add_command(history.undo)
earmark.add_command(history.redo)


def main() -> None:
    """Run the command line on the process's arguments."""
    gc.set_threshold(100_000)  # Or the rows of a long table are searched for cycles over and over.
    limit_accelerate()
    for stream in (sys.stdout, sys.stderr):
        # A legacy code page must not turn a species name into a crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    earmark()
