"""Folders as drives really hold them, and audio whose header or decoder cannot be trusted."""

import json
import os
import threading
import unicodedata

import numpy as np
import pytest
import soundfile

from earmark.engine.core.errors import InputError
from earmark.engine.core.name_forms import spelt_as_known
from earmark.engine.media.decoding import opening, time_limit
from earmark.engine.media.decoding.audio import AudioFile, probe, read_span
from earmark.engine.media.folders import IMAGE_SUFFIXES, find_audio, find_files
from earmark.engine.project.project_folder import ProjectFolder
from earmark.engine.project.sites import folder_sites
from earmark.engine.sources.audio import AudioSource
from earmark.engine.workflows.importing.scans import import_scan
from earmark.engine.workflows.season.scanning import run as scanning
from earmark.engine.workflows.setup import create_project, relink, reload_recordings
from support.commands import run
from support.scans import calls, in_process
from support.sounds import recording, write
from support.tasks import Log, read_csv
from support.wav_chunks import RATE, guano, wav

FORMS = [("NFD", "NFC"), ("NFC", "NFD")]


@pytest.fixture
def scan(analysis, tmp_path, monkeypatch):
    """Scans a folder into ``tmp_path/out`` in this process, and returns the summary."""
    monkeypatch.setattr(scanning, "ProcessPool", in_process)
    return lambda folder, **options: scanning.scan(analysis.model, folder, tmp_path / "out", Log(), **options)


def scanned_files(tmp_path):
    return {row["file"]: (row["status"], row["message"]) for row in read_csv(tmp_path / "out" / "files.csv")}


def change_form(folder, form):
    """Rename all that is under a folder, as copying between macOS and Windows may."""
    for path in sorted(folder.rglob("*"), reverse=True):
        path.rename(path.with_name(unicodedata.normalize(form, path.name)))


def test_system_folders_are_no_species(tmp_path):
    systems = ("$RECYCLE.BIN", "$Recycle.Bin/S-1-5", "#recycle", "Wren/@eaDir", "System Volume Information")
    for folder in ("Wren", "Robin", *systems):
        wav(tmp_path / "drive" / folder / "a.wav")
        (tmp_path / "drive" / folder / "a.png").touch()
    project = create_project(tmp_path / "p", tmp_path / "drive", None, Log())
    assert sorted(each.labels for each in project.recordings()) == [("Robin",), ("Wren",)]
    assert find_files(tmp_path / "drive", IMAGE_SUFFIXES, Log()) == ["Robin/a.png", "Wren/a.png"]


def test_videos_are_mentioned_and_an_audacity_projects_blocks_are_not_recordings(tmp_path):
    for name in ("a.au", "e0000a1f.au", "owl.MP4"):
        (tmp_path / name).touch()
    assert find_audio(tmp_path, log := Log()) == ["a.au"]
    assert "1 video left out: owl.MP4" in log.text


def test_audio_that_cannot_be_read_is_listed_as_failed(tmp_path, scan):
    audio = write(tmp_path / "audio" / "ok.wav").parent
    (audio / "a.wv").write_bytes(b"wvpk" + bytes(99))
    said = run("new", tmp_path / "p", audio).stderr
    assert "a.wv: skipped: WV files cannot be decoded; convert it to WAV or FLAC" in said
    (audio / "b.APE").write_bytes(b"MAC " + bytes(99))
    project = ProjectFolder.open(tmp_path / "p")
    assert reload_recordings(project, Log()) == 1
    expected = {"a.wv": "failed", "b.APE": "failed", "ok.wav": "ok"}
    assert {each.path: each.info.status for each in project.recordings()} == expected
    scan(audio)
    assert {name: status for name, (status, _) in scanned_files(tmp_path).items()} == expected


@pytest.mark.parametrize("after", [b"", guano("2023-05-01T05:00:00")], ids=["bare", "tagged"])
@pytest.mark.parametrize("stated", [2 * RATE + 44, 2 * RATE + 36, 2 * RATE - 36, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_whose_size_is_a_placeholder_or_counts_its_header_is_whole(tmp_path, stated, after):
    path = wav(tmp_path / "a.wav", after=after, stated=stated)
    facts = json.loads(run("inspect", path, "--json").stdout)
    assert [facts[key] for key in ("format", "seconds", "status", "warnings")] == ["WAV", 1, "ok", []]
    assert np.array_equal(read_span(path, 0, 2)[0], read_span(wav(tmp_path / "b.wav"), 0, 2)[0])
    source = AudioSource.at(tmp_path)
    assert source.stamp("a.wav", "").endswith("-length") and not source.stamp("b.wav", "").endswith("-length")


def test_a_wav_that_lost_a_little_is_still_cut_short(tmp_path):
    path = wav(tmp_path / "a.wav")
    path.write_bytes(path.read_bytes()[:-400])
    assert probe(path).message == "is cut short: 0.97 s remain of 1.00 s"


@pytest.mark.parametrize(("rate", "channels", "seconds"), [(8000, 1, 2), (11_025, 2, 1.9), (250_000, 1, 2.2)])
@pytest.mark.parametrize("id3", [b"", b"ID3\3\0\0\0\0\0\x20" + bytes(32)], ids=["bare", "id3"])
def test_a_flac_whose_header_states_too_little_is_recovered(tmp_path, rate, channels, seconds, id3):
    path = tmp_path / "a.flac"
    soundfile.write(path, np.tile(recording([], seconds, rate)[:, None], channels), rate)
    whole, content = read_span(path, 0, 9)[0], path.read_bytes()
    assert probe(path).message == ""
    path.write_bytes(id3 + content[:22] + rate.to_bytes(4) + content[26:])
    info = probe(path)
    assert (info.status, info.message) == (
        "ok",
        f"its header states 1.00 s, but {seconds:.2f} s were recovered",
    )
    assert np.array_equal(read_span(path, 0, 9)[0], whole)
    assert np.array_equal(read_span(path, 1, 9)[0], whole[rate:])
    assert AudioSource.at(tmp_path).stamp("a.flac", "").endswith("-length")


@pytest.mark.parametrize("lengths", [(1, 1), (1, 3), (20, 20), (20, 20, 20), (9, 9, 9, 9), (20, 3), (3, 20)])
def test_flac_files_joined_end_to_end_are_said_to_be(tmp_path, lengths):
    path, parts = tmp_path / "a.flac", []
    for seed, seconds in enumerate(lengths):
        soundfile.write(path, np.random.default_rng(seed).normal(0, 0.1, seconds * 16_000), 16_000)
        parts.append(path.read_bytes())
    assert probe(path).status == "ok"
    path.write_bytes(b"".join(parts))
    info = probe(path)
    assert (info.status, info.seconds) == ("partial", lengths[0]) and "joined end to end" in info.message


@pytest.mark.parametrize(
    ("name", "mark", "offset"), [("a.aiff", b"SSND", 4), ("a.caf", b"data", 8), ("a.au", b".snd", 8)]
)
def test_other_headers_that_state_too_little_bring_a_warning(tmp_path, name, mark, offset):
    path = write(tmp_path / name, rate=RATE)
    assert probe(path).message == ""
    content = path.read_bytes()
    at = content.index(mark) + offset
    path.write_bytes(content[:at] + (2 * RATE).to_bytes(4) + content[at + 4 :])
    assert probe(path).status == "partial" and "may be audio" in probe(path).message


@pytest.mark.parametrize(("before", "after"), FORMS)
def test_a_project_keeps_files_whose_names_change_form(tmp_path, before, after):
    drive = tmp_path / "drive"
    for seed, name in enumerate(("Mésange/été.wav", "Rougegorge/forêt.wav")):
        write(drive / "données" / name, seconds=0.2, seed=seed)
    change_form(drive, before)
    project = create_project(tmp_path / "p", next(drive.iterdir()), None, Log())
    recordings = project.recordings()
    assert recordings[0].labels == ("Mésange",)
    change_form(drive, after)
    assert all(probe(project.library().track(each.path)).status == "ok" for each in recordings)
    assert reload_recordings(project, log := Log()) == 0
    moved = next(drive.iterdir()).rename(tmp_path / "moved")
    assert relink(project, moved, log) == "Found 2 of 2 recordings."
    assert project.recordings() == recordings and not log.warnings


@pytest.mark.parametrize(("before", "after"), FORMS)
def test_a_season_whose_names_change_form_is_not_scanned_stored_or_added_again(
    project, tmp_path, scan, before, after
):
    season, store = tmp_path / "season", tmp_path / "store"
    calls(season / "Étang" / "héron.wav", [1], 2)
    change_form(season, before)
    scan(season, store=store)
    import_scan(project, tmp_path / "out", Log())
    recordings, stored = project.recordings(), sorted(store.rglob("*"))
    change_form(season, after)
    summary = scan(season, store=store)
    assert (summary.reused, summary.detections, sorted(store.rglob("*"))) == (1, 1, stored)
    import_scan(project, tmp_path / "out", Log())
    assert project.recordings() == recordings and len(project.runs()) == 1


def test_both_forms_are_one_site_but_two_files_where_both_exist():
    joined, apart = (unicodedata.normalize(form, "Étang") for form in ("NFC", "NFD"))
    assert set(folder_sites([f"{joined}/a.wav", f"{apart}/b.wav", "Wood/c.wav"]).values()) == {joined, "Wood"}
    assert spelt_as_known([joined, apart], [apart]) == [joined, apart]


@pytest.mark.parametrize("step", ["__init__", "read"])
def test_a_file_that_hangs_its_decoder_fails_alone(tmp_path, scan, monkeypatch, step):
    calls(tmp_path / "season" / "ok.flac", [1], 2)
    write(tmp_path / "season" / "bad.flac", rate=16_000)
    release, hung, real = threading.Event(), threading.Event(), getattr(opening._SequentialFile, step)

    def hanging(stream, *arguments, **options):
        result = real(stream, *arguments, **options)
        if stream.samplerate == 16_000:
            assert not hung.is_set()
            hung.set()
            release.wait()
            assert not stream.closed
        return result

    class Impatient(time_limit.Future):
        """Time flies, but only once the decoder hangs."""

        def exception(self, timeout=None):
            fails = hung.is_set() and all(each.done() for each in time_limit._hung.values())
            return super().exception(0 if fails else timeout)

    monkeypatch.setattr(opening._SequentialFile, step, hanging)
    monkeypatch.setattr(time_limit, "Future", Impatient)
    try:
        assert scan(tmp_path / "season").detections == 1
        files = scanned_files(tmp_path)
        assert files["ok.flac"] == ("ok", "") and files["bad.flac"][0] == "failed"
        assert "made its decoder hang" in files["bad.flac"][1]
        with pytest.raises(InputError, match="made its decoder hang"):
            AudioFile(tmp_path / "season" / "bad.flac")
    finally:
        release.set()
    assert [each.exception(None) for each in time_limit._hung.values()] == [None] * len(time_limit._hung)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no pipes among its files")
def test_a_pipe_named_like_a_recording_fails_at_once(tmp_path, scan):
    audio = write(tmp_path / "audio" / "ok.wav").parent
    os.mkfifo(audio / "pipe.wav")
    assert "pipe.wav: skipped: cannot be opened: it is a pipe" in run("new", tmp_path / "p", audio).stderr
    scan(audio)
    assert scanned_files(tmp_path)["pipe.wav"][0] == "failed"
