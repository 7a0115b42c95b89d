"""Folds that keep a folder's or a recordist's recordings together."""

import shutil

import numpy as np
import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.workflows.evaluating import cross_validation as evaluate_module
from earmark.engine.workflows.evaluating.cross_validation import evaluate
from earmark.engine.workflows.evaluating.grouping import groupings
from earmark.engine.workflows.setup.create import create_project
from support.tasks import Log


@pytest.fixture
def sites(own_survey):
    """The survey in three folders, with four recordists."""
    rows = ["file,labels,Recordist,Country"]
    for number, row in enumerate((own_survey / "labels.csv").read_text().splitlines()[1:]):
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
