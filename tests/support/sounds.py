"""Recordings whose contents are known exactly."""

import numpy as np
import soundfile

PITCHES = {"Low": 1500, "Middle": 4000, "High": 7000}


def recording(notes, seconds=2.0, rate=22_050, seed=0):
    """Return faint noise, with a tone for each (start_s, end_s, hz) or a sweep if a second pitch follows."""
    samples = (
        0.003 * np.sqrt(rate / 22_050) * np.random.default_rng(seed).standard_normal(round(seconds * rate))
    )
    for start_s, end_s, *hz in notes:
        first, frames = round(start_s * rate), round((end_s - start_s) * rate)
        fade = np.minimum(1, np.minimum(np.arange(frames), np.arange(frames)[::-1]) / (0.01 * rate))
        phase = 2 * np.pi * np.cumsum(np.linspace(hz[0], hz[-1], frames)) / rate
        samples[first : first + frames] += 0.1 * fade * np.sin(phase)
    return samples.astype(np.float32)


def run_of(count, start_s, every_s, length_s, *hz):
    """Return the notes of a run, for `recording`."""
    return [(start_s + at * every_s, start_s + at * every_s + length_s, *hz) for at in range(count)]


def write(path, notes=(), seconds=2.0, rate=22_050, seed=0, **options):
    """Write a `recording` to a file, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, recording(notes, seconds, rate, seed), rate, **options)
    return path


def write_survey(folder):
    """Write 24 recordings at three sample rates: every mix of three tones, three times over.

    Each tone is a label, and "Alone" marks the high tone without the low one, so it needs an absent
    condition. The recordings with no tone have a sweep that is nobody's, which makes four kinds of sound.
    """
    rows = ["file,labels"]
    for number in range(24):
        heard = [name for bit, name in enumerate(PITCHES) if number >> bit & 1]
        notes = [
            (0.2 + 0.6 * at, 0.5 + 0.6 * at, hz)
            for at, (name, hz) in enumerate(PITCHES.items())
            if name in heard
        ]
        notes = notes or [(0.3, 1.2, 2500, 7500)]
        write(
            folder / "audio" / f"{number:02}.wav",
            notes,
            rate=(22_050, 44_100, 48_000)[number // 8],
            seed=number,
        )
        alone = ["Alone"] * ("High" in heard and "Low" not in heard)
        rows.append(f"{number:02}.wav,{';'.join(heard + alone)}")
    (folder / "labels.csv").write_text("\n".join(rows) + "\n")
    return folder


def spectrum(samples, rate):
    """Return the frequencies and their strengths."""
    return np.fft.rfftfreq(len(samples), 1 / rate), np.abs(np.fft.rfft(samples * np.hanning(len(samples))))


def pitch(samples, rate):
    """Return the strongest frequency, in Hz."""
    hz, strength = spectrum(samples, rate)
    return hz[strength.argmax()]


def strength_at(samples, rate, wanted_hz):
    """Return the greatest strength within 30 Hz of a frequency."""
    hz, strength = spectrum(samples, rate)
    return strength[abs(hz - wanted_hz) < 30].max()
