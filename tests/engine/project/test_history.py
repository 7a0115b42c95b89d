"""Undo, redo and the history, through random edits, failures and killed processes."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from earmark.engine.catalogue import choose_method
from earmark.engine.core.box import Box
from earmark.engine.core.errors import InputError
from earmark.engine.core.recording import ABSENT
from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.workflows.editing.annotate import add_box, set_state
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse, analyse_current
from earmark.engine.workflows.learning.learn_rules import learn
from support.edits import random_edit, saved_state
from support.processes import child_environment
from support.tasks import Log

BOX = Box(0.1, 1 / 3, 1000, 2000)


def standing(project):
    return [entry.summary for entry in project.history() if not entry.undone]


@pytest.mark.parametrize("chosen", [choose_method(), choose_method("shape", "kmeans", "prism", {"k": 4})])
def test_random_edits_are_undone_and_redone_state_by_state(project, chosen):
    learn(project, chosen, Log())

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, 2**32), st.integers(5, 25))
    def check(seed, count):
        with TemporaryDirectory(dir=project.folder.parent) as scratch:
            own = ProjectFolder.open(Path(shutil.copytree(project.folder, Path(scratch, "p"))))
            analysis, random, states = analyse_current(own, Log(), None), Random(seed), {}
            for _ in range(count + 1):
                # A refused edit, or one that changes nothing, must leave the state as it was.
                assert states.setdefault(len(standing(own)), now := saved_state(own)) == now
                analysis = random_edit(own, analysis, random)
            states[len(standing(own))] = saved_state(own)

            # What the app holds after all those edits is what a new start would give.
            afresh = analyse(own, current_model(own), Log())
            assert (afresh.model.rules, afresh.dataset.recordings) == (
                analysis.model.rules,
                analysis.dataset.recordings,
            )
            for rule in afresh.model.rules:
                assert np.allclose(
                    *(its.findings.fired[rule.id].scores for its in (afresh, analysis)), atol=1e-4
                )

            first, *later = sorted(states)
            for step, expected in (
                (ProjectFolder.undo, [first, *later[:-1]][::-1] * bool(later)),
                (ProjectFolder.redo, later),
            ):
                for depth in expected:
                    step(ProjectFolder.open(own.folder))
                    assert saved_state(own) == states[depth]

    check()


def test_an_edit_says_who_and_when_and_so_does_its_undoing(project):
    started = datetime.now(UTC).replace(microsecond=0)
    add_box(replace(project, author="Ada"), 1, BOX, "Low")
    (box,) = project.recordings([1])[0].annotations
    assert (box.author, box.box) == ("Ada", BOX) and datetime.fromisoformat(box.made) >= started
    assert replace(project, author="Bo").undo() == "Drew a box for Low in 00.wav at 0.10 s"
    entry = project.history()[-1]
    assert (entry.author, entry.made, entry.undone_by, entry.redoable) == ("Ada", box.made, "Bo", True)
    project.redo()
    assert project.recordings([1])[0].annotations == (box,)


def test_a_new_edit_ends_the_chance_to_redo(project):
    add_box(project, 1, BOX)
    project.undo()
    set_state(project, [2], "Low", ABSENT)
    with pytest.raises(InputError, match="nothing to redo"):
        project.redo()
    project.undo()
    assert project.undo().startswith("Learnt") and project.current_model() is None
    with pytest.raises(InputError, match="nothing to undo"):
        project.undo()


def test_an_import_is_one_edit_and_repeating_it_is_none(project, tmp_path):
    before, table = saved_state(project), tmp_path / "more.csv"
    table.write_text("file,labels,site\n00.wav,Wren,a\n01.wav,,b\n")
    for _ in range(2):
        import_files(project, [table], Log())
    assert len(project.history()) == 2 and project.recordings([1])[0].labels == ("Wren",)
    project.undo()
    assert saved_state(project) == before


def test_a_failed_edit_leaves_nothing(project):
    before = saved_state(project)
    with pytest.raises(ZeroDivisionError), project.editing("Half") as edit:
        edit.set_state(1, "Wren", 1)
        edit.set_state(2, "Wren", 1 // 0)
    assert saved_state(project) == before and len(project.history()) == 1


@pytest.mark.parametrize(
    "changes", ["rubbish", '[["history", null, {"id": 9}]]', '[["labels", null, {"x": 9}]]']
)
def test_a_damaged_history_is_named_and_changes_nothing(project, changes):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as database, database:
        database.execute("UPDATE history SET changes = ?", (changes,))
    before = saved_state(project)
    with pytest.raises(InputError, match=r"project\.sqlite: cannot be used: its history is damaged"):
        project.undo()
    assert saved_state(project) == before


def test_kills_lose_no_confirmed_edit(published_project, method):
    """The rounds run in a process of their own, since one that has started Qt or threads cannot fork."""
    learn(published_project, method, Log())  # So that there is a model of each method to restore.
    rounds = 100 if sys.platform == "linux" else 10  # Elsewhere each round has to start Python.
    command = [sys.executable, "-m", "support.kills", str(published_project.folder), str(rounds)]
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    done = subprocess.run(
        command, env=child_environment() | threads, capture_output=True, text=True, timeout=1800
    )
    assert done.returncode == 0, done.stderr
    kills, confirmed, mid_transaction = map(int, done.stdout.split())
    assert kills == rounds and confirmed >= rounds and mid_transaction > 0
