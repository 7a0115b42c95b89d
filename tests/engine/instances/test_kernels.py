"""Each compiled kernel against its NumPy twin, at awkward sizes."""

import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import fft

from earmark.engine.instances import filters
from earmark.engine.instances.descriptors import patches
from earmark.engine.instances.descriptors.pattern import _slopes
from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.media import kernels
from earmark.engine.media.spectrograms.spectrogram import fast_size, frame_power
from support.sounds import recording

pytestmark = pytest.mark.skipif(kernels.library is None, reason="installed without a C compiler")


@st.composite
def images(draw, least=1):
    shape, seed = [draw(st.integers(least, most)) for most in (80, 40)], draw(st.integers(0, 99))
    return np.random.default_rng(seed).normal(0, 3, shape).astype(np.float32)


def both(work, *arguments):
    with patch.object(kernels, "library", None):
        plain = work(*arguments)
    return work(*arguments), plain


def alike(compiled, plain):
    assert compiled.dtype == plain.dtype
    np.testing.assert_allclose(compiled, plain, atol=2e-5 * max(np.abs(plain).max(initial=0), 1e-6))


@given(st.integers(2, 700), st.integers(1, 3000), st.integers(0, 40))
def test_power_in_bands(window, length, frames):
    random, size = np.random.default_rng(length), fast_size(window)
    assert size == fft.next_fast_len(window)
    samples, centres = random.normal(1, 1, length).astype(np.float32), random.integers(-9, length + 9, frames)
    bands = random.normal(size=(random.integers(1, size // 2 + 2), 7)).clip(0).astype(np.float32)
    alike(*both(frame_power, samples, centres, window, size, bands, 0.7))


@given(images(2), st.integers(0, 1))
def test_blur(image, axis):
    np.testing.assert_array_equal(*both(filters.blur, image.T, 0.3, axis))


@given(images(), st.integers(0, 55), st.integers(0, 16))
def test_spread_maximum(image, along, up):
    np.testing.assert_array_equal(*both(filters.spread_maximum, image, (along, up)))


@given(images(), st.integers(-4, 9))
def test_connected_regions(image, level):
    np.testing.assert_array_equal(*both(filters.connected, image > level))


@given(images(2), st.integers(0, 8))
def test_slopes(image, floor):
    alike(*both(_slopes, np.maximum(image - floor, 0)))


@given(images(), st.integers(1, 150), st.integers(1, 61), st.sampled_from([1, 4]))
def test_patches_and_their_sums(image, length, height, stride):
    random = np.random.default_rng(length)
    time, row = (random.integers(0, size, 5) for size in image.shape)
    np.testing.assert_array_equal(*both(patches.cut, image, time, row, length, height))
    taps = random.normal(size=(3, length)).clip(0).astype(np.float32)
    deep = image if stride == 1 else np.dstack([image, -image])
    alike(*both(patches.weighted_sums, deep, stride * time - (stride > 1), row, taps, height, stride))


@pytest.mark.parametrize("rate", [8000, 32_000, 44_100, 48_000, 384_000])
def test_the_same_sounds_are_found_with_them_and_without(rate):
    samples = recording([(0.3, 0.5, 1500), (1, 1.4, 1000, 3500), (1.2, 1.3, 800)], 3, rate)
    compiled, plain = both(PatternExtractor().measure, samples, rate)
    assert len(plain.boxes) >= 3 and (compiled.boxes == plain.boxes).all()
    np.testing.assert_allclose(compiled.features, plain.features, atol=1e-3)


IMAGE = np.ones((4, 6), np.float32)


@pytest.mark.parametrize(
    ("place", "wrong"),
    [
        (0, IMAGE.astype(float)),
        (0, IMAGE.astype(">f4")),
        (0, 7),
        (1, 4.0),
        (5, np.zeros((4, 6))),
        (5, np.zeros((6, 4), np.float32).T),
        (5, np.frombuffer(IMAGE.tobytes(), np.float32)),
    ],
)
def test_an_argument_that_would_be_misread_is_refused(place, wrong):
    arguments = [IMAGE, 4, 6, 0.3, 0, np.zeros_like(IMAGE)]
    kernels.call("blur", *arguments)
    with pytest.raises(TypeError, match="takes 6 arguments"):
        kernels.call("blur", *arguments[:-1])
    arguments[place] = wrong
    with pytest.raises(TypeError, match="of the kernel blur"):
        kernels.call("blur", *arguments)


def test_the_signatures_are_those_of_the_c_source():
    native = Path(kernels.__file__).parent / "native"
    source = "".join(path.read_text("utf-8") for path in native.glob("*.c"))
    if not source:
        pytest.skip("installed without the C source")
    array = kernels._Array
    kinds = {
        "whole ": int,
        "float ": float,
        "const float *": array(np.float32),
        "const whole *": array(np.int64),
        "const turn *": array(np.complex64),
        "float *": array(np.float32, written=True),
        "int32_t *": array(np.int32, written=True),
    }
    declared = {
        name: ([kinds[re.sub(r"\w+$", "", each.strip())] for each in parameters.split(",")], result == "int")
        for result, name, parameters in re.findall(r"KERNEL (\w+) (\w+)\((.*?)\)", source, re.DOTALL)
    }
    assert declared == {
        name: (list(signature.parameters.values()), signature.allocates)
        for name, signature in kernels._SIGNATURES.items()
    }


def test_a_stale_library_is_not_used_at_all(monkeypatch):
    assert kernels._load() is not None
    with patch.object(kernels, "_EDITION", kernels._EDITION + 1):
        assert kernels._load() is None
    monkeypatch.setitem(kernels._SIGNATURES, "added_since", kernels._SIGNATURES["blur"])
    assert kernels._load() is None
