"""Moved files, full disks, damage and strangers' files."""

import io
import json
import pickle
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings

from earmark.engine.core.box import Box
from earmark.engine.core.errors import InputError
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.formats.reading import read_any
from earmark.engine.project import database
from earmark.engine.project.models import current_model
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.runtime import limits
from earmark.engine.workflows.editing.annotate import add_box
from earmark.engine.workflows.learning.analysis import analyse
from earmark.engine.workflows.setup.create import reload_recordings
from support.commands import run
from support.edits import snapshot
from support.mutations import MUTATIONS, mutated
from support.sounds import write
from support.tasks import Log

BOX = Box(0.2, 0.5, 1300, 1700)


def test_relinking_finds_moved_and_renamed_files_by_fingerprint(own_survey, learn_own_survey, tmp_path):
    project = learn_own_survey()
    add_box(project, 2, BOX, "Low")
    moved = (own_survey / "audio").rename(tmp_path / "drive")
    assert "R1" in run("rules", project.folder).stdout
    assert "relink it" in run("learn", project.folder, status=1).stderr
    write(tmp_path / "other" / "00.wav", seed=99)
    assert "1 file there only share" in run("relink", project.folder, tmp_path / "other", status=1).stderr
    (moved / "may").mkdir()
    (moved / "01.wav").rename(moved / "may" / "dawn.wav")
    (moved / "02.wav").unlink()
    write(moved / "03.wav", seed=98)
    result = run("relink", project.folder, moved)
    assert "Found 22 of 24 recordings, 1 of them under another name" in result.stdout
    assert "not found: 02.wav" in result.stderr and "may not fit: 03.wav" in result.stderr
    (renamed,) = project.recordings([2])
    assert (renamed.path, renamed.annotations[0].box) == ("may/dawn.wav", BOX)
    assert len(analyse(project, current_model(project), Log()).dataset.recordings) == 23
    project.undo()
    assert project.recordings([2])[0].path == "01.wav" and not project.source_folder().exists()


def test_a_changed_file_is_reported_until_it_is_reloaded(own_survey, learn_own_survey):
    project = learn_own_survey()
    write(own_survey / "audio" / "05.wav", seed=99)
    for _ in range(2):
        analyse(project, current_model(project), log := Log())
        assert "1 file changed since being added" in log.text and "05.wav" in log.text
    assert json.loads(run("intake", project.folder, "--json").stdout)["changed"] == ["05.wav"]
    reload_recordings(project, Log())
    analyse(project, current_model(project), log := Log())
    assert not log.warnings


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "the disk is full"), ("query_only = ON", "is read-only")]
)
def test_a_full_disk_or_a_read_only_folder_is_named_and_nothing_is_lost(
    project, tmp_path, monkeypatch, pragma, message
):
    before, connect = snapshot(project), sqlite3.connect
    (tmp_path / "00.txt").write_text("".join(f"{n / 1000}\t1.9\tOwl\n" for n in range(1000)))

    def limited(*arguments):
        connection = connect(*arguments)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    monkeypatch.setattr(sqlite3, "connect", limited)
    assert message in run("import", project.folder, tmp_path / "00.txt", status=1).stderr
    assert "R1" in run("rules", project.folder).stdout
    monkeypatch.undo()
    assert snapshot(project) == before


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the size of files")
@pytest.mark.parametrize("layout", ["csv", "raven", "clips", "model"])
def test_an_export_that_runs_out_of_room_leaves_what_was_there(project, tmp_path, layout):
    (out := tmp_path / "out").mkdir()
    (out / "old.csv").write_text("kept")
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)); "
        "from earmark.cli.main import main; main()"
    )
    target = out / ("new" if layout in ("raven", "clips") else "old.csv")
    command = [
        sys.executable,
        "-B",
        "-c",
        limited,
        "export",
        project.folder,
        "--format",
        layout,
        "--out",
        target,
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1 and f"{target}" in result.stderr and "cannot be written" in result.stderr
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("old.csv", "kept")]


def test_a_project_that_another_program_is_changing_says_so(project, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_S", 0.01)
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(InputError, match="being changed by another program"):
            add_box(project, 1, BOX)


def test_a_damaged_cache_is_made_again_and_a_damaged_model_is_named(project, analysis):
    for path in project.cache_folder.rglob("*-*-*"):
        path.write_bytes(path.read_bytes()[:-9])
    again = analyse(project, current_model(project), Log())
    assert again.dataset.identities() == analysis.dataset.identities()
    project.model_path(1).with_suffix(".npz").write_bytes(b"PK\x03\x04 rubbish")
    assert "0001.json: is damaged" in run("rules", project.folder, status=1).stderr
    run("learn", project.folder)
    assert "R1" in run("rules", project.folder).stdout


def repacked(analysis, path, **members):
    pack_model(analysis.model, path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, members.get(name.rpartition(".")[2], lambda same: same)(content))
        archive.writestr("../escaped.txt", "x")
    return path


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_strangers_model_runs_no_code_and_writes_nothing_outside(project, analysis, tmp_path):
    trap, arrays = tmp_path / "sprung", io.BytesIO()
    np.savez(arrays, **{"D1.centres": np.array([Trap(trap)], object)})
    for content in (arrays.getvalue(), pickle.dumps(Trap(trap))):
        path = repacked(analysis, tmp_path / "m.earmark-model", npz=lambda _, content=content: content)
        assert "is damaged" in run("import", project.folder, path, status=1).stderr
    path = repacked(
        analysis,
        path,
        json=lambda text: text.replace(b'"Low"', b'"../../../Low"').replace(b'"C1"', b'"../../C1"'),
    )
    run("import", project.folder, path)
    run("export", project.folder, "--format", "clips", "--out", tmp_path / "a" / "clips")
    run(
        "export",
        project.folder,
        "--format",
        "fragments",
        "--concept",
        "../../C1",
        "--out",
        tmp_path / "a" / "sounds",
    )
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a", "m.earmark-model", "tones.earmark"]
    assert sorted(each.name for each in (tmp_path / "a").iterdir()) == ["clips", "sounds"]


@pytest.mark.parametrize("member", ["json", "npz", None])
@settings(max_examples=50)
@given(edits=MUTATIONS)
def test_a_mangled_model_loads_or_gives_our_own_error(_learnt, tmp_path_factory, member, edits):
    path = tmp_path_factory.getbasetemp() / "mangled.earmark-model"
    repacked(_learnt[1], path, **({member: lambda content: mutated(content, edits)} if member else {}))
    path.write_bytes(mutated(path.read_bytes(), [] if member else edits))
    try:
        assert load_model(path).labels
    except InputError as error:
        assert error.path == str(path)


def workbook(path):
    book = openpyxl.Workbook()
    for row in (["file", "labels"], *[["a.wav", "Wren"]] * 300):
        book.active.append(row)
    book.save(path)
    return path


def test_a_workbook_does_not_expand_entities(tmp_path):
    with (
        zipfile.ZipFile(workbook(tmp_path / "a.xlsx")) as source,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as copy,
    ):
        for name in source.namelist():
            content = source.read(name)
            if b"Wren" in content:
                content = b'<!DOCTYPE a [<!ENTITY e "Owl">]>' + content.replace(b"Wren", b"&e;")
            copy.writestr(name, content)
    with pytest.raises(InputError, match="is damaged"):
        read_any(tmp_path / "b.xlsx")


def test_files_beyond_the_limits_are_refused(analysis, tmp_path, monkeypatch):
    (table := tmp_path / "t.csv").write_text("file,labels\n" + "a.wav,Wren\n" * 300)
    book = workbook(tmp_path / "t.xlsx")
    monkeypatch.setattr(limits, "TABLE_ROWS", 299)
    for path in (table, book):
        with pytest.raises(InputError, match="more than the limit of 299 rows"):
            read_any(path)
    monkeypatch.setattr(limits, "TABLE_BYTES", 2 * book.stat().st_size)
    with pytest.raises(InputError, match="the limit for an unpacked workbook"):
        read_any(book)
    monkeypatch.setattr(limits, "MODEL_BYTES", 1 << 20)
    arrays = io.BytesIO()
    np.savez_compressed(arrays, zeros=np.zeros(1 << 20))
    for content in (arrays.getvalue(), bytes(1 << 21)):
        with pytest.raises(InputError, match="the limit for a model's arrays is 1 MiB"):
            load_model(repacked(analysis, tmp_path / "m", npz=lambda _, content=content: content))


def test_feature_bags_can_be_relinked_too(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "b.csv").write_text("bag,label,x\n1,1,0.5\n2,0,0.7\n")
    run("new", tmp_path / "p", tmp_path / "old" / "b.csv")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert "Found 2 bags" in run("relink", tmp_path / "p", tmp_path / "new").stdout
    assert ProjectFolder.open(tmp_path / "p").source().place.exists()
