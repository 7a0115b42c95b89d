"""A label that every recording has: its precision is never printed as a number."""

import json
import re

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from earmark.engine import CRIClassifier, KMeansConcepts, Prism
from earmark.engine.core.recording import ABSENT
from earmark.engine.project.models import current_model
from earmark.engine.workflows.editing.annotate import set_state
from earmark.engine.workflows.editing.species_list import rename_label
from earmark.engine.workflows.learning import learn
from earmark.engine.workflows.setup.create import create_project
from support.commands import run
from support.sounds import run_of, write
from support.tasks import Log, read_csv


@pytest.fixture
def owls(tmp_path, method):
    """A learnt project of six recordings, all of an owl."""
    for number in range(6):
        write(tmp_path / "audio" / f"{number}.wav", run_of(2, 0.3, 0.8, 0.3, 1500), seed=number)
    (tmp_path / "labels.csv").write_text("file,labels\n" + "".join(f"{n}.wav,Owl\n" for n in range(6)))
    project = create_project(tmp_path / "p", tmp_path / "audio", tmp_path / "labels.csv", Log())
    learn(project, method, Log())
    return project


def test_the_commands_say_that_precision_cannot_be_estimated(owls, tmp_path):
    assert "support 6, precision cannot be estimated]" in run("rules", owls.folder).stdout
    assert json.loads(run("rules", owls.folder, "--json").stdout)["without_negatives"] == ["Owl"]
    run("report", owls.folder, "--out", tmp_path / "rules.csv")
    assert {row["without_negatives"] for row in read_csv(tmp_path / "rules.csv")} == {"1"}

    assert "Precision cannot be estimated, since no scored recording" in run("evaluate", owls.folder).stdout
    scores = json.loads(run("evaluate", owls.folder, "--json").stdout)
    owl = scores["labels"]["Owl"]
    assert (owl["precision"], owl["f1"], owl["average_precision"], owl["recall"]) == (None, None, None, 1)
    assert scores["methods"]["rules"]["macro_f1"] is None


def test_printed_rules_say_so_too(owls):
    assert "(support 6, precision cannot be estimated)" in str(current_model(owls).rules)
    bags = [np.array([[0.0, 0.0], [1.0, 1.0]]), np.array([[0.0, 0.0]])] * 6
    model = CRIClassifier(KMeansConcepts(k=2), Prism(), random_state=0).fit(bags, [[1, 1], [1, 0]] * 6)
    precisions = {line[0]: line.partition("precision ")[2] for line in str(model.rules_).splitlines()}
    assert precisions == {"0": "cannot be estimated) in training", "1": "1.00) in training"}


def test_no_report_prints_a_precision(owls, tmp_path):
    for kind in ("html", "pdf", "xlsx"):
        run("report", owls.folder, "--out", tmp_path / f"report.{kind}")
    pages = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    for text in (pages, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "precision cannot be estimated" in text and not re.search(r"precision \d", text)
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    for sheet, heading in (("Species", "Precision"), ("Rules", "Training precision")):
        headings, *rows = book[sheet].values
        assert {row[headings.index(heading)] for row in rows} == {"cannot be estimated"}


def test_it_follows_a_new_name_and_ends_with_the_first_negative(owls, method):
    rename_label(owls, "Owl", "Tawny")
    assert current_model(owls).without_negatives == {"Tawny"}
    set_state(owls, [1], "Tawny", ABSENT)
    assert not learn(owls, method, Log()).model.without_negatives
