"""Whether reading a table grows in proportion to its rows, in time and in memory.

uv run benchmarks/tables.py
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from measuring import print_row, run_command

FILES = 100
LAYOUTS: dict[str, tuple[str, Callable[[int], str]]] = {
    "A row for each file and species": ("file,species", lambda n: f"{n % FILES}.wav,Bird {n % 97}"),
    "BirdNET's results": (
        "Start (s),End (s),Scientific name,Common name,Confidence,File",
        lambda n: (
            f"{n // FILES / 200},{n // FILES / 200 + 3},Avis {n % 97},Bird {n % 97},0.5,{n % FILES}.wav"
        ),
    ),
    "A Raven table": (
        "Selection\tView\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tSpecies",
        lambda n: f"{n + 1}\tSpectrogram 1\t{n / 20_000}\t{n / 20_000 + 1}\t500\t3000\tBird {n % 97}",
    ),
}


def main(scratch: Path) -> None:
    (audio := scratch / "audio").mkdir()
    for number in range(FILES):
        soundfile.write(audio / f"{number}.wav", np.full(480_000, number, np.int16), 8000)
    print(
        "| `earmark import` | 100,000 rows | 1,000,000 rows | Ratio of times | Of memory |\n"
        + "|---" * 5
        + "|"
    )
    for number, (title, (header, row)) in enumerate(LAYOUTS.items()):
        results = []
        for rows in (100_000, 1_000_000):
            table, project = scratch / "0.txt", scratch / f"{number}-{rows}"
            table.write_text("\n".join([header, *map(row, range(rows))]))
            run_command("new", project, audio)
            results.append(run_command("import", project, table))
        ratios = (f"{large / small:.1f}" for small, large in zip(*results, strict=True))
        print_row(title, *(f"{seconds:.1f} s, {mb:,.0f} MB" for seconds, mb in results), *ratios)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
