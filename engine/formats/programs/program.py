"""The record by which a program's tables are recognised and read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ..annotations.mark import MarkFile
from ..tables.table import Table


@dataclass(frozen=True)
class Program:
    """A program whose timed tables Earmark knows."""

    name: str
    layouts: Sequence[str]
    """For each of its layouts, the heading keys that together give it away, with spaces between them."""
    read: Callable[[Table], MarkFile]
    also_wrote: Callable[[Table], bool] = lambda table: False
    """A test for a layout that headings alone do not give away."""

    def heads(self, keys: Collection[str]) -> bool:
        """Return whether a row, given as its heading keys, is the header of one of its layouts."""
        return any(all(key in keys for key in layout.split()) for layout in self.layouts)

    def wrote(self, table: Table) -> bool:
        """Return whether a timed table has one of its layouts."""
        return self.heads(table.keys) or self.also_wrote(table)
