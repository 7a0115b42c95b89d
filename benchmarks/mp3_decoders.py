"""Earmark's reading of MP3s (libsndfile and a count of the frames) beside miniaudio's.

uv run benchmarks/mp3_decoders.py

It encodes a real recording with the ``lame`` command, and then joins, cuts and damages the result.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import miniaudio
import numpy as np
import soundfile
from inputs import DATA
from measuring import print_row, timed

from earmark.engine.media.decoding.audio import AudioFile, probe, read_span

COPIES = 540
"""Of the 20 s recording, to make three hours."""


def encoded(wav: Path, *options: str) -> bytes:
    mp3 = wav.with_suffix(".mp3")
    subprocess.run(["lame", "--quiet", *options, wav, mp3], check=True)
    return mp3.read_bytes()


def with_hole(content: bytes) -> bytes:
    middle = len(content) // 2
    return content[:middle] + bytes(900) + content[middle + 900 :]


def counted_s(content: bytes) -> float:
    """Return miniaudio's count with the length tag hidden from it, which is how it could replace ours."""
    return miniaudio.mp3_get_info(content.replace(b"Xing", bytes(4), 1)).duration


def compare_files(wav: Path) -> None:
    tagged, untagged = encoded(wav, "-V2"), encoded(wav, "-V2", "-t")
    files = {
        "Ordinary": tagged,
        "No length tag": untagged,
        "Two joined": tagged * 2,
        "Cut in half": tagged[: len(tagged) // 2],
        "No length tag, and a hole": with_hole(untagged),
    }
    print_row("MP3 of 20 s", "Earmark", "miniaudio states", "Decodes", "Counts", "Its first second is off by")
    print("|---" * 6 + "|")
    for number, (title, content) in enumerate(files.items()):
        path = wav.with_name(f"{number}.mp3")
        path.write_bytes(content)
        with AudioFile(path) as audio:
            ours = np.concatenate(list(audio.blocks()))
            info = audio.info()
        theirs = np.array(miniaudio.mp3_read_f32(content).samples)
        rate = info.sample_rate
        # Earmark keeps the encoder's padding in a joined file, so there the two differ by a shift.
        print_row(
            title,
            f"{info.seconds:.2f} s, {info.message or 'no warning'}",
            f"{miniaudio.mp3_get_info(content).duration:.2f} s",
            f"{len(theirs) / rate:.2f} s",
            f"{counted_s(content):.2f} s",
            f"{np.abs(ours[:rate] - theirs[:rate]).max():.1e}",
        )


def compare_speed(wav: Path) -> None:
    path = wav.with_name("long.mp3")
    path.write_bytes(encoded(wav, "-b", "128", "-t") * COPIES)
    rate, last_s = soundfile.info(wav).samplerate, 20 * COPIES - 10

    def miniaudio_seek() -> None:
        next(miniaudio.stream_file(str(path), nchannels=1, sample_rate=rate, seek_frame=last_s * rate))

    print_row("Three hours with no length tag", "Earmark", "miniaudio")
    print("|---" * 3 + "|")
    for title, ours, theirs in (
        ("Finding the length", lambda: probe(path), lambda: miniaudio.mp3_get_file_info(str(path))),
        ("Seeking to the end", lambda: read_span(path, last_s, last_s + 1), miniaudio_seek),
    ):
        print_row(title, f"{timed(ours):.2f} s", f"{timed(theirs):.2f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        recording = Path(folder) / "recording.wav"
        soundfile.write(recording, *soundfile.read(min((DATA / "europe" / "audio").rglob("*.ogg"))))
        compare_files(recording)
        print()
        compare_speed(recording)
