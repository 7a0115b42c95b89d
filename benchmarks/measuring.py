"""Timing work and commands, and printing the results."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Linux's own record, since a child's ru_maxrss starts at its parent's size.
_COMMAND = """
import atexit
atexit.register(lambda: print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]))
from earmark.cli.main import main
main()
"""


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run_command(*arguments: str | Path) -> tuple[float, float]:
    """Seconds for an ``earmark`` command, start-up included, and its peak memory in MB."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _COMMAND, *arguments], capture_output=True, check=True)
    return time.perf_counter() - started, int(done.stdout.split()[-1]) / 1e3
