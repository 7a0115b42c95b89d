"""How much processor time a scan with BirdNET as its encoder takes, beside BirdNET's model alone.

uv run --all-extras --group benchmarks benchmarks/encoder_scan.py [MODEL]

MODEL must have been learnt with --encoder birdnet-2.4. Without it, one is learnt from nips4b.
"""

import os
import resource
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from ai_edge_litert.interpreter import Interpreter
from inputs import NIPS4B, birdnet_file
from joined import RATE, join, species_lists
from measuring import print_row, run_command
from scipy import signal

SECONDS, ROUNDS = 600, 3
_outs = count()


def scan_cpu_s(model: Path, audio: Path) -> float:
    """Return the processor time of the whole command and its worker, from starting Python to the tables."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_command("scan", model, audio, "--out", f"{audio}-{next(_outs)}", "--jobs", "1")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def birdnet_cpu_s(audio: Path) -> float:
    """Return that of BirdNET's model on windows that do not overlap, without loading or decoding."""
    interpreter = Interpreter(str(birdnet_file()), num_threads=1)
    interpreter.allocate_tensors()
    total = 0.0
    for block in soundfile.blocks(audio, 3 * RATE, dtype="float32", fill_value=0):
        window = signal.resample_poly(block, 160, 147)[None]
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], window)
        started = time.process_time()
        interpreter.invoke()
        total += time.process_time() - started
    return total


def write_audio(scratch: Path) -> dict[str, Path]:
    """Write `SECONDS` of each kind of audio, and return the files by their rows' titles."""
    lists, random = species_lists(), np.random.default_rng(0)
    birds, nobody, hiss = (scratch / f"{name}.wav" for name in ("birds", "nobody", "hiss"))
    join(random.permutation(sorted(name for name in lists if lists[name])).tolist(), birds, SECONDS)
    join(sorted(name for name in lists if not lists[name]), nobody, SECONDS)
    soundfile.write(hiss, 0.003 * random.standard_normal(SECONDS * RATE), RATE)
    return {"Clips with birds": birds, "Clips with no listed sound": nobody, "Steady hiss": hiss}


def main(scratch: Path, model: Path | None) -> None:
    """Print the table. The two take turns, so that a busy moment hits both."""
    os.environ["EARMARK_BIRDNET"] = str(birdnet_file())
    if model is None:
        model = scratch / "p"
        run_command("new", model, NIPS4B / "audio", "--labels", NIPS4B / "labels.csv")
        run_command("learn", model, "--encoder", "birdnet-2.4")
    print(f"| {SECONDS // 60} minutes of | Scan | BirdNET's model alone | Ratio |\n|---|---|---|---|")
    for title, audio in write_audio(scratch).items():
        rounds = [(scan_cpu_s(model, audio), birdnet_cpu_s(audio)) for _ in range(ROUNDS)]
        ratios = [ours / theirs for ours, theirs in rounds]
        times = (f"{median(each):.1f} s" for each in zip(*rounds, strict=True))
        print_row(title, *times, f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder), Path(sys.argv[1]) if sys.argv[1:] else None)
