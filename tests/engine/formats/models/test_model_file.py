"""Saving, packing and loading models, and refusing damaged ones."""

import json
from pathlib import Path

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.bags import Bag
from earmark.engine.core.errors import InputError
from earmark.engine.formats.models.model_file import load_model, pack_model, save_model
from support.encoders import write_encoder
from support.pictures import photograph
from support.planted import counted_bags
from support.sounds import PITCHES, recording
from support.tasks import Log

SAVED = Path(__file__).parents[1] / "saved"


@pytest.mark.parametrize("learnt", ["analysis", "published_analysis"])
@pytest.mark.parametrize("write", [save_model, pack_model])
def test_a_model_comes_back_the_same(request, tmp_path, write, learnt):
    analysis = request.getfixturevalue(learnt)
    model, bags = analysis.model, analysis.dataset.clips()[0]
    write(model, tmp_path / "m.json")
    loaded = load_model(tmp_path / "m.json")
    assert (loaded.rules, loaded.method, loaded.concepts) == (model.rules, model.method, model.concepts)
    assert np.array_equal(loaded.classifier.scores(bags, Log()), model.classifier.scores(bags, Log()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(version=99), "newer Earmark"),
        (lambda m: m["method"].update(concepts="os.system"), "no concepts method"),
        (lambda m: m["concepts"][0]["shape"].update(column=99), "another model"),
        (
            lambda m: m["concepts"][0].update(shape={"detector": "D1", "centre": "AAAAAA==", "radius": 1}),
            "another model",
        ),
        (lambda m: m["concepts"][0]["shape"].update(detector="D2"), "damaged"),
        (lambda m: m["detectors"][0].update(name="os.system"), "no concepts method"),
        (lambda m: m["rules"][0]["conditions"][0].update(concept="C99"), "damaged"),
        (lambda m: m["rules"][0]["conditions"][0].update(at_least=3), "damaged"),
        (lambda m: m["rules"][0].update(conditions=[]), "damaged"),
    ],
)
def test_a_changed_description_is_refused(analysis, tmp_path, change, message):
    path = tmp_path / "m.json"
    save_model(analysis.model, path)
    description = json.loads(path.read_text("utf-8"))
    change(description)
    path.write_text(json.dumps(description))
    with pytest.raises(InputError, match=rf"m\.json.*{message}"):
        load_model(path)


def test_pickled_arrays_are_refused(analysis, tmp_path):
    save_model(analysis.model, tmp_path / "m.json")
    np.savez(tmp_path / "m.npz", centres=np.array([{}], object))
    with pytest.raises(InputError, match="pickle"):
        load_model(tmp_path / "m.json")


def test_a_version_2_model_still_gives_the_same_scores():
    """The file is never regenerated. Version 1 is in the saved project of format 1."""
    model = load_model(SAVED / "version-2.earmark-model")
    assert [rule.text for rule in model.rules] == ["at least 3 of C3 above 0.55"]
    scores = model.classifier.scores([Bag(bag) for bag in counted_bags(1, 4)[0]], Log())
    assert scores[:, 0] == pytest.approx([0.8106, 0.8138, 0.8117, 0.8142], abs=1e-3)


def test_a_version_4_model_for_images_still_gives_the_same_scores():
    """The file is never regenerated. Version 3 is in the saved project of format 2."""
    model = load_model(SAVED / "version-4.earmark-model")
    assert (model.method.concepts, model.method.operator, model.labels) == (
        "miles",
        "faria",
        ("disc", "stripes"),
    )
    _, features = model.method.file_extractor().measure(photograph(["disc"], np.random.default_rng(5))[0])
    assert model.classifier.scores([Bag(features)], Log())[0] == pytest.approx([0.551, 0.364], abs=0.01)


def scores_of_tones(model, extractor):
    """Return a model's scores for a clip with the high tone, and for one with the low and the middle."""
    clips = ([(1.4, 1.7, PITCHES["High"])], [(0.2, 0.5, PITCHES["Low"]), (0.8, 1.1, PITCHES["Middle"])])
    bags = [Bag(extractor.measure(recording(notes, seed=99), 22_050).features) for notes in clips]
    assert model.labels == ("Alone", "High", "Low", "Middle")
    return model.classifier.scores(bags, Log())


def test_a_version_5_model_with_merged_concepts_still_gives_the_same_scores():
    """The file is never regenerated. It is of the tone survey, with few dimensions to keep it small."""
    model = load_model(SAVED / "version-5.earmark-model")
    assert model.method.training == "field"
    assert model.bank.detectors["D1"].prototypes_.sizes.tolist() == [3, 2, 1, 1, 1, 1]
    expected = np.array([[0.668, 0.418, 0.033, 0.127], [0.201, 0.076, 0.793, 0.821]])
    assert scores_of_tones(model, model.method.extractor()) == pytest.approx(expected, abs=0.005)


def test_a_version_5_model_with_an_encoder_still_gives_the_same_scores(tmp_path):
    """The file is never regenerated. It is like the one above, but was learnt with the small encoder."""
    model = load_model(SAVED / "version-5-encoder.earmark-model")
    encoder = write_encoder(tmp_path / "bands.onnx", ("batch", 32_000))
    extractor = choose_method(settings={"encoder": encoder}).extractor()
    expected = np.array([[0.648, 0.815, 0.198, 0.168], [0.169, 0.2, 0.88, 0.908]])
    assert scores_of_tones(model, extractor) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("sizes", lambda sizes: sizes + 1, "do not fit together"),
        ("sizes", lambda sizes: sizes.astype(float), "do not fit together"),
        ("sizes", lambda sizes: sizes[None], "do not fit together"),
        ("sizes", lambda sizes: np.append(sizes, [1, -1]), "do not fit together"),
        ("sizes", lambda sizes: sizes.sum(keepdims=True), "another model"),
        ("sizes", None, "sizes"),
        ("coordinate_weight", lambda weight: -weight, "not one positive number"),
        ("coordinate_weight", lambda weight: [weight, weight], "not one positive number"),
        ("coordinate_weight", lambda weight: np.nan, "not numbers"),
        ("coordinate_weight", None, "coordinate_weight"),
        ("own_share", lambda share: 1, "between 0 and 1"),
        ("own_share", lambda share: [share, share], "between 0 and 1"),
        ("own_share", None, "own_share"),
        ("window_projection", lambda projection: projection[1:], "do not fit together"),
        ("window_offset", lambda offset: offset[1:], "do not fit together"),
        ("window_coordinates", lambda count: 1, "windows have coordinates"),
        ("window_knots", None, "knots"),
    ],
)
def test_a_damaged_or_missing_array_of_version_5_is_refused(tmp_path, name, damage, message):
    save_model(load_model(SAVED / "version-5-encoder.earmark-model"), tmp_path / "m.json")
    with np.load(tmp_path / "m.npz") as saved:
        arrays = dict(saved)
    array = arrays.pop(f"D1.{name}")
    if damage:
        arrays[f"D1.{name}"] = damage(array)
    np.savez(tmp_path / "m.npz", **arrays)
    with pytest.raises(InputError, match=rf"m\.json.*damaged.*{message}"):
        load_model(tmp_path / "m.json")
