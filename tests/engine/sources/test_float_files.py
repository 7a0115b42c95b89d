"""Floating-point files with absurd samples: the user is told, and no earlier result for one is reused."""

import numpy as np
import pytest
import soundfile

from earmark.engine.media.decoding.audio import AudioFile
from earmark.engine.sources.audio import AudioSource

RATE = 22_050


def written(path, samples, subtype="FLOAT"):
    soundfile.write(path, samples, RATE, subtype)
    return path


def noise(channels=1):
    return np.random.default_rng(0).normal(0, 0.05, (RATE, channels)).astype(np.float32)


@pytest.mark.parametrize("count", [1, 500])
def test_samples_far_beyond_full_scale_are_counted_in_a_warning(tmp_path, count):
    samples = noise()
    samples[1000 : 1000 + count] = 1e5
    with AudioFile(written(tmp_path / "a.wav", samples)) as audio:
        assert audio.decoded_info().message.startswith(f"{count} of its samples lay far beyond full scale")


@pytest.mark.parametrize("scale", [1, 30, 32_768])
def test_audio_on_another_scale_throughout_gets_no_warning(tmp_path, scale):
    with AudioFile(written(tmp_path / "a.wav", noise() * scale)) as audio:
        assert audio.decoded_info().message == ""


def test_the_mean_of_huge_channels_is_finite(tmp_path):
    samples = noise(2)
    samples[1000] = 3e38
    with AudioFile(written(tmp_path / "a.wav", samples)) as audio:
        assert np.isfinite(audio.read(0, 1)).all()


def test_only_a_file_of_floats_has_another_stamp_than_the_first_release_gave_it(tmp_path):
    source = AudioSource.at(tmp_path)
    for name, subtype, same in (
        ("a.wav", "PCM_16", True),
        ("b.flac", "PCM_24", True),
        ("c.wav", "FLOAT", False),
    ):
        changed = written(tmp_path / name, noise(), subtype).stat().st_mtime_ns
        assert (source.stamp(name, "abc") == f"abc-{changed:x}") == same
