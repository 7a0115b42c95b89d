"""How large a file may be. Each limit is far above real use, and is checked before the file is read."""

from pathlib import Path

from ..core.errors import InputError

TABLE_BYTES = 1 << 30
"""Of a text file, or of a workbook once unpacked."""
TABLE_ROWS = 5_000_000
SCAN_ROWS = 15_000_000
"""Of a scan that is imported. Its detections are kept as one value, and SQLite's end at 1 GB."""
TABLE_CELLS = 250_000_000
MARKUP_BYTES = 1 << 27
"""Of XML or JSON, which take many times their size in memory."""
MODEL_BYTES = 1 << 29
"""Of a model's arrays once unpacked."""


def check_size(path: Path, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            path, f"takes {size / 2**20:,.0f} MiB, and the limit for {what} is {limit >> 20:,} MiB"
        )
