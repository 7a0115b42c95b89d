"""An extractor made of any segmenter and any descriptor."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

from earmark.engine.catalogue import CATALOGUE, CatalogueEntry, choose_method
from earmark.engine.instances.descriptors.descriptor import Descriptor
from earmark.engine.instances.extractor import Extractor
from earmark.engine.instances.segmenters.note_segmenter import NoteSegmenter
from earmark.engine.instances.segmenters.region_segmenter import RegionSegmenter
from earmark.engine.parameters.setting import FileSetting
from earmark.engine.workflows.learning.box_preview import preview_boxes
from support.sounds import write
from support.tasks import Log

NOTES = [(0.3, 0.6, 3000), (1.0, 1.1, 5000), (11, 11.3, 3000)]


@dataclass(frozen=True)
class Encoder(Descriptor):
    """Learns its width from a file, as a pretrained encoder does."""

    encoder_file: str = ""

    settings: ClassVar = (FileSetting("encoder_file", "Encoder", "A file of weights."),)
    rescaling: ClassVar = ("encoder_file",)

    @property
    def feature_names(self):
        return tuple((f"encoder_{at}", "") for at in range(np.load(self.encoder_file).shape[1]))

    def describe(self, segmentation):
        return (segmentation.boxes @ np.load(self.encoder_file)).astype(np.float32)


@pytest.mark.parametrize("segmenter", [NoteSegmenter, RegionSegmenter])
def test_a_new_descriptor_suits_any_segmenter_and_may_read_its_width(tmp_path, monkeypatch, segmenter):
    class Encoded(Extractor, segmenter=segmenter, descriptor=Encoder):
        pass

    monkeypatch.setitem(CATALOGUE["features"], "encoded", CatalogueEntry("Encoded", Encoded))
    method = choose_method("encoded", settings={"encoder_file": tmp_path / "w.npy", "shortest_s": 0.2})
    assert method.rescaling == ("window_s", "encoder_file")
    np.save(tmp_path / "w.npy", np.ones((4, 5)))
    extractor = method.extractor()
    assert extractor == method.extractor() != Encoded() and len({extractor, method.extractor()}) == 1
    bags, _ = extractor.extract(write(tmp_path / "a.wav", NOTES, 30), Log())
    assert extractor.width == 5 and bags.features.shape == (2, 5) and bags.traits.any()


@pytest.mark.parametrize("features", ["pattern", "shape"])
def test_the_preview_shows_the_boxes_that_learning_finds(tmp_path, features):
    path = write(tmp_path / "a.wav", NOTES, 20)
    extractor = choose_method(features, settings={"shortest_s": 0.2}).extractor()
    previewed = [preview_boxes(extractor, path, *clip) for clip in ((0, 10), (10, 20))]
    assert [len(boxes) for boxes in previewed] == [1, 1]
    assert np.array_equal(np.concatenate(previewed), extractor.extract(path, Log())[0].boxes)


def test_the_preview_needs_no_model(tmp_path):
    extractor = choose_method("birdnet", settings={"birdnet_model": tmp_path / "missing"}).extractor()
    assert len(preview_boxes(extractor, write(tmp_path / "a.wav", NOTES, 20), 0, 10)) >= 2
