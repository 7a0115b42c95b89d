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
_ORIENTATION, _TURNED = 0x0112, (5, 6, 7, 8)
_one_large_at_a_time = threading.Lock()

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # `MOST_PIXELS` takes its place.


class Picture(NamedTuple):
    image: Image.Image
    """RGB and upright. It may have been reduced."""
    size: tuple[int, int]
    """Its full width and height, in which boxes are measured."""
    info: FileInfo


def find_images(source: Path, progress: Progress) -> list[str]:
    """Paths relative to a folder, or the numbers of an IDX file's images, padded so that they sort."""
    if source.is_file():
        count = len(idx_images(source))
        return [f"{number:0{len(str(count - 1))}}" for number in range(count)]
    if not (found := find_files(source, IMAGE_SUFFIXES, progress)):
        raise InputError(source, "holds no images (PNG, JPEG or TIFF)")
    return found


def probe_image(path: Path) -> FileInfo:
    """From the header alone."""
    try:
        with _opened(path) as image:
            return _info(image)
    except InputError as error:
        return FileInfo(ReadStatus.FAILED, message=error.cause)


def image_fingerprint(path: Path) -> str:
    if path.parent.is_file():
        return hashlib.blake2b(_member(path).tobytes(), digest_size=12).hexdigest()
    return fingerprint(path)


def read_image(path: Path, longest: int) -> Picture:
    """Reduced, if need be, until its longer side is ``longest``."""
    with _opened(path) as image:
        size, info = image.size, _info(image)
        image.draft(None, (longest, longest))
        with _one_large_at_a_time if image.width * image.height > _MANY_PIXELS else nullcontext():
            # Pillow turns a TIFF itself, and gives its size as turned.
            if image.format != "TIFF" and image.getexif().get(_ORIENTATION) in _TURNED:
                size = size[::-1]
            ImageOps.exif_transpose(image, in_place=True)
            reduced = _as_rgb(image, longest)
    return Picture(reduced, (size[0], size[1]), info)


def _member(path: Path) -> np.ndarray:
    images = idx_images(path.parent)
    if not path.name.isdecimal() or int(path.name) >= len(images):
        raise InputError(path, f"is not among the {len(images):,} images in {path.parent.name}")
    return images[int(path.name)]


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if path.parent.is_file():
        yield Image.fromarray(_member(path))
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
    light = np.average(np.asarray(image.convert("L")), weights=np.asarray(image.getchannel("A")) + 1e-6) > 200
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if light else "white"), image).convert(
        "RGB"
    )
