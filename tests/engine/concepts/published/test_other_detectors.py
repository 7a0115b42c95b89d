"""HDBSCAN, per-class k-means and Diverse Density, and saving every detector."""

import numpy as np
import pytest
from scipy.optimize import check_grad

from earmark.engine import (
    ClassKMeansConcepts,
    CRIClassifier,
    DiverseDensityConcepts,
    HdbscanConcepts,
    Prism,
    make_toy,
)
from earmark.engine.catalogue import CATALOGUE, GIVEN, choose_method
from earmark.engine.concepts.published.density_peaks import _DensityLoss
from earmark.engine.concepts.scaling import fit_scaling
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.workflows.learning.learn_rules import learn, relearn_label
from earmark.engine.workflows.setup.example import create_toy_example
from support.tasks import Log


@pytest.mark.parametrize("name", CATALOGUE["concepts"])
def test_every_detector_is_saved_whole_and_can_relearn_a_label(name, tmp_path):
    project = create_toy_example(tmp_path / "p", "trivial", Log())
    analysis = learn(project, choose_method(GIVEN, name, "prism"), Log())
    pack_model(analysis.model, tmp_path / "m")
    bags = analysis.dataset.clips()[0]
    scores = analysis.model.classifier.scores(bags, Log())
    assert np.array_equal(load_model(tmp_path / "m").classifier.scores(bags, Log()), scores)
    assert ((scores > 0.5) == analysis.dataset.truth()).mean() > 0.95
    assert len(relearn_label(project, analysis, "Positive", Log()).model.rules)


def test_hdbscan_finds_the_blobs_itself_and_leaves_strangers_out():
    model = CRIClassifier(HdbscanConcepts(), Prism(), 0).fit(*make_toy("true-xor", 0))
    assert (len(model.concept_ids_), len(model.rules_), model.score(*make_toy("true-xor", 1))) == (3, 2, 1)
    assert model.concept_matrix([[[0, -0.9]], [[1, 0]]]).sum(axis=1).tolist() == [0, 1]


def test_per_class_k_means_spends_no_concept_on_the_negatives():
    bags, y = make_toy("trivial", 0)
    bags = [bag if label else np.vstack([bag, [[0, 9]]]) for bag, label in zip(bags, y, strict=True)]
    model = CRIClassifier(ClassKMeansConcepts(2), Prism(), 0).fit(bags, y)
    assert model.concept_matrix([[[0, 9]], [[1, 0]], [[-1, 0]]]).sum(axis=1).tolist() == [0, 1, 1]
    with pytest.warns(UserWarning, match="fewer than 50 different instances"):
        CRIClassifier(ClassKMeansConcepts(50), Prism(), 0).fit([[[0.0]], [[1.0], [2.0]]], [0, 1])


def test_diverse_density_finds_a_concept_amid_noise_and_ignores_an_idle_feature():
    def with_idle(seed):
        (bags, y), random = make_toy("noisy", seed), np.random.default_rng(seed)
        return [np.column_stack([bag, random.normal(0, 50, len(bag))]) for bag in bags], y

    assert CRIClassifier(DiverseDensityConcepts(1), Prism(), 0).fit(*with_idle(0)).score(*with_idle(1)) > 0.85


def test_the_gradient_of_diverse_density_is_right():
    random = np.random.default_rng(0)
    loss = _DensityLoss(random.normal(size=(9, 3)), np.array([2, 3, 4]), np.array([True, False, True]))
    assert check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], random.normal(0, 0.5, 6)) < 1e-5


def test_automatic_scaling_standardises_only_features_in_unlike_units():
    sample = np.random.default_rng(0).normal(size=(500, 3))
    assert fit_scaling([sample * [1, 5, 0]], "auto").factor.tolist() == [1, 1, 0]
    assert fit_scaling([sample * [1, 1000, 0]], "auto").factor == pytest.approx([1, 0.001, 0], rel=0.1)
