"""Writing files where Windows and macOS differ from Linux."""

import errno
import sys
import threading

import pytest

from earmark.engine.core.errors import InputError, os_cause
from earmark.engine.runtime.atomic_files import new_folder, safe_name, write_file

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses this")


@windows_only
def test_a_file_that_another_program_has_open_is_named_and_kept(tmp_path):
    write_file(path := tmp_path / "rules.csv", b"old")
    with path.open("rb"), pytest.raises(InputError, match=r"rules\.csv: .* open in another program"):
        write_file(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    write_file(path := tmp_path / "rules.csv", b"old")
    scanner = threading.Timer(0.05, path.open("rb").close)
    scanner.start()
    write_file(path, b"new")
    scanner.join()
    assert path.read_bytes() == b"new"


@windows_only
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dawn 05:30.csv", "has : in it"),
        ("Wren?/rules.csv", r"has \? in it"),
        ("con.csv", "the device CON"),
        ("Aux/rules.csv", "the device AUX"),
        ("Turdus sp.", "ends in a dot"),
    ],
)
def test_a_name_that_windows_cannot_keep_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_file(tmp_path / name, b"new")
    with pytest.raises(InputError, match=cause), new_folder(tmp_path / name):
        pass
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["Condor.csv", "a/../..b.csv", ".hidden/com10.csv", "Mésange [2].csv"])
def test_names_that_only_look_forbidden_are_written(tmp_path, name):
    write_file(tmp_path / name, b"new")
    assert (tmp_path / name).read_bytes() == b"new"


def test_a_label_gives_a_name_that_every_system_takes():
    labels = ["CON", "lpt¹", "Turdus sp.", 'a<b>:"c"/d\\e|f?*', "Condor"]
    assert list(map(safe_name, labels)) == ["CON_", "lpt¹_", "Turdus_sp", "a_b_c_d_e_f", "Condor"]


@pytest.mark.parametrize("note", [".DS_Store", "desktop.ini", "Thumbs.db"])
def test_a_folder_that_looks_empty_in_finder_or_explorer_can_be_filled(tmp_path, note):
    write_file(tmp_path / "clips" / note, b"view")
    with new_folder(tmp_path / "clips") as draft:
        (draft / "a.wav").touch()
    assert {path.name for path in (tmp_path / "clips").iterdir()} == {note, "a.wav"}
    with pytest.raises(InputError, match="already exists"), new_folder(tmp_path / "clips"):
        pass


@pytest.mark.parametrize(
    ("system", "number", "path", "cause"),
    [
        ("win32", errno.ENOENT, "C:\\" + "site\\" * 52, "too long for Windows"),
        ("win32", errno.ENOENT, "C:\\site", "as the system says"),
        ("win32", errno.EACCES, "C:\\site", "open in another program"),
        ("darwin", errno.EPERM, "/Volumes/card", "Privacy & Security"),
        ("linux", errno.EPERM, "/media/card", "as the system says"),
    ],
)
def test_a_systems_misleading_words_are_put_right(monkeypatch, system, number, path, cause):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        said = os_cause(OSError(number, "As the system says", path))
    assert cause in said
