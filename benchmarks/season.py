"""How fast a scan is on three kinds of audio, beside the least that any analysis costs and beside BirdNET.

uv run --all-extras --group benchmarks benchmarks/season.py
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from ai_edge_litert.interpreter import Interpreter
from inputs import DATA, NIPS4B, birdnet_file
from measuring import print_row, run_command
from scipy import fft, signal
from threadpoolctl import threadpool_limits

HOUR_S, HOURS, ROUNDS = 3600, 4, 3
BIRDNET_WINDOWS = 40
"""How many windows of 3 s BirdNET is given in a round. Its time does not depend on what is in them."""


@contextmanager
def one_core() -> Iterator[None]:
    """Keep to one core. Child processes inherit it, so a scan shares the core with its worker."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with threadpool_limits(1):
            yield
    finally:
        os.sched_setaffinity(0, cores)


def processor_s(work: Callable[[], object]) -> float:
    """Return the processor time that some work takes, with that of the processes that it starts."""

    def so_far() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    started = so_far()
    work()
    return so_far() - started


def learnt_project(folder: Path) -> Path:
    """Make a project of nips4b, and learn with the default method."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed Earmark is not compiled at each start.
    run_command("new", folder, NIPS4B / "audio", "--labels", NIPS4B / "labels.csv")
    run_command("learn", folder)
    return folder


def kinds_of_audio() -> dict[str, list[Path]]:
    """Return the clips of each kind. The forest's names end in their time of day."""
    forest = {path.stem[-6:-2]: path for path in sorted((DATA / "background" / "forest").glob("*.ogg"))}
    return {
        "Quiet forest": [path for at, path in forest.items() if not "0500" <= at < "2200"],
        "Dawn chorus": [path for at, path in forest.items() if "0515" <= at < "0815"],
        "Joined clips": sorted((NIPS4B / "audio").iterdir()),
    }


def write_hours(clips: Sequence[Path], folder: Path) -> Path:
    """Fill a folder with hour-long 16-bit WAV files, each of the clips in another order, over and over."""
    folder.mkdir()
    samples = [soundfile.read(clip, dtype="int16")[0] for clip in clips]
    rate = soundfile.info(clips[0]).samplerate
    for number in range(HOURS):
        joined = np.concatenate([samples[at] for at in np.random.default_rng(number).permutation(len(clips))])
        soundfile.write(folder / f"{number}.wav", np.resize(joined, HOUR_S * rate), rate, "PCM_16")
    return folder


def scan_s(project: Path, hours: Path, *options: str) -> float:
    """Return the time for an hour of the whole command, from starting Python to the finished tables."""
    out = project.with_name("out")
    taken_s = processor_s(lambda: run_command("scan", project, hours, "--out", out, "--jobs", "1", *options))
    shutil.rmtree(out)
    return taken_s / HOURS


def birdnet_s(hour: Path) -> float:
    """Return the time for an hour of BirdNET's model alone, on windows that do not overlap."""
    interpreter = Interpreter(str(birdnet_file()), num_threads=1)
    interpreter.allocate_tensors()
    rate, times_s = soundfile.info(hour).samplerate, []
    for block in soundfile.blocks(hour, 3 * rate, frames=(BIRDNET_WINDOWS + 1) * 3 * rate, dtype="float32"):
        window = signal.resample_poly(block, 48_000, rate)[None]
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], window)
        times_s.append(processor_s(interpreter.invoke))
    return float(np.mean(times_s[1:])) * HOUR_S / 3  # The first also sets the model up.


def decode_and_stft(hour: Path) -> None:
    """Decode a file and take its spectrogram, in float32 and in blocks that fit the processor's cache."""
    taper = signal.get_window("hann", 512).astype(np.float32)
    for block in soundfile.blocks(hour, 1 << 17, 256, dtype="float32"):
        if len(block) >= 512:
            np.abs(fft.rfft(np.lib.stride_tricks.sliding_window_view(block, 512)[::256] * taper))


def one_round(project: Path, hours: Path) -> dict[str, float]:
    """Return each one's time for an hour. They take turns, so that a busy moment hits all."""
    store = project.with_name("store")
    with one_core():
        times = {
            "floor": processor_s(lambda: decode_and_stft(hours / "0.wav")) / 2,
            "scan": scan_s(project, hours, "--no-store"),
            "stored": scan_s(project, hours, "--store", str(store)),
        }
        times["floor"] += processor_s(lambda: decode_and_stft(hours / "1.wav")) / 2
        times["birdnet"] = birdnet_s(hours / "0.wav")
    shutil.rmtree(store)
    return times


def ratio(rounds: Sequence[dict[str, float]], over: str, under: str) -> str:
    """Return the median and the range of the ratio of two times."""
    ratios = [each[over] / each[under] for each in rounds]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main(scratch: Path) -> None:
    """Learn from nips4b, scan hours of each kind of audio, and print the table."""
    project = learnt_project(scratch / "p")
    print_row(
        "An hour of",
        "Scan",
        "Decoding and one STFT",
        "Times as long",
        "With the store",
        "Times as fast as BirdNET",
    )
    print_row(*["---"] * 6)
    for kind, clips in kinds_of_audio().items():
        hours = write_hours(clips, scratch / "hours")
        rounds = [one_round(project, hours) for _ in range(ROUNDS)]
        seconds = (f"{median(each[key] for each in rounds):.2f} s" for key in ("scan", "floor"))
        pairs = (("scan", "floor"), ("stored", "floor"), ("birdnet", "scan"))
        print_row(kind, *seconds, *(ratio(rounds, *pair) for pair in pairs))
        shutil.rmtree(hours)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
