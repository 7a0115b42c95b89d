"""When and by which recorder a file was made, from its name and its metadata."""

import struct

import pytest
import soundfile

from earmark.engine.core.errors import SettingError
from earmark.engine.core.origin import Origin, later, origin_from_name, time_zone
from earmark.engine.media.decoding.recorder_tags import read_origin
from support.sounds import write

MOTH = "AudioMoth 24E144055E080032"


@pytest.mark.parametrize(
    ("name", "start", "recorder"),
    [
        ("site/20240501_053000.WAV", "2024-05-01T05:30:00", ""),
        ("S4A03895_20190522_060000.wav", "2019-05-22T06:00:00", "S4A03895"),
        ("SM3__0+1__20150602$041500.wav", "2015-06-02T04:15:00", "SM3"),
        ("PC1_20090606_050012_0010.wav", "2009-06-06T05:00:12", "PC1"),
        ("SWIFT2_20230411_050000Z.wav", "2023-04-11T05:00:00+00:00", "SWIFT2"),
        ("20210314T063000+1000_Gorge.flac", "2021-03-14T06:30:00+10:00", ""),
        ("pond 2024-05-01 05.30.00.wav", "2024-05-01T05:30:00", "pond"),
        *((name, "", "") for name in ("XC125458.ogg", "20241341_053000.wav", "20240501/a.wav")),
    ],
)
def test_times_in_names(name, start, recorder):
    assert origin_from_name(name) == Origin(start, recorder)


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
@pytest.mark.parametrize(
    ("zone", "offset"), [("UTC", "+00:00"), ("UTC-3:30", "-03:30"), ("UTC+10", "+10:00")]
)
def test_an_audiomoth_comment_comes_before_the_name(tmp_path, suffix, zone, offset):
    with soundfile.SoundFile(path := tmp_path / f"20200101_000000{suffix}", "w", 8000, 1) as file:
        file.comment = f"Recorded at 19:31:30 03/09/2024 ({zone}) by {MOTH} at medium gain."
        file.write([0.0] * 99)
    assert read_origin(path) == (Origin(f"2024-09-03T19:31:30{offset}", MOTH), [])


@pytest.mark.parametrize(
    ("stamp", "start"),
    [
        ("2022-06-01 21:15:02-4:00", "2022-06-01T21:15:02-04:00"),
        ("2022-06-01T21:15:02", "2022-06-01T21:15:02"),
        ("1970-01-01T00:00:09Z", ""),
    ],
)
def test_guano_after_the_samples(tmp_path, stamp, start):
    text = f"GUANO|Version: 1.0\nModel: Mini\nSerial: SMU01\nTimestamp: {stamp}\n".encode()
    path = write(tmp_path / "a.wav", seconds=9)
    path.write_bytes(path.read_bytes() + b"guan" + struct.pack("<I", len(text)) + text)
    origin, doubts = read_origin(path)
    assert (origin, bool(doubts)) == (Origin(start, "Mini SMU01"), not start)


def test_the_projects_zone_places_bare_times_and_converts_the_others():
    paris = time_zone("europe/paris")
    assert str(Origin("2024-05-01T05:00:00").start(paris)) == "2024-05-01 05:00:00+02:00"
    assert str(Origin("2024-05-01T05:00:00+00:00").start(time_zone("UTC-3"))) == "2024-05-01 02:00:00-03:00"
    assert str(later(Origin("2024-03-31T01:30:00").start(paris), 3600)) == "2024-03-31 03:30:00+02:00"
    for name in ("Mars/Olympus", "../../etc/passwd", "Europe", "UTC+40"):
        with pytest.raises(SettingError, match="no time zone"):
            time_zone(name)
