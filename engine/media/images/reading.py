"""Reading images. One inside an IDX file has the path of that file, followed by its number."""

import hashlib
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from ...core.errors import InputError, os_cause
from ...core.recording import FileInfo, ReadStatus
from ...runtime.progress import Progress
from ..folders import IMAGE_SUFFIXES, find_files, fingerprint
from .idx import idx_images

MOST_PIXELS = 120_000_000
_MANY_PIXELS = 16_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_EXIF_ORIENTATION = 0x0112
_SIDEWAYS = (5, 6, 7, 8)  # The orientations that swap width and height.
_one_large_at_a_time = threading.Lock()

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # `MOST_PIXELS` takes its place.


class Picture(NamedTuple):
    """A decoded image, with its original size and how well it could be read."""

    image: Image.Image
    """RGB and upright. It may have been reduced."""
    size: tuple[int, int]
    """Its full width and height, in which boxes are measured."""
    info: FileInfo


def find_images(source: Path, progress: Progress) -> list[str]:
    """List a folder's images by relative path, or an IDX file's by number, padded so that they sort."""
    if source.is_file():
        count = len(idx_images(source))
        digits = len(str(count - 1))
        return [str(number).zfill(digits) for number in range(count)]
    if not (found := find_files(source, IMAGE_SUFFIXES, progress)):
        raise InputError(source, "holds no images (PNG, JPEG or TIFF)")
    return found


def probe_image(path: Path) -> FileInfo:
    """Check an image from its header alone. One that cannot be read is reported, not raised."""
    try:
        with _open_image(path) as image:
            return _info(image)
    except InputError as error:
        return FileInfo(ReadStatus.FAILED, message=error.cause)


def image_fingerprint(path: Path) -> str:
    """Return a digest that identifies an image file, or one image of an IDX file."""
    if path.parent.is_file():
        return hashlib.blake2b(_idx_image(path).tobytes(), digest_size=12).hexdigest()
    return fingerprint(path)


def read_image(path: Path, longest: int) -> Picture:
    """Decode an image, reducing it if its longer side is over ``longest`` pixels."""
    with _open_image(path) as image:
        size = image.size
        info = _info(image)
        image.draft(None, (longest, longest))
        with _one_large_at_a_time if image.width * image.height > _MANY_PIXELS else nullcontext():
            # Pillow turns a TIFF itself, and gives its size as turned.
            if image.format != "TIFF" and image.getexif().get(_EXIF_ORIENTATION) in _SIDEWAYS:
                size = size[::-1]
            ImageOps.exif_transpose(image, in_place=True)
            reduced = _as_rgb(image, longest)
    return Picture(reduced, (size[0], size[1]), info)


def _idx_image(path: Path) -> np.ndarray:
    images = idx_images(path.parent)
    if not path.name.isdecimal() or int(path.name) >= len(images):
        raise InputError(path, f"is not among the {len(images):,} images in {path.parent.name}")
    return images[int(path.name)]


@contextmanager
def _open_image(path: Path) -> Iterator[Image.Image]:
    """Open an image without decoding it, and turn any failure in the block into an `InputError`."""
    if path.parent.is_file():
        yield Image.fromarray(_idx_image(path))
        return
    too_large = f"and the limit is {MOST_PIXELS // 10**6} megapixels; shrink it, or cut it into tiles"
    try:
        # Given a name, Pillow maps the file into memory, and then scrambles a TIFF that is on its side.
        with path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise InputError(path, f"is {image.width:,} × {image.height:,} pixels, {too_large}")
            yield image
    except Image.DecompressionBombError as error:
        raise InputError(path, f"is enormous, {too_large}") from error
    except Image.UnidentifiedImageError as error:
        raise InputError(
            path, "is not an image that Earmark can read; save it as PNG, JPEG or TIFF"
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:  # Each decoder has its own way to fail.
        if isinstance(error, OSError) and error.errno:
            raise InputError(path, f"cannot be opened: {os_cause(error)}") from error
        raise InputError(path, f"is damaged or cut short ({error})") from error


def _info(image: Image.Image) -> FileInfo:
    if image.format in ("TIFF", "GIF") and getattr(image, "is_animated", False):
        return FileInfo(ReadStatus.PARTIAL, message="has several pages, and only the first is used")
    return FileInfo(ReadStatus.OK)


def _as_rgb(image: Image.Image, longest: int) -> Image.Image:
    """Return the image as opaque 8-bit RGB, with no side over ``longest`` pixels."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255, which leaves them white.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        top = float(values.max())
        limits = (65_535,) if image.mode.startswith("I;16") else (1, 255, 65_535)
        white = next((limit for limit in limits if top <= limit), top)
        image = Image.fromarray(np.rint(values.clip(0) * (255 / white)).astype(np.uint8))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((longest, longest))
    if image.mode == "RGB":
        return image
    # Ink on a clear ground must show, whichever colour it is.
    opacity = np.asarray(image.getchannel("A")) + 1e-6
    lightness = np.average(np.asarray(image.convert("L")), weights=opacity)
    ground = Image.new("RGBA", image.size, "black" if lightness > 200 else "white")
    return Image.alpha_composite(ground, image).convert("RGB")
