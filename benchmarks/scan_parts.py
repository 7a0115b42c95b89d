"""A scan's boxing beside scikit-maad's, its workers and memory, and what it finds in joined clips.

uv run --all-extras --group benchmarks benchmarks/scan_parts.py
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import psutil
import soundfile
from joined import RATE, join, single_and_joined, species_lists
from maad import features, rois, sound, util
from measuring import print_row, run_command, timed
from season import HOUR_S, HOURS, ROUNDS, kinds_of_audio, learnt_project, one_core, ratio, write_hours

from earmark.engine.media import kernels
from earmark.engine.model import Model
from earmark.engine.project.models import open_model

MAAD_S = 120
"""How much of the hour scikit-maad is given in a round. Its time grows in step with the audio."""
_outs = count()


def scan_s(project: Path, source: Path, jobs: int) -> float:
    """Time the whole command, from starting Python to the finished tables."""
    return run_command(
        "scan", project, source, "--out", f"{project}-{next(_outs)}", "--jobs", str(jobs), "--no-store"
    )[0]


def maad_features(samples: np.ndarray) -> None:
    """Find boxes and their shapes with scikit-maad's smallest bank of filters."""
    power, times, hz, _ = sound.spectrogram(samples, RATE, nperseg=512, noverlap=256)
    level = util.power2dB(power, db_range=96) + 96
    smooth = sound.smooth(sound.remove_background(level)[0], std=1.2)
    mask = rois.create_mask(smooth, mode_bin="relative", bin_std=2, bin_per=0.25)
    boxes = rois.select_rois(mask, min_roi=50)[1]
    if len(boxes):
        features.shape_features(level, resolution="low", rois=util.format_features(boxes, times, hz))


def boxes_s(hour: Path, describe: Callable[[np.ndarray], object]) -> float:
    """Time ``describe`` on the first `MAAD_S` of a file, in clips of 10 s."""
    clips = list(soundfile.blocks(hour, 10 * RATE, frames=MAAD_S * RATE, dtype="float32"))
    with warnings.catch_warnings(action="ignore"):
        return sum(timed(lambda clip=clip: describe(clip)) for clip in clips)


def worker_peak_mb(project: Path, source: Path) -> float:
    """Return Linux's high-water mark of memory for the largest of the scan's processes."""
    command = ["-c", "from earmark.cli.main import main; main()", "scan", project, source, "--jobs", "2"]
    scan = subprocess.Popen(
        [sys.executable, *command, "--out", f"{project}-{next(_outs)}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    peak = 0
    while scan.poll() is None:
        with suppress(psutil.Error, OSError, IndexError):
            parent = psutil.Process(scan.pid)
            for process in (parent, *parent.children()):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max(peak, int(status.partition("VmHWM:")[2].split()[0]))
        time.sleep(0.05)
    if scan.returncode:
        raise SystemExit("the scan failed")
    return peak / 1e3


def one_round(project: Path, model: Model, hours: Path) -> dict[str, float]:
    """Time each on an hour of audio, or on `MAAD_S`. Peers take turns, so that a busy moment hits all."""
    files = sorted(hours.iterdir())
    extractor = model.method.extractor()
    describe = partial(extractor.sounds, sample_rate=RATE, start_s=0, with_traits=False)
    with one_core():
        times = {
            "ours": boxes_s(files[0], describe),
            "maad": boxes_s(files[0], maad_features),
        }
        with patch.object(kernels, "library", None):
            times["numpy"] = boxes_s(files[0], describe)
    return times | {f"{jobs} jobs": scan_s(project, hours, jobs) / HOURS for jobs in (1, 2)}


def main(scratch: Path) -> None:
    """Learn from nips4b, join its clips into hours of audio, and print the table."""
    project = learnt_project(scratch / "p")
    names = sorted(species_lists())
    model = open_model(project)
    write_hours(kinds_of_audio()["Joined clips"], scratch / "hours")
    rounds = [one_round(project, model, scratch / "hours") for _ in range(ROUNDS)]

    def compare(title: str, ours: str, theirs: str, peer: str) -> None:
        our_s, their_s = (median(each[key] for each in rounds) for key in (ours, theirs))
        print_row(title, f"{our_s:.2f} s", f"{peer}: {their_s:.2f} s", ratio(rounds, theirs, ours))

    print("| | Earmark | Beside | Ratio |\n|---|---|---|---|")
    compare(f"Boxes and features of {MAAD_S} s: times as fast", "ours", "maad", "scikit-maad")
    compare("The same, with no C compiler", "numpy", "maad", "scikit-maad")
    compare("An hour with two workers: times as fast", "2 jobs", "1 jobs", "One worker")
    join(names, scratch / "long" / "ten.wav", 10 * HOUR_S)
    short, long = (worker_peak_mb(project, scratch / name) for name in ("hours/0.wav", "long/ten.wav"))
    print_row(
        "Peak memory of a worker, 10-hour file",
        f"{long:.0f} MB",
        f"1-hour file: {short:.0f} MB",
        f"{long / short:.2f}",
    )
    single, joined = single_and_joined(model, names, scratch / "f1")
    for kind, apart, together in zip(("Macro", "Micro"), single, joined, strict=True):
        difference = f"Differs by {together - apart:+.3f}"
        print_row(f"{kind} F1, clips joined", f"{together:.3f}", f"Single clips: {apart:.3f}", difference)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
