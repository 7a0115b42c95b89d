"""python -m support.kills PROJECT ROUNDS: kill a process that is editing, again and again, and check."""

import multiprocessing
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.learning.analysis import analyse_current
from support.edits import random_edit, saved_state
from support.tasks import Log

# A fork starts at once, but Windows has none, and Apple's libraries are not safe after one.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def keep_editing(project, analysis, random, pipe):
    """Make random edits for ever, sending each down the pipe once it is saved."""
    analysis = analysis or analyse_current(project, Log(), None)
    known = len(project.history())
    while True:
        analysis = random_edit(project, analysis, random)
        if len(history := project.history()) > known:
            known = len(history)
            pipe.send([history[-1].id, history[-1].summary])


def main(folder, rounds):
    """Run the rounds, and print how many kills, confirmed edits and interrupted commits there were."""
    project, random = ProjectFolder.open(folder), Random(0)
    first, analysis = saved_state(project), analyse_current(project, Log(), None)
    start = earliest = len(project.history())
    kills = total = torn = 0
    for round_ in range(rounds):
        said, writing = PROCESSES.Pipe(duplex=False)
        inherited = analysis if PROCESSES.get_start_method() == "fork" else None
        child = PROCESSES.Process(target=keep_editing, args=(project, inherited, Random(round_), writing))
        child.start()
        writing.close()
        with said:
            confirmed = [said.recv()]
            time.sleep(random.uniform(0, 0.05))
            # Every other kill waits for a commit to be under way, which few would hit by chance.
            deadline = time.monotonic() + 1
            while (
                round_ % 2
                and not (folder / "project.sqlite-journal").exists()
                and time.monotonic() < deadline
            ):
                pass
            child.kill()
            child.join()
            kills += child.exitcode < 0
            with suppress(EOFError):
                while True:
                    confirmed.append(said.recv())
        torn += (folder / "project.sqlite-journal").exists()

        project = ProjectFolder.open(folder)
        saved = [[entry.id, entry.summary] for entry in project.history() if not entry.undone]
        assert saved[start : start + len(confirmed)] == confirmed and len(saved) - start - len(confirmed) in (
            0,
            1,
        )
        analyse_current(project, Log(), analysis)
        saved_state(project)
        total, start = total + len(confirmed), len(saved)
        # Only if every edit was saved whole, with its inverse, does undoing them lead back to the start.
        if round_ % 10 == 9:
            for _ in range(start - earliest):
                project.undo()
            start = earliest
            assert saved_state(project) == first
    print(kills, total, torn)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
