"""Models and workbooks from strangers: no code runs, nothing escapes, and the limits hold."""

import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings

from earmark.engine.core.errors import InputError
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.formats.reading import read_any
from earmark.engine.runtime import limits
from support.commands import run
from support.mutations import MUTATIONS, mutated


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
def test_a_mangled_model_loads_or_gives_our_own_error(analysis, tmp_path_factory, member, edits):
    path = tmp_path_factory.getbasetemp() / "mangled.earmark-model"
    repacked(analysis, path, **({member: lambda content: mutated(content, edits)} if member else {}))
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
