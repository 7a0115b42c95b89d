"""Each compiled kernel against its NumPy twin, at awkward sizes."""

import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import fft

from earmark.engine.concepts.call_types.prototypes import Prototypes
from earmark.engine.instances import filters, spikes
from earmark.engine.instances.descriptors import modulation, patches, pattern
from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.instances.segmenters import warped_grid
from earmark.engine.instances.segmenters.background import Levels, separate_background
from earmark.engine.instances.segmenters.drones import find_drones
from earmark.engine.instances.segmenters.notes import find_notes
from earmark.engine.instances.songs.grouping import group_songs
from earmark.engine.media import kernel_signatures, kernels
from earmark.engine.media.spectrograms.spectrogram import fast_size, frame_power
from support.sounds import recording

pytestmark = pytest.mark.skipif(kernels.library is None, reason="installed without a C compiler")
few = settings(max_examples=30)


@st.composite
def images(draw, least=1):
    shape, seed = [draw(st.integers(least, most)) for most in (80, 70)], draw(st.integers(0, 99))
    return np.random.default_rng(seed).normal(0, 3, shape).astype(np.float32)


def both(work, *arguments):
    with patch.object(kernels, "library", None):
        plain = work(*arguments)
    return work(*arguments), plain


def alike(compiled, plain):
    assert compiled.dtype == plain.dtype
    np.testing.assert_allclose(compiled, plain, atol=2e-5 * max(np.abs(plain).max(initial=0), 1e-6))


def same(compiled, plain, *names):
    for name in names:
        np.testing.assert_array_equal(getattr(compiled, name), getattr(plain, name), name, strict=True)


def places_in(image, count=11):
    random = np.random.default_rng(image.size)
    return tuple(random.integers(0, size, count) for size in image.shape)


@few
@given(st.integers(1, 5000), st.sampled_from([0.1, -7, np.inf, np.nan]))
@example(100_003, 0.1)
def test_the_peak_and_the_mean_of_samples(length, odd):
    samples = np.random.default_rng(length).normal(0.1, 1, length).astype(np.float32)
    np.testing.assert_equal(*both(warped_grid._mean, samples))
    samples[length // 2] = odd
    np.testing.assert_equal(*both(spikes._peak, samples))


@given(st.integers(2, 700), st.integers(1, 3000), st.integers(0, 40))
def test_power_in_bands(window, length, frames):
    random, size = np.random.default_rng(length), fast_size(window)
    assert size == fft.next_fast_len(window)
    samples, centres = random.normal(1, 1, length).astype(np.float32), random.integers(-9, length + 9, frames)
    bands = (
        random.normal(size=(random.integers(1, size // 2 + 2), length % 20 + 1)).clip(0).astype(np.float32)
    )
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
    alike(*both(pattern._slopes, np.maximum(image - floor, 0)))


@few
@given(st.integers(1, 700), st.integers(1, 70), st.booleans())
@example(11_000, 4, False)
def test_the_background_to_the_last_bit(steps, rows, partly_silent):
    random = np.random.default_rng(steps)
    power = random.exponential(size=(2 * steps, rows)) * 10 ** random.uniform(-9, 0, rows)
    power[steps:] *= 0 if partly_silent else 1.6
    same(*both(separate_background, power.astype(np.float32)), "fine", "smooth", "background")


@few
@given(st.integers(1, 300), st.sampled_from([1, 4, 31, 63, 64, 65, 130]), st.integers(-2, 5), st.booleans())
def test_notes(steps, rows, mean_db, with_ties):
    level = np.random.default_rng(steps).normal(mean_db, 12, (steps, rows)).astype(np.float32)
    for axis in (0, 1, 0, 1):
        level = filters.blur(level, 0.3, axis)
    thresholds_db = np.linspace(4.5, 2, rows, dtype=np.float32)
    found = both(find_notes, level.round() if with_ties else level, thresholds_db)
    same(*found, "step", "row", "extent", "owners", "loudest_nearby")


@few
@given(images(2), st.booleans())
def test_drones(image, with_ties):
    levels = Levels(image, image.repeat(40, axis=0), image.round() if with_ties else image)
    same(*both(find_drones, levels), "extent", "row", "spectrum")


@few
@given(images())
def test_ink(image):
    levels = Levels(4 * np.vstack([image, -image]), image + 2, image)
    for compiled, plain in zip(*both(pattern._ink, levels, 20 - image), strict=True):
        np.testing.assert_array_equal(compiled, plain)


@given(images(), st.integers(1, 150), st.integers(1, 61), st.sampled_from([(1, 1), (4, 2), (4, 8)]))
def test_sums_of_patches(image, length, height, layout):
    random, (stride, depth), (time, row) = np.random.default_rng(length), layout, places_in(image)
    taps, row_taps = (
        random.normal(size=shape).clip(0).astype(np.float32)
        for shape in ((3, length), (length % 43 + 1, height))
    )
    deep = image if depth == 1 else np.dstack([image, -image] * (depth // 2))
    alike(*both(patches.weighted_sums, deep, stride * time - (stride > 1), row, taps, row_taps, stride))


@few
@given(images(), st.sampled_from([(32, 9, 8), (64, 13, 6)]))
def test_ripples(image, sizes):
    alike(*both(modulation.ripple, image, *places_in(image), *sizes))


@few
@given(images(24), st.integers(1, 9), st.booleans())
def test_rhythms(image, repeats, levelled):
    image = np.tile(image, (repeats, 1))
    alike(*both(modulation.rhythm, image, *places_in(image), image[0] if levelled else None))


def test_a_blank_patch_takes_no_rhythm_from_another():
    image = np.zeros((900, 30), np.float32)
    image[:100:7] = 20
    loud, blank = modulation.rhythm(image, np.array([50, 700]), np.array([9, 9]))
    assert loud.all() and not blank.any()


@few
@given(st.integers(1, 40))
def test_scaling_and_blending_patterns(notes):
    random = np.random.default_rng(notes)
    values = random.uniform(1, 2, (notes, pattern._SIZES.sum())).astype(np.float32)
    values[0, : 81 if notes % 2 else None] = 0
    scaled = both(lambda: pattern._scaled_roots(values.copy()))
    alike(*scaled)
    frame, row, level = (random.integers(0, most, notes) for most in (3000, 60, 30))
    alike(*both(pattern._blend_with_repeats, scaled[0], frame, row, level.astype(np.float32)))


@few
@given(images())
def test_matches(similarities):
    sizes = np.unique(np.arange(similarities.shape[1]) ** 2 // 50, return_counts=True)[1]
    prototypes = Prototypes(similarities.T, similarities[0], np.abs(similarities[-1]) + 0.1, sizes)
    np.testing.assert_array_equal(*both(prototypes.matches, similarities), strict=True)


@given(st.integers(0, 90), st.sampled_from([1, 5, 20]))
def test_songs(notes, seconds):
    random = np.random.default_rng(notes)
    start_s, low_hz = random.integers(0, 50 * seconds, notes) / 50, 500 * random.integers(2, 14, notes)
    end_s, high_hz = start_s + random.integers(1, 40, notes) / 50, low_hz + 500 * random.integers(1, 5, notes)
    loudness_db = 3 * random.integers(0, 9, notes).astype(np.float32)
    boxes = np.column_stack([start_s, end_s, low_hz, high_hz])
    np.testing.assert_array_equal(*both(group_songs, boxes, loudness_db, 0.0116))


@pytest.mark.parametrize("rate", [8000, 32_000, 44_100, 48_000, 384_000])
def test_the_same_sounds_are_found_with_them_and_without(rate):
    samples = recording([(0.3, 0.5, 1500), (1, 1.4, 1000, 3500), (1.2, 1.3, 800)], 3, rate)
    compiled, plain = both(PatternExtractor().measure, samples, rate)
    assert len(plain.boxes) >= 3 and (compiled.boxes == plain.boxes).all()
    np.testing.assert_allclose(compiled.features, plain.features, atol=1e-3)


def test_the_library_for_older_processors_gives_the_same_bits():
    samples = recording([(0.3, 0.5, 1500), (1, 1.4, 1000, 3500)], 3, 32_000)
    chosen = PatternExtractor().measure(samples, 32_000)
    with patch.object(kernels, "library", kernels._load("_kernels")):
        same(chosen, PatternExtractor().measure(samples, 32_000), "boxes", "features", "traits")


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
    types = {"float": "f4", "double": "f8", "whole": "i8", "int32_t": "i4", "turn": "c8"}
    kinds = {"whole ": int, "float ": float}
    for name, code in types.items():
        kinds[f"const {name} *"] = kernel_signatures.Array(np.dtype(code))
        kinds[f"{name} *"] = kernel_signatures.Array(np.dtype(code), written=True)
    declared = {
        name: (
            [kinds[re.sub(r"(restrict )?\w+$", "", each.strip())] for each in parameters.split(",")],
            result == "int",
        )
        for result, name, parameters in re.findall(r"KERNEL (\w+) (\w+)\((?!void)(.*?)\)", source, re.DOTALL)
    }
    assert declared == {
        name: (list(signature.parameters.values()), signature.allocates)
        for name, signature in kernels.SIGNATURES.items()
    }


def test_a_stale_library_is_not_used_at_all(monkeypatch):
    assert kernels._load("_kernels") is not None
    with patch.object(kernels, "EDITION", kernels.EDITION + 1):
        assert kernels._load("_kernels") is None
    monkeypatch.setitem(kernels.SIGNATURES, "added_since", kernels.SIGNATURES["blur"])
    assert kernels._load("_kernels") is None
