"""How large a file may be. Each limit is far above real use, and is checked before the file is read."""

from pathlib import Path

from ..core.errors import InputError

TABLE_BYTES = 1 << 30
"""The size of a text file, or of a workbook once unpacked."""
TABLE_ROWS = 5_000_000
SCAN_ROWS = 15_000_000
"""The rows of an imported scan. Its detections are kept as one value, which SQLite limits to 1 GB."""
TABLE_CELLS = 250_000_000
MARKUP_BYTES = 1 << 27
"""The size of an XML or JSON file, which takes many times as much in memory."""
MODEL_BYTES = 1 << 29
"""The size of a model's arrays once unpacked."""


def check_size(path: Path, size: int, limit: int, what: str) -> None:
    """Raise `InputError` if ``size`` bytes is over the limit for ``what``, such as "a table"."""
    if size > limit:
        raise InputError(
            path, f"takes {size / 2**20:,.0f} MiB, and the limit for {what} is {limit >> 20:,} MiB"
        )
