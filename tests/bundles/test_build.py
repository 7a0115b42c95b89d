"""The choices that the app's build makes. packaging/smoke tries the app that comes of them."""

from importlib import import_module
from pathlib import Path

import numpy
import PySide6
import pytest
import soundfile
from PIL import Image


@pytest.fixture
def load(monkeypatch):
    """Import one of the build's modules, which are scripts and no package."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return import_module


@pytest.mark.parametrize(
    ("path", "is_kept"),
    [
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/Qt6Svg.dll", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/QtCore.abi3.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/plugins/styles/libqmacstyle.dylib", True),
        ("onnxruntime/capi/libonnxruntime_providers_shared.so", True),
        ("earmark-0.1.0.dist-info/METADATA", True),
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", False),
        ("PySide6/Qt/lib/QtQuick.framework/Resources/Info.plist", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("onnxruntime/capi/libonnxruntime.1.23.2.dylib", False),
        ("earmark-0.1.0.dist-info/direct_url.json", False),
    ],
)
def test_each_systems_files_are_kept_or_left_out_with_the_links_to_them(load, path, is_kept):
    entries = [(path, f"site/{path}", "BINARY"), ("link", path, "SYMLINK")]
    assert load("contents").wanted(entries) == (entries if is_kept else [])


def test_the_notices_are_of_the_files_that_went_in(load, tmp_path):
    entries = [(module.__name__, module.__file__, "PYMODULE") for module in (soundfile, PySide6)]
    notices = load("notices").write_notices(entries, tmp_path / "notices.txt").read_text(encoding="utf-8")
    listed = notices.partition("=====")[0]
    assert f"soundfile {soundfile.__version__}" in listed and f"numpy {numpy.__version__}" not in listed
    for words in ("GNU LESSER GENERAL PUBLIC", "Erik de Castro", "PYTHON SOFTWARE FOUNDATION", "Bitstream"):
        assert words in notices
    with pytest.raises(SystemExit, match=r"stray\.dll belongs to no package"):
        load("notices").components_of([str(tmp_path / "earmark" / "stray.dll")])


def test_the_uninstaller_names_each_file_and_empties_a_folder_before_removing_it(load, tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    for name in ("a/b/$x.dll", "a.txt"):
        (tmp_path / name).touch()
    assert load("windows.installer").removals(tmp_path) == [
        r'Delete "$INSTDIR\a.txt"',
        r'Delete "$INSTDIR\a\b\$$x.dll"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


@pytest.mark.parametrize(("name", "side"), [("a.ico", 256), ("a.icns", 1024)])
def test_the_icon_is_the_windows_own_on_a_clear_ground(load, tmp_path, name, side):
    with Image.open(load("icons").write_icon(tmp_path / name)) as icon:
        icon.load()
        assert icon.size == (side, side) and icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((side // 2, side // 7)) == pytest.approx((0x1F, 0x6F, 0xB2, 255), abs=2)
