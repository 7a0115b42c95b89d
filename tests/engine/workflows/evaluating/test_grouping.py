"""Folds that keep a folder's or a recordist's recordings together."""

import shutil

import numpy as np
import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.project import settings
from earmark.engine.workflows.evaluating import cross_validation as evaluate_module
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.evaluating.grouping import groupings
from earmark.engine.workflows.evaluating.held_out import held_out_scores
from earmark.engine.workflows.learning import learn
from earmark.engine.workflows.setup.create import create_project
from support.commands import run
from support.tasks import Log


@pytest.fixture
def sites(own_survey):
    """The survey in three folders, with four recordists."""
    rows = ["file,labels,Recordist,Country"]
    for number, row in enumerate((own_survey / "labels.csv").read_text("utf-8").splitlines()[1:]):
        folder = own_survey / "audio" / f"site{number // 8}"
        folder.mkdir(exist_ok=True)
        shutil.move(own_survey / "audio" / f"{number:02}.wav", folder)
        rows.append(f"{row},{'ABCD'[number // 6]},France")
    (own_survey / "labels.csv").write_text("\n".join(rows))
    return create_project(own_survey / "p", own_survey / "audio", own_survey / "labels.csv", Log())


@pytest.mark.parametrize(("group_by", "size"), [("folder", 8), ("recordist", 6)])
def test_a_group_is_never_on_both_sides(sites, method, monkeypatch, group_by, size):
    used, real = [], evaluate_module.cross_validate
    monkeypatch.setattr(
        evaluate_module, "cross_validate", lambda *given: used.append(given[2]) or real(*given)
    )
    assert groupings(sites) == ["recording", "folder", "Recordist"]
    assert evaluate(sites, method, Log(), group_by=group_by).scheme.startswith(f"{24 // size}-fold")
    evaluate(sites, method, Log(), folds=2, group_by=group_by)
    assert all((np.ptp(folds.reshape(-1, size), axis=1) == 0).all() for folds in used) and len(used) == 2


def test_a_folds_file_that_splits_a_group_is_refused(sites, method, tmp_path):
    (tmp_path / "folds.csv").write_text("file,fold\n" + "".join(f"{n:02}.wav,{n // 8}\n" for n in range(24)))
    assert evaluate(sites, method, Log(), tmp_path / "folds.csv", group_by="folder").recordings == 24
    with pytest.raises(
        InputError, match=r"folds\.csv: puts site0/06\.wav and site1/08\.wav .* same Recordist"
    ):
        evaluate(sites, method, Log(), tmp_path / "folds.csv", group_by="Recordist")


def test_recordists_are_kept_apart_until_the_user_chooses_otherwise(sites, method):
    analysis = learn(sites, method, Log())

    def scores(group_by=None):
        return held_out_scores(sites, analysis.model, analysis.dataset, Log(), group_by)

    assert scores().scheme == "4-fold cross-validation grouped by Recordist"
    assert scores().held_out.grouping_note.startswith("No Recordist is on both sides of a test")
    scores("recording")
    assert (scores().scheme, scores().held_out.grouping_note) == ("5-fold cross-validation", "")


def test_folders_that_are_sites_are_kept_apart(sites, method):
    sites.set_setting(settings.COLUMNS, {})
    analysis = learn(sites, method, Log())
    scheme = held_out_scores(sites, analysis.model, analysis.dataset, Log()).scheme
    assert scheme == "3-fold cross-validation grouped by folder"


def test_one_site_cannot_be_kept_apart_and_the_note_says_so(project, analysis):
    project.set_setting(settings.COLUMNS, {"Site": dict.fromkeys(analysis.store.paths, "Heath")})
    evaluation = held_out_scores(project, analysis.model, analysis.dataset, Log())
    assert evaluation.scheme == "5-fold cross-validation"
    assert (
        "not grouped by Site, since the labelled recordings all have one" in evaluation.held_out.grouping_note
    )


def test_the_command_keeps_its_default_and_points_to_the_column(sites):
    result = run("evaluate", sites.folder, "--folds", 2)
    assert "2-fold cross-validation\n" in result.stdout and "add --group-by Recordist" in result.stderr
    assert "--group-by" not in run("evaluate", sites.folder, "--folds", 2, "--group-by", "recording").stderr
