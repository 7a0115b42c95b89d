"""Scanning in tests, and a job whose workers meet with accidents."""

import os
import time
from contextlib import nullcontext
from pathlib import Path

from earmark.engine.workflows.season.scanning import tasks
from earmark.engine.workflows.season.scanning.job import ScanJob
from support.sounds import PITCHES, write

TABLES = ("files.csv", "scores.csv", "detections.csv")


def tables(out):
    """Return the bytes of a scan's three tables."""
    return [(out / name).read_bytes() for name in TABLES]


def calls(path, starts_s, seconds, label="Low", **options):
    """Write a recording with a label's tone at each of these moments."""
    return write(path, [(at, at + 0.3, PITCHES[label]) for at in starts_s], seconds, **options)


class InProcess:
    """Stands in for the pool where starting a worker would take most of a test's time."""

    workers = slots = 1

    def __init__(self, job):
        self.job, self.done = job, []

    def warm_up(self, workers):
        pass

    def submit(self, ticket, task, batch):
        self.done.append((ticket, task(self.job, batch)))

    def finished(self, timeout_s):
        done, self.done = self.done, []
        return done


def in_process(job, size):
    """Stand in for `ProcessPool`."""
    return nullcontext(InProcess(job))


def fatal_blocks(job: ScanJob, blocks):
    """A file called ``fatal`` takes its worker down, as a crashing decoder would."""
    if any("fatal" in block.file.path for block in blocks):
        os._exit(139)
    return tasks.scan_blocks(job, blocks)


def signed_blocks(job: ScanJob, blocks):
    """Each worker leaves its process id beside the season, and waits there until it is told to go on."""
    gate = Path(job.root).parent / "gate"
    (gate / str(os.getpid())).touch()
    deadline = time.monotonic() + 180
    while not (gate / "open").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return tasks.scan_blocks(job, blocks)
