"""A patched snapshot is what reading the project afresh gives, and costs only the rows that changed."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from earmark.engine.core.annotation import Verdict
from earmark.engine.core.box import Box
from earmark.engine.core.detections import VERIFIED
from earmark.engine.core.recording import FileInfo, ReadStatus
from earmark.engine.formats.models.model_file import describe_model
from earmark.engine.project import project_folder
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.snapshot import read_snapshot, snapshot_after_edit
from earmark.engine.workflows.editing.annotate import add_box, give_verdict, set_state
from earmark.engine.workflows.editing.rule_edits import pin_rule
from earmark.engine.workflows.importing.plan import import_files
from earmark.engine.workflows.learning.analysis import analyse_current
from support.edits import random_edit
from support.tasks import Log

BOX = Box(0.5, 0.9, 1000, 2000)


def afresh(project):
    return read_snapshot(project, analyse_current(project, Log()))


def facts(snapshot):
    dataset = snapshot.analysis.dataset
    return {
        "recordings": list(snapshot.recordings.items()),
        "label counts": snapshot.recordings.label_counts,
        "labels in use": snapshot.recordings.labels_in_use,
        "species": snapshot.species,
        "sites": snapshot.sites,
        "history": snapshot.history,
        "runs": snapshot.detections.runs,
        "statuses": snapshot.statuses.tolist(),
        "models": (snapshot.models, snapshot.record, describe_model(snapshot.model)),
        "dataset": (dataset.recordings, dataset.digest),
        "states": {species.label: dataset.states(species.label).tolist() for species in snapshot.species},
        "outdated": snapshot.outdated,
        "cautions": {rule.id: snapshot.cautions(rule) for rule in snapshot.model.rules},
        "outcomes": {rule.id: snapshot.outcomes(rule) for rule in snapshot.model.rules},
    }


def import_detections(project, tmp_path):
    rows = "".join(f"{recording.path},0.5,0.9,Low,0.8\n" for recording in project.recordings())
    (tmp_path / "found.csv").write_text(f"file,start,end,label,confidence\n{rows}", "utf-8")
    import_files(project, [tmp_path / "found.csv"], Log())


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_undos_and_redos_it_equals_a_fresh_reading(project, tmp_path, seed):
    import_detections(project, tmp_path)
    random, snapshot = Random(seed), afresh(project)
    analysis, start = snapshot.analysis, len(project.history())
    for _ in range(30):
        # Several at once are what another program does between two of the window's edits.
        for _ in range(random.choice([1, 1, 2, 4])):
            later = project.history()[start:]
            step = random.choice(["edit", "edit", "undo", "redo"])
            if step == "undo" and any(not entry.undone for entry in later):
                project.undo()
            elif step == "redo" and any(entry.redoable for entry in later):
                project.redo()
            else:
                analysis = random_edit(project, analyse_current(project, Log(), analysis), random)
        snapshot = snapshot_after_edit(snapshot, Log())
        assert facts(snapshot) == facts(afresh(project))


def test_an_edit_that_was_undone_and_forgotten_meanwhile_is_not_left_standing(project):
    add_box(project, 1, BOX, "Wren")
    snapshot = afresh(project)
    project.undo()
    add_box(project, 2, BOX, "Robin")
    assert not snapshot_after_edit(snapshot, Log()).recordings[1].annotations


def test_an_edit_that_was_redone_and_undone_again_meanwhile_shows_who_undid_it_last(project):
    add_box(project, 1, BOX, "Wren")
    project.undo()
    snapshot, other = afresh(project), replace(project, author="Ann")
    other.redo()
    other.undo()
    assert snapshot_after_edit(snapshot, Log()).history[-1].undone_by == "Ann"


def test_files_that_another_program_added_are_seen(project):
    snapshot = afresh(project)
    ProjectFolder.open(project.folder).put_files([("new.wav", None, FileInfo(ReadStatus.OK))])
    paths = [recording.path for recording in snapshot_after_edit(snapshot, Log()).recordings.values()]
    assert "new.wav" in paths


def test_a_verdict_a_rule_edit_and_an_undo_read_no_other_recording(project, tmp_path, monkeypatch):
    import_detections(project, tmp_path)
    before, read, real = afresh(project), set(), project_folder.read_recordings

    def spy(database, ids=None):
        recordings = real(database, ids)
        read.update(recording.id for recording in recordings)
        return recordings

    monkeypatch.setattr(project_folder, "read_recordings", spy)
    give_verdict(project, 3, "Low", BOX, Verdict.YES)
    judged = snapshot_after_edit(before, Log())
    assert judged.recordings.changed_since(before.recordings) == {3}
    assert np.flatnonzero(judged.statuses == VERIFIED).tolist() == [2] and not before.statuses.any()

    rule = judged.model.rules[0]
    pinned = read_snapshot(project, pin_rule(project, judged.analysis, rule.id, True, Log()), judged)
    assert pinned.recordings is judged.recordings and pinned.statuses is judged.statuses
    project.undo()
    assert not snapshot_after_edit(pinned, Log()).model.rule(rule.id).pinned
    assert read == {3}


def test_the_earlier_snapshot_stays_as_it_was(project):
    before = afresh(project)
    expected = facts(afresh(project))
    facts(before)  # Fills whatever it remembers.
    set_state(project, [1, 2, 3], "High", 1)
    assert facts(snapshot_after_edit(before, Log())) != expected
    assert facts(before) == expected
