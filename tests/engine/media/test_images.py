import gzip
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from earmark.engine import EarmarkError, read_bags
from earmark.engine.catalogue import entries_for
from earmark.engine.core.medium import Medium
from earmark.engine.instances.images.digits import GridExtractor, PatchExtractor
from earmark.engine.instances.images.patch_words import describe_patches
from earmark.engine.instances.images.texture import TextureExtractor
from earmark.engine.media.images.reading import probe_image, read_image
from support.pictures import photograph
from support.tasks import Log

RAMP = np.tile(np.arange(0, 256, 32, dtype=np.uint8), (4, 1))


def grey(path):
    return np.asarray(read_image(path, 100).image.convert("L"))


def write_idx(path, array, packed=False):
    content = (
        struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.astype(np.uint8).tobytes()
    )
    path.write_bytes(gzip.compress(content) if packed else content)
    return path


def stroke(slant):
    rows, columns = np.indices((28, 28))
    return Image.fromarray(
        ((np.abs(columns - 13.5 - slant * (rows - 13.5)) < 2) & (abs(rows - 13.5) < 10)).astype(np.uint8)
        * 255
    )


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("a.png", Image.fromarray(RAMP.astype(np.uint16) * 257)),
        ("a.tif", Image.fromarray(RAMP.astype(np.uint16) * 257)),
        ("a.tif", Image.fromarray(RAMP / np.float32(255))),
        ("a.tif", Image.fromarray(RAMP).convert("CMYK")),
        ("a.png", Image.fromarray(RAMP).convert("P")),
        ("a.png", Image.merge("LA", (Image.new("L", (8, 4), 0), Image.fromarray(255 - RAMP)))),
        ("a.png", Image.merge("LA", (Image.new("L", (8, 4), 255), Image.fromarray(RAMP)))),
    ],
)
def test_every_depth_and_kind_of_colour_gives_the_same_greys(tmp_path, name, image):
    image.save(tmp_path / name)
    assert grey(tmp_path / name) == pytest.approx(RAMP, abs=1)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_a_photograph_that_was_taken_on_its_side_is_turned_and_measured_whole(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(RAMP).resize((800, 400)).save(tmp_path / name, exif=exif)
    picture = read_image(tmp_path / name, 100)
    assert (picture.size, picture.image.size) == ((400, 800), (50, 100))
    assert grey(tmp_path / name)[0].mean() < 20 < 200 < grey(tmp_path / name)[-1].mean()


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [12_000, 100_000])
def test_an_enormous_image_is_refused_from_its_header(tmp_path, side):
    Image.new("L", (4, 4)).save(path := tmp_path / "a.png")
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    assert "limit is 120 megapixels; shrink it" in probe_image(path).message


def test_an_unreadable_image_is_named_and_further_pages_are_reported(tmp_path):
    image = photograph((), np.random.default_rng(0))[0]
    for name in ("a.png", "a.jpg", "a.tif"):
        image.save(path := tmp_path / name)
        path.write_bytes(path.read_bytes()[:1500])
        with pytest.raises(EarmarkError, match=rf"{name}: is damaged or cut short"):
            read_image(path, 100)
    (tmp_path / "b.png").write_text("no picture")
    assert "is not an image" in probe_image(tmp_path / "b.png").message
    assert "cannot be opened" in probe_image(tmp_path / "gone.png").message
    image.save(tmp_path / "c.tif", save_all=True, append_images=[image])
    assert "only the first is used" in probe_image(tmp_path / "c.tif").message


@pytest.mark.parametrize("packed", [False, True])
def test_idx_images_find_their_labels_or_take_a_table(tmp_path, packed):
    images = write_idx(
        tmp_path / "t-images-idx3-ubyte", np.stack([stroke(at / 20) for at in range(12)]), packed
    )
    write_idx(tmp_path / "t-labels-idx1-ubyte", np.arange(12) % 2, packed)
    read = read_bags(images, features="grid")
    assert (read.labels, read.names[2], read.y[:3].tolist()) == (("0", "1"), "02", [[1, 0], [0, 1], [1, 0]])
    (tmp_path / "own.csv").write_text(
        "image,label\n" + "".join(f"{at},{'ab'[at == 2]}\n" for at in range(12))
    )
    assert read_bags(images, tmp_path / "own.csv").y[:, 1].nonzero()[0].tolist() == [2]


def test_bad_idx_files_are_named(tmp_path):
    images, labels = write_idx(tmp_path / "i", np.ones((3, 4, 4))), write_idx(tmp_path / "l", np.ones(2))
    for arguments, message in (
        ((images, labels), "should have 3 labels"),
        ((labels,), "is it the file of labels"),
    ):
        with pytest.raises(EarmarkError, match=message):
            read_bags(*arguments)
    images.write_bytes(images.read_bytes()[:-5])
    with pytest.raises(EarmarkError, match="should hold 48 bytes after its header, but has only 43"):
        read_bags(images)


def test_the_grid_keeps_light_cells_and_deskewing_stands_a_stroke_upright():
    def columns(image, **settings):
        return set(GridExtractor(**settings).measure(image)[1][:, 0].tolist())

    assert columns(stroke(0), deskew=False) == columns(stroke(0.6)) == {3}
    assert len(columns(stroke(0.6), deskew=False)) > 2 and len(columns(stroke(0), darkest=0)) == 7
    assert columns(stroke(0).point(lambda value: 255 - value), invert=True) == {3}
    left, right, top, bottom = 28 * GridExtractor().measure(stroke(0.6))[0].T
    assert (left + right) / 2 - 14 == pytest.approx(0.6 * ((top + bottom) / 2 - 14), abs=0.6)


def test_a_patch_is_the_pixels_in_its_box_and_dark_ones_are_dropped():
    boxes, features = PatchExtractor(deskew=False, patches=60).measure(stroke(0.3))
    assert 10 < len(boxes) < 60 and features.mean(axis=1).min() >= 25
    for (left, right, top, bottom), pixels in zip(np.rint(28 * boxes).astype(int), features, strict=True):
        assert np.array_equal(np.asarray(stroke(0.3))[top:bottom, left:right].ravel(), pixels)


@pytest.mark.parametrize("entry", entries_for("features", Medium.IMAGES).values())
@pytest.mark.parametrize(("size", "colour"), [((1, 1), "white"), ((3000, 2), "red"), ((40, 40), "black")])
def test_any_shape_or_a_blank_gives_sound_instances(tmp_path, entry, size, colour):
    Image.new("RGB", size, colour).save(tmp_path / "a.png")
    bags, _ = (extractor := entry.factory()).extract(tmp_path / "a.png", Log())
    assert bags.features.shape == (len(bags.boxes), extractor.width)
    assert np.isfinite(bags.features).all() and np.isfinite(bags.traits).all()
    assert (bags.boxes >= 0).all() and (bags.boxes <= np.repeat(size, 2) + 1e-6).all()


@pytest.mark.parametrize(
    ("slant", "words"), [(0, "upright edges"), (-1, "rising edges"), (1, "falling edges")]
)
def test_patches_are_described_by_the_way_that_their_edges_run(tmp_path, slant, words):
    stroke(slant).save(tmp_path / "a.png")
    assert words in describe_patches(
        PatchExtractor(deskew=False).extract(tmp_path / "a.png", Log())[0].traits
    )


@pytest.mark.parametrize(
    "extractor", [TextureExtractor(), GridExtractor(), PatchExtractor()], ids=lambda each: type(each).__name__
)
def test_the_recipes_stay_as_saved_models_know_them(extractor):
    """The file is never regenerated. A changed recipe needs a new name."""
    image = Image.merge("RGB", (stroke(0.4), stroke(0), stroke(-0.2)))
    saved = np.load(Path(__file__).parent / "saved" / "image_features.npz")[type(extractor).__name__]
    assert np.hstack(extractor.measure(image))[:6] == pytest.approx(saved, abs=2e-3)
