"""Progress bars and warnings on standard error, and tables on standard output."""

import time
from collections.abc import Sequence
from typing import Self

import click
from rich import progress as bars
from rich.console import Console
from rich.text import Text

from ..engine.runtime.atomic_files import printable
from ..engine.runtime.progress import Progress

_DETAIL_EVERY_S = 10


class _DetailColumn(bars.TimeRemainingColumn):
    """The column after the bar, which shows the stage's detail, or else the time that is left."""

    def render(self, task: bars.Task) -> Text:
        detail = task.fields.get("detail")
        return Text(detail) if detail else super().render(task)


class TerminalProgress(Progress):
    """Progress and warnings on standard error, for use in a ``with`` block.

    On a terminal it draws a bar. Anywhere else it writes a line for each stage, and now and then its detail.
    """

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            _DetailColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
        )
        self._warned: set[str] = set()
        self._stage = ""
        self._detail_printed_at = 0.0

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()  # After Ctrl+C, this is what stops the other threads.
        if self._console.is_terminal:
            self._bars.stop()

    def show(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or not (done or self.detail):
            self._stage = stage
            self._detail_printed_at = 0.0
            for task in self._bars.task_ids:
                self._bars.remove_task(task)
            self._bars.add_task(stage, total=total or None)
            if not self._console.is_terminal:
                self._console.print(f"{stage}...")
        self._bars.update(self._bars.task_ids[-1], completed=done, total=total or None, detail=self.detail)
        due = done >= total or time.monotonic() - self._detail_printed_at > _DETAIL_EVERY_S
        if self.detail and due and not self._console.is_terminal:
            self._detail_printed_at = time.monotonic()
            self._console.print(f"{stage}: {self.detail}")

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._console.print(f"Warning: {printable(message)}", style="yellow")


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print rows on standard output, with the first column aligned to the left and the rest to the right."""
    texts = [["–" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    first, *rest = (max(map(len, column)) for column in zip(*texts, strict=True))
    for name, *cells in texts:
        click.echo("  ".join([name.ljust(first), *map(str.rjust, cells, rest)]).rstrip())
