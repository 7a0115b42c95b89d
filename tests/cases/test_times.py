"""When a recording began, from every kind of tag and name."""

import json

import pytest

from earmark.engine.core.name_times import read_name
from earmark.engine.core.origin import Origin, origin_from_name
from earmark.engine.media.decoding.recorder_tags import read_origin
from earmark.engine.sources.audio import AudioSource
from earmark.engine.workflows.importing.season_files import register_season
from earmark.engine.workflows.learning.find_instances import load_dataset
from earmark.engine.workflows.season.scanning import run as scanning
from earmark.engine.workflows.setup import create_project
from support.commands import run
from support.scans import in_process
from support.sounds import write
from support.tasks import Log, read_csv
from support.wav_chunks import RATE, bext, chunk, comment, guano, wamd, wav

MOTH = "AudioMoth 0123456789ABCDEF"
FIVE = "2023-05-01T05:00:00"
TRIGGERED = f"Recorded at 05:00:00 01/05/2023 (UTC) by {MOTH}. Amplitude threshold was 4%."


def origin_of(tmp_path, name="a.wav", before=b"", after=b"", **options):
    origin, doubts = read_origin(wav(tmp_path / name, before, after, **options))
    return origin.start_time, origin.recorder, "; ".join(doubts)


@pytest.mark.parametrize(
    ("chunks", "start", "recorder"),
    [
        ({"after": wamd("2022-04-09 06:10:00-07:00")}, "2022-04-09T06:10:00-07:00", "S4A07777"),
        ({"before": bext("2021-03-0405:06:07")}, "2021-03-04T05:06:07", None),
    ],
)
def test_inspect_gives_a_song_meters_and_a_broadcast_wavs_start(tmp_path, chunks, start, recorder):
    facts = json.loads(run("inspect", wav(tmp_path / "a.WAV", **chunks), "--json").stdout)
    assert (facts["start_time"], facts["recorder"], facts["warnings"]) == (start, recorder, [])


@pytest.mark.parametrize(
    ("name", "start", "recorder"),
    [
        ("Marsh_20230502_010000_Z.wav", "2023-05-02T01:00:00+00:00", "Marsh"),
        ("Marsh_20230502_010000-09.wav", "2023-05-02T01:00:00-09:00", "Marsh"),
        ("SwiftOne_20230502_010000_-0400.wav", "2023-05-02T01:00:00-04:00", "SwiftOne"),
        (
            "S20240815T091156.982648+1000_E20240815T091157.232648+1000.wav",
            "2024-08-15T09:11:56.982648+10:00",
            "",
        ),
        ("644F4750.WAV", f"{FIVE}+00:00", ""),
        ("100000001.230501050000.wav", FIVE, "100000001"),
        ("2023-05-01-birdnet-05:00:00.wav", FIVE, ""),
        ("55063_2023-05-01_T05-00-00.wav", FIVE, "55063"),
        ("OAK_0+1_20230501$050000.wav", FIVE, "OAK"),
        ("Swift_20230501_050000(-0400).wav", f"{FIVE}-04:00", "Swift"),
        ("2023-05-01T05_00_00+05_30.wav", f"{FIVE}+05:30", ""),
        ("2023-05-01-05-00-00-UTC.wav", f"{FIVE}+00:00", ""),
        ("A_20230501_050000_UTC+2.wav", f"{FIVE}+02:00", "A"),
        ("S20230501T050000500000+1000_E20230501T060000000000+1000.wav", f"{FIVE}.500000+10:00", ""),
        ("20230501T0500Z.wav", f"{FIVE}+00:00", ""),
        ("2023-05-01 05h00.wav", FIVE, ""),
        ("Memo 2023-05-01 at 05.00.00 PM.wav", "2023-05-01T17:00:00", "Memo"),
        ("23-05-2023_05-00-00.wav", "2023-05-23T05:00:00", ""),
        *(
            (f"20230501_050000{rest}.wav", FIVE, "")
            for rest in ("_Zoo", "_-12.2656+144.5564", "_-12dB", "-060000", "-4", "_01", ".5AFCD4F4")
        ),
        *((name, "", "") for name in ("64505470.wav", "644f4750.wav", "DEADBEEF.WAV", "230501_0001.WAV")),
    ],
)
def test_names(name, start, recorder):
    reading = read_name(name)
    assert (origin_from_name(name), reading.doubt) == (Origin(start, recorder), "")


@pytest.mark.parametrize(
    ("name", "start", "doubt"),
    [
        ("01-05-2023_05-00-00.wav", "", "the day or the month first"),
        ("230501_050000.wav", "", "the year first or last"),
        ("20230501_0500.wav", "", "a time or a number"),
        ("64505470.WAV", "", "an AudioMoth's time or a number"),
        ("20230501-050000-01.wav", FIVE, "a UTC offset or a number"),
        ("19700101_000010.WAV", "", "clock was not set"),
    ],
)
def test_a_name_that_reads_two_ways_is_not_guessed_at(tmp_path, name, start, doubt):
    found, _, doubts = origin_of(tmp_path, name)
    assert found == start and doubt in doubts
    assert origin_of(tmp_path, name, after=guano(f"{FIVE}Z"))[::2] == (f"{FIVE}+00:00", "")


@pytest.mark.parametrize("pad", [True, False])
@pytest.mark.parametrize("time", [FIVE, f"{FIVE}Z"])  # Chunks of an odd and an even size.
def test_guano_ends_with_its_chunk(tmp_path, time, pad):
    tag, other = guano(time, pad=pad), chunk(b"JUNK", b"x" * 70_000)
    for chunks in ({"before": tag}, {"before": other + tag}, {"after": tag + other}):
        start, recorder, _ = origin_of(tmp_path, seconds=5, **chunks)
        assert (start[:19], recorder) == (FIVE, "1234")


@pytest.mark.parametrize("stated", [0, 2 * RATE + 44, 0xFFFFFFFF])
def test_tags_are_found_after_samples_of_a_misstated_size(tmp_path, stated):
    assert origin_of(tmp_path, after=wamd(f"{FIVE}-4:00"), stated=stated) == (f"{FIVE}-04:00", "S4A07777", "")


@pytest.mark.parametrize(
    ("name", "chunks", "start", "doubt"),
    [
        ("20230501_050002-0400.wav", guano(FIVE), f"{FIVE}-04:00", ""),
        ("a.wav", guano(FIVE) + wamd("2023-05-01 05:00:00+09:30"), f"{FIVE}+09:30", ""),
        ("20230501_050000+1000.wav", bext("2023-05-0105:00:00"), f"{FIVE}+10:00", ""),
        ("20230501_090000Z.wav", guano(FIVE), "2023-05-01T09:00:00+00:00", "two start times"),
        ("20200101_000000-0400.wav", guano(FIVE), f"{FIVE}-04:00", "two start times"),
        ("20230501_050000.wav", bext("2023-05-0104:00:00"), FIVE, "the time in its name is used"),
        ("230501_050000.wav", bext("2023:05:0105.00.00"), FIVE, ""),
        ("a.wav", bext("2024-01-0112:00:00", "REAPER"), "", ""),
        ("a.wav", bext("0000-00-0000:00:00"), "", ""),
        ("a.wav", wamd("2023-05-01 05:00:00", slowed=10), FIVE, "slowed 10 times"),
        ("a.wav", comment(f"Recorded at 05:00:00 01/05/2023 by {MOTH} at gain 2"), f"{FIVE}+00:00", ""),
        ("19700101_000010.WAV", comment(f"Recorded at 00:00:10 01/01/1970 (UTC) by {MOTH}"), "", "not set"),
        ("20230501_050000.WAV", comment(f"Recorded at 00:00:10 01/01/1970 (UTC) by {MOTH}"), FIVE, "not set"),
        ("owl.wav", comment(TRIGGERED), f"{FIVE}+00:00", "triggered"),
    ],
    ids=lambda value: "tags" if isinstance(value, bytes) else None,
)
def test_tags_and_names_together(tmp_path, name, chunks, start, doubt):
    found, _, doubts = origin_of(tmp_path, name, chunks)
    assert found == start and doubt in doubts and bool(doubts) == bool(doubt)


def test_a_triggered_file_that_was_expanded_needs_no_warning(tmp_path):
    sound = b"\1\2" * 50_000
    assert "triggered" in origin_of(tmp_path, before=comment(TRIGGERED), samples=3 * sound)[2]
    assert not origin_of(tmp_path, before=comment(TRIGGERED), samples=sound + bytes(32_768) + sound)[2]


def test_a_doubt_about_the_time_outlasts_the_analysis(tmp_path, method):
    write(tmp_path / "audio" / "230501_050000.wav", seconds=1)
    project = create_project(tmp_path / "p", tmp_path / "audio", None, Log())
    load_dataset(project, method, Log())
    assert "the year first or last" in project.recordings()[0].info.message


def test_an_offset_reaches_a_resumed_scan_and_an_export(project, analysis, tmp_path, monkeypatch):
    path = write(tmp_path / "season" / "FEN_20230501_050000.wav", [(1, 1.3, 1500)])
    path.write_bytes(path.read_bytes() + wamd("2023-05-01 05:00:00-04:00"))
    monkeypatch.setattr(scanning, "ProcessPool", in_process)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("earmark.engine.sources.audio.read_origin", lambda _: (Origin(FIVE), []))
        scanning.scan(analysis.model, path.parent, tmp_path / "out", Log())
    run("import", project.folder, tmp_path / "out")
    assert scanning.scan(analysis.model, path.parent, tmp_path / "out", Log()).reused == 1
    run("import", project.folder, tmp_path / "out")
    run("export", project.folder, "--what", "detections", "--format", "csv", "--out", tmp_path / "found.csv")
    (row,) = read_csv(tmp_path / "found.csv")
    assert row["clock_time"].startswith("2023-05-01 05:00:0") and row["clock_time"].endswith("-04:00")


def test_a_moved_season_is_recognised_though_its_tags_were_not_read_before(project, tmp_path):
    name = wav(tmp_path / "card" / "FEN_20230501_050000.wav", after=wamd(f"{FIVE}-04:00")).name
    header = AudioSource.at(tmp_path / "card").read_header(name)
    ids = register_season(project, tmp_path / "card", [header._replace(origin=Origin(FIVE, "FEN"))], Log())
    moved = (tmp_path / "card").rename(tmp_path / "disk")
    assert register_season(project, moved, [header], Log()) == ids
    assert project.recordings(ids)[0].details.origin == Origin(f"{FIVE}-04:00", "S4A07777")
