"""Decoding audio of every format, whole or damaged."""

import os
import struct
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings

from earmark.engine.core.errors import InputError
from earmark.engine.media.decoding.audio import AudioFile, probe, read_span
from earmark.engine.media.folders import find_audio
from earmark.engine.media.library import Channel
from earmark.engine.workflows.importing.inspection import inspect_file
from support.mutations import MUTATIONS, mutated
from support.sounds import pitch, recording, write
from support.tasks import Log

NOTE = [(0.2, 3.8, 3000)]
TRAILER = b"guan" + struct.pack("<I", 18) + b"GUANO|Version: 1.0"


def decode(path):
    with AudioFile(path) as audio:
        return np.concatenate(list(audio.blocks())), audio.info()


def restate_size(path, size, trailer=b""):
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"data") + 4, size)
    path.write_bytes(content + trailer)


def truncate(path, share):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            ("a.wav", {"subtype": subtype})
            for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")
        ),
        ("a.wav", {"format": "RF64"}),
        ("a.wav", {"format": "WAVEX"}),
        *((name, {}) for name in ("a.flac", "a.mp3", "a.ogg", "a.aiff")),
    ],
)
def test_sound_files_decode_whole_and_without_warnings(tmp_path, name, options):
    samples, info = decode(write(tmp_path / name, NOTE, 4, **options))
    assert (info.status, info.message, info.seconds) == ("ok", "", pytest.approx(4, abs=0.06))
    assert pitch(samples, info.sample_rate) == pytest.approx(3000, abs=2)


def test_channels_are_averaged(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.tile([0.5, 0.0], (100, 1)), 8000)
    assert decode(tmp_path / "a.wav")[0] == pytest.approx(0.25)


@pytest.mark.parametrize("stated", [0, 20_000])
@pytest.mark.parametrize("trailer", [b"", TRAILER])
def test_wav_with_a_stale_size_is_recovered_exactly(tmp_path, stated, trailer):
    path = write(tmp_path / "a.wav", NOTE, 4)
    whole, _ = decode(path)
    restate_size(path, stated, trailer)
    samples, info = decode(path)
    assert np.array_equal(samples, whole)
    assert "4.00 s were recovered" in info.message
    assert np.array_equal(read_span(path, 2, 3)[0], whole[44_100:66_150])


def test_metadata_after_the_samples_is_not_audio(tmp_path):
    path = write(tmp_path / "a.wav", NOTE, 4)
    path.write_bytes(path.read_bytes() + TRAILER)
    assert (probe(path).seconds, probe(path).message) == (4, "")


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.aiff", "a.ogg"])
def test_truncated_file_is_partial_and_invents_nothing(tmp_path, name):
    path = write(tmp_path / name, NOTE, 12)
    whole, _ = decode(path)
    truncate(path, 0.5)
    samples, info = decode(path)
    assert info.status == probe(path).status == "partial"
    assert 3 < info.seconds < 8
    assert samples == pytest.approx(whole[: len(samples)], abs=1e-6)


def test_flac_of_unknown_length_is_measured(tmp_path):
    path = write(tmp_path / "a.flac", NOTE, 4)
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # STREAMINFO's sample count.
    path.write_bytes(content)
    assert (probe(path).status, probe(path).seconds) == ("ok", 4)


def test_variable_rate_mp3_without_a_length_tag_is_recovered(tmp_path):
    path = tmp_path / "a.mp3"
    samples = np.concatenate([30 * recording([], 2, 44_100), np.zeros(44_100 * 18)])
    soundfile.write(path, samples, 44_100, bitrate_mode="VARIABLE", compression_level=0.1)
    content = path.read_bytes()
    path.write_bytes(content[content.index(b"\xff\xfb", content.index(b"Xing")) :])
    assert decode(path)[1].seconds == pytest.approx(20, abs=0.2) == probe(path).seconds
    assert probe(path).status == "ok" and "were recovered" in probe(path).message
    assert len(read_span(path, 18, 19)[0]) == 44_100


def test_a_span_of_an_mp3_equals_the_same_part_of_the_whole(tmp_path):
    path = write(tmp_path / "a.mp3", NOTE, 4)
    assert read_span(path, 2, 3)[0] == pytest.approx(decode(path)[0][44_100:66_150], abs=1e-4)


def test_samples_that_are_not_numbers_become_silence_with_a_warning(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.1, np.nan, np.inf, 0.2], 8000, "FLOAT")
    samples, info = decode(tmp_path / "a.wav")
    assert samples == pytest.approx([0.1, 0, 0, 0.2])
    assert "2 of its samples" in info.message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.wav", b"", "is empty"),
        ("a.wav", b"not audio at all", "is damaged"),
        ("a.m4a", bytes(99), "convert it"),
    ],
)
def test_unreadable_files_name_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert probe(tmp_path / name).status == "failed"
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_span(tmp_path / name, 0, 1)


def test_a_header_alone_is_no_recording(tmp_path):
    assert probe(write(tmp_path / "a.wav", seconds=0)).message == "holds no audio"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_opens(tmp_path):
    path = write(tmp_path / "a.wav").rename(tmp_path / os.fsdecode(b"m\xe9sange.wav"))
    assert probe(path).seconds == 2


def test_folders_are_searched_for_audio_of_any_case_but_not_hidden_files(tmp_path):
    for name in ("b/A.WAV", "b/._A.WAV", "é.flac", ".trash/c.wav", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_audio(tmp_path, Log()) == ["b/A.WAV", "é.flac"]


@pytest.mark.parametrize("rate", [8000, 22_000, 250_000, 500_000])
def test_any_rate_is_read_as_it_is(tmp_path, rate):
    samples, info = decode(write(tmp_path / "a.wav", [(0, 0.5, 0.4 * rate)], 0.5, rate))
    assert (info.sample_rate, pitch(samples, rate)) == (rate, pytest.approx(0.4 * rate, abs=4))


def test_one_channel_can_be_chosen_and_a_mono_file_has_only_its_own(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.tile([0.5, 0.25], (100, 1)), 8000)
    soundfile.write(tmp_path / "mono.wav", np.full(100, 0.125), 8000)
    assert decode(Channel(tmp_path / "a.wav", 2))[0] == pytest.approx(0.25)
    assert decode(Channel(tmp_path / "mono.wav", 2))[0] == pytest.approx(0.125)
    assert probe(Channel(tmp_path / "a.wav", 3)).message == "has 2 channels, so it has no channel 3"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a sparse file")
def test_a_wav_whose_size_wrapped_past_4_gib_is_read_to_its_end(tmp_path):
    path = write(tmp_path / "a.wav", NOTE, 4)
    whole, content = decode(path)[0], path.read_bytes()
    with path.open("r+b") as file:
        file.seek(44 + 2**32)
        file.write(content[44:] + TRAILER)
    seconds = probe(path).seconds
    assert seconds == pytest.approx(4 + 2**31 / 22_050) and "recovered" in probe(path).message
    assert np.array_equal(read_span(path, seconds - 4, seconds + 1)[0], whole)


def test_files_that_were_joined_byte_for_byte_lose_nothing_in_silence(tmp_path):
    for name in ("a.mp3", "a.ogg"):
        parts = [write(tmp_path / name, NOTE, 4, seed=seed).read_bytes() for seed in range(2)]
        (tmp_path / name).write_bytes(b"".join(parts))
    assert decode(tmp_path / "a.mp3")[1].seconds == pytest.approx(8, abs=0.25)
    assert decode(tmp_path / "a.ogg")[1].status == "partial"


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.ogg"])
def test_damage_in_the_middle_is_reported(tmp_path, name):
    content = bytearray(write(tmp_path / name, NOTE, 12).read_bytes())
    content[len(content) // 2 : len(content) // 2 + 900] = bytes(900)
    (tmp_path / name).write_bytes(content)
    assert decode(tmp_path / name)[1].status == "partial"


def test_damage_in_an_mp3_without_a_length_tag_is_reported(tmp_path):
    content = write(tmp_path / "a.mp3", NOTE, 12, 44_100).read_bytes()
    content = bytearray(content[content.index(b"\xff\xfb", content.index(b"Xing")) :])
    content[len(content) // 2 : len(content) // 2 + 600] = bytes(600)
    (tmp_path / "a.mp3").write_bytes(content)
    assert "damaged bytes part-way" in probe(tmp_path / "a.mp3").message


def test_an_ordinary_mp3_gives_exactly_the_samples_of_libsndfile(tmp_path):
    path = write(tmp_path / "a.mp3", NOTE, 4)
    with soundfile.SoundFile(path) as file:
        assert np.array_equal(decode(path)[0], file.read(dtype="float32"))


def test_an_aiff_whose_header_was_never_finished_is_not_silently_short(tmp_path):
    short, whole = (write(tmp_path / "a.aiff", seconds=seconds).read_bytes() for seconds in (1, 4))
    (tmp_path / "a.aiff").write_bytes(short[:54] + whole[54:])
    assert probe(tmp_path / "a.aiff").status == "partial"


def test_m4a_is_decoded_and_sought_with_the_extra_and_explained_without(tmp_path, monkeypatch):
    av = pytest.importorskip("av", reason="the m4a extra is not installed")
    with av.open(str(path := tmp_path / "a.m4a"), "w") as container:
        stream = container.add_stream("aac", 44_100, layout="mono")
        frame = av.AudioFrame.from_ndarray(recording([(1, 3, 3000)], 4, 44_100)[None], "fltp", "mono")
        frame.sample_rate, frame.pts = 44_100, 0
        container.mux([*stream.encode(frame), *stream.encode()])
    samples, info = decode(path)
    assert (info.status, info.seconds) == ("ok", pytest.approx(4, abs=0.03)) and probe(path).message == ""
    assert np.argmax(np.abs(samples) > 0.05) / 44_100 == pytest.approx(1.005, abs=0.004)
    assert read_span(path, 2, 3)[0] == pytest.approx(samples[88_200:132_300], abs=0.02)
    with AudioFile(path) as audio:
        for start_s in (0, 0.1):
            audio.read(2, 3)
            assert np.array_equal(audio.read(start_s, 1.5), samples[round(start_s * 44_100) : 66_150])
    monkeypatch.setitem(sys.modules, "av", None)
    assert "pip install '.[m4a]'" in probe(path).message


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.ogg", "a.aiff"])
@settings(max_examples=40)
@given(edits=MUTATIONS)
def test_mangled_audio_is_described_or_refused(tmp_path_factory, name, edits):
    path = write(tmp_path_factory.getbasetemp() / name, seconds=0.2)
    path.write_bytes(mutated(path.read_bytes(), edits, within=120))
    try:
        assert 0 < inspect_file(path)["seconds"] < 60
    except InputError as error:
        assert error.path == str(path)
