"""The summary of a project's recordings: sites, sample rates, damage and duplicates."""

import json
import shutil

from support.commands import run
from support.sounds import write


def test_the_intake_summary(tmp_path):
    audio = tmp_path / "audio"
    first = write(audio / "wood" / "S4A_20240501_233000.wav", seconds=36, rate=8000)
    write(audio / "pond" / "x.flac", seconds=18, rate=16_000)
    shutil.copy(first, audio / "pond" / "copy.wav")
    (audio / "pond" / "empty.wav").touch()
    (tmp_path / "l.csv").write_text("file,labels\nx.flac,Wren\ncopy.wav,\n")
    (tmp_path / "s.csv").write_text("recorder,site\ns4a,Old wood\n")
    run("new", tmp_path / "p", audio, "--labels", tmp_path / "l.csv", "--time-zone", "UTC+2")
    intake = json.loads(run("intake", tmp_path / "p", "--json").stdout)
    assert [(s["site"], s["files"], s["hours"], s["first"]) for s in intake["sites"]] == [
        ("pond", 2, 0.015, None),
        ("wood", 1, 0.01, "2024-05-01"),
    ]
    assert (intake["sample_rates"], list(intake["damaged"])) == ({"8000": 2, "16000": 1}, ["pond/empty.wav"])
    assert intake["duplicates"] == [["pond/copy.wav", f"wood/{first.name}"]] and intake["unlabelled"] == [
        f"wood/{first.name}"
    ]
    run("import", tmp_path / "p", tmp_path / "s.csv")
    assert "Old wood: 1 file, 0.01 h" in run("intake", tmp_path / "p").stdout
