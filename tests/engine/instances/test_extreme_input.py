"""Every extractor on audio and images at the edge of what a file can hold."""

import zlib
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from PIL import Image

from earmark.engine.catalogue import entries_for
from earmark.engine.core.medium import Medium
from earmark.engine.instances.birdnet_model import EMBEDDING_SIZE
from earmark.engine.instances.copies.copying import STRANGER, make_copy
from earmark.engine.instances.descriptors.birdnet import MODEL_VARIABLE
from earmark.engine.instances.encoders.choice import EncoderChoice
from earmark.engine.instances.encoders.encoder import Encoder
from earmark.engine.instances.extractor import HeardClip
from earmark.engine.instances.stretches import Stretches
from earmark.engine.media import kernels
from support.sounds import recording
from support.tasks import Log

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

AUDIO, IMAGES = (entries_for("features", medium) for medium in (Medium.AUDIO, Medium.IMAGES))
SEED = 0
RATES = (8000, 16_000, 22_050, 44_100, 96_000)
LARGEST = float(np.finfo(np.float32).max)
CLIP_S = 1.0  # So that a few seconds make several clips and two stretches.


def calls(random, rate):
    notes = [(at, at + 0.2, *random.uniform(800, 3500, 2)) for at in (0.2, 1.1, 1.9, 2.7)]
    return recording(notes, 3.2, rate, random.integers(99)).astype(float)


def ticks(samples, random, size):
    count = random.integers(1, 4)
    samples[random.integers(len(samples), size=count)] = size * random.choice([-1, 1], count)
    return samples


def fade(random, rate):
    """By hundreds of decibels, and then into digital silence."""
    samples = calls(random, rate)
    gain = np.geomspace(1, 10 ** -random.uniform(10, 40), len(samples))
    gain[-random.integers(1, rate) :] = 0
    return samples * gain


def huge_burst(random, rate):
    samples, first = calls(random, rate), random.integers(2 * rate)
    samples[first : first + 300] = LARGEST * random.uniform(-1, 1, 300)
    return samples


KINDS = {
    "silence": lambda random, rate: np.zeros(3 * rate),
    "fade out": fade,
    "fade in": lambda random, rate: fade(random, rate)[::-1],
    "barely there": lambda random, rate: calls(random, rate) * 10 ** -random.uniform(6, 9),
    "denormals": lambda random, rate: calls(random, rate) * 1e-40,
    "ticks in silence": lambda random, rate: ticks(np.zeros(3 * rate), random, random.random()),
    "last bits in silence": lambda random, rate: ticks(np.zeros(3 * rate), random, 2**-23),
    "huge ticks in silence": lambda random, rate: ticks(np.zeros(3 * rate), random, LARGEST),
    "huge ticks": lambda random, rate: ticks(calls(random, rate), random, 10 ** random.uniform(1, 38)),
    "huge burst": huge_burst,
    "huge throughout": lambda random, rate: calls(random, rate) * 10 ** random.uniform(17, 21),
    "clipping": lambda random, rate: np.clip(calls(random, rate) * 300, -1, 1),
    "huge clipping": lambda random, rate: np.sign(calls(random, rate)) * LARGEST,
    "DC": lambda random, rate: np.full(3 * rate, random.uniform(-1, 1)),
    "huge DC": lambda random, rate: np.full(3 * rate, -LARGEST),
    "DC step": lambda random, rate: np.repeat([0, random.uniform(-1, 1)], round(1.6 * rate)),
    "a few samples": lambda random, rate: random.uniform(-1, 1, random.integers(1, 4)),
    "a few huge samples": lambda random, rate: ticks(np.zeros(random.integers(1, 99)), random, LARGEST),
    "a few windows": lambda random, rate: ticks(calls(random, rate)[: random.integers(rate // 9)], random, 1),
}


@pytest.fixture(params=["kernels", "numpy"])
def with_and_without_kernels(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setattr(kernels, "library", None)
    elif kernels.library is None:
        pytest.skip("installed without a C compiler")


def audio_extractor(features, **settings):
    if features == "encoder":
        pytest.importorskip("soxr", reason="neither the birdnet nor the onnx extra is installed")
    return AUDIO[features].factory(**settings)


@pytest.fixture
def quick_birdnet(monkeypatch):
    """Stands in for the network, which is slow and may not be installed."""

    def embed(windows):
        assert windows.dtype == np.float32 and np.isfinite(windows).all()
        return np.ones((len(windows), EMBEDDING_SIZE), np.float32)

    monkeypatch.setenv(MODEL_VARIABLE, "stand-in")
    monkeypatch.setattr(
        "earmark.engine.instances.descriptors.birdnet.load_birdnet", lambda path: SimpleNamespace(embed=embed)
    )
    monkeypatch.setattr(EncoderChoice, "load", lambda _: Encoder(48_000, 144_000, EMBEDDING_SIZE, embed))


def by_stretches(extractor, samples, rate):
    stretches = Stretches.of(extractor, len(samples) / rate, rate)
    run = range(stretches.count)
    measured = [
        stretches.measure(extractor, *each) for each in enumerate(stretches.cut(iter([samples]), run))
    ]
    return stretches.stitched(measured, run)[0]


def check(boxes, features, extractor, seconds, rate):
    assert features.shape == (len(boxes), extractor.width) and features.dtype == np.float32
    assert np.isfinite(features).all()
    start_s, end_s, low_hz, high_hz = boxes.T
    assert ((start_s >= 0) & (start_s < end_s) & (end_s <= seconds + 1e-9)).all()
    assert ((low_hz >= 0) & (low_hz < high_hz) & (high_hz <= rate / 2)).all()


@pytest.mark.usefixtures("with_and_without_kernels", "quick_birdnet")
@pytest.mark.parametrize("features", AUDIO)
@pytest.mark.parametrize("kind", KINDS)
def test_any_audio_gives_finite_features_and_boxes_inside_it(tmp_path, features, kind):
    extractor = audio_extractor(features, clip_s=CLIP_S)
    random = np.random.default_rng(zlib.crc32(f"{SEED} {features} {kind}".encode()))
    for rate in random.choice(RATES, 2, replace=False).tolist():
        samples = KINDS[kind](random, rate).astype(np.float32)
        soundfile.write(tmp_path / "a.wav", samples, rate, "FLOAT")
        bags, _ = extractor.extract(tmp_path / "a.wav", Log())
        check(bags.boxes, bags.features, extractor, len(samples) / rate, rate)
        assert np.isfinite(bags.traits).all()
        check(*by_stretches(extractor, samples, rate)[:2], extractor, len(samples) / rate, rate)


@pytest.mark.usefixtures("quick_birdnet")
@pytest.mark.parametrize("kind", [*KINDS, "not numbers"])
def test_any_audio_gives_copies_with_finite_features_and_origins_in_the_clip(kind):
    random = np.random.default_rng(zlib.crc32(f"{SEED} copies {kind}".encode()))
    for features, rate in zip(AUDIO, random.permutation(RATES).tolist(), strict=False):
        extractor = audio_extractor(features)
        if kind in KINDS:
            samples = KINDS[kind](random, rate).astype(np.float32)
        else:
            samples = ticks(ticks(calls(random, rate), random, np.nan), random, np.inf).astype(np.float32)
        for heard_at in (rate, 1000):
            heard = samples[: 3 * heard_at]
            clip = HeardClip(heard, heard_at, 0.0, extractor.sounds(heard, heard_at, 0.0))
            for number in (1, STRANGER):
                copy = make_copy(extractor, clip, number)
                assert copy.features.shape == (len(copy.origins), extractor.width)
                assert copy.features.dtype == np.float32 and np.isfinite(copy.features).all()
                assert ((copy.origins >= -1) & (copy.origins < len(clip.sounds.boxes))).all()


@pytest.mark.parametrize("features", IMAGES)
@pytest.mark.parametrize("size", [(1, 1), (1, 2), (3, 3), (1, 500), (500, 2), (64, 48)])
def test_any_image_gives_finite_features_and_boxes_inside_it(tmp_path, features, size):
    extractor = IMAGES[features].factory()
    one_dot = Image.new("L", size)
    one_dot.putpixel((0, 0), 255)
    flat = [Image.new("RGB", size, colour) for colour in ("black", "white", "grey", "red", (1, 1, 1))]
    for image in (*flat, Image.new("RGBA", size), one_dot):
        image.save(tmp_path / "a.png")
        bags, _ = extractor.extract(tmp_path / "a.png", Log())
        assert bags.features.shape == (len(bags.boxes), extractor.width)
        assert np.isfinite(bags.features).all() and np.isfinite(bags.traits).all()
        assert (bags.boxes >= 0).all() and (bags.boxes <= np.repeat(size, 2) + 1e-6).all()
