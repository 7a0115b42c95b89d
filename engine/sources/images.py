"""The adapter for a folder of images, or an IDX file of them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from ..catalogue import Method
from ..core.bags import Bags
from ..core.box import PixelBox
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.origin import Origin
from ..core.recording import FileHeader
from ..instances.images.patch_words import describe_patches
from ..media.images.idx import idx_dimensions, labels_beside, read_idx
from ..media.images.patches import Patch
from ..media.images.reading import find_images, image_fingerprint, probe_image
from ..runtime.progress import Progress
from .files import Extract, FileSource
from .source import FeatureRange, SpeciesLists


@dataclass(frozen=True)
class ImageSource(FileSource):
    """Images, which are one bag each. An instance is a patch, boxed in pixels."""

    medium: ClassVar = Medium.IMAGES
    bag_word: ClassVar = "image"
    how_to_find_more: ClassVar = "lower darkest, or turn invert on"
    files_word: ClassVar = "images"
    missing_message: ClassVar = "the project's images are missing"

    def fingerprint(self, path: str) -> str:
        return image_fingerprint(self.library.file(path))

    def read_header(self, path: str) -> FileHeader:
        info, fingerprint = probe_image(self.library.file(path)), None
        with suppress(OSError, InputError):  # The probe has already put the reason in its message.
            fingerprint = self.fingerprint(path)
        return FileHeader(path, fingerprint, info, Origin())

    def box(self, bags: Bags, instance: int) -> PixelBox:
        return PixelBox(*bags.boxes[instance].tolist())

    def specimen(self, path: str, bags: Bags, instance: int, feature_range: FeatureRange) -> Patch:
        return Patch(self.library.file(path), self.box(bags, instance))

    def whereabouts(self, path: str, bags: Bags, instance: int) -> str:
        box = self.box(bags, instance)
        return f"{path} at {box.left:.0f}, {box.top:.0f}"

    def describe(self, boxes: np.ndarray, traits: np.ndarray) -> str:
        return describe_patches(traits)

    def _find_files(self, progress: Progress) -> list[str]:
        return find_images(self.place, progress)

    def _prepare_extraction(self, method: Method, progress: Progress) -> Extract:
        extractor = method.file_extractor()
        extractor.prepare(progress)
        return lambda image, threads: extractor.extract(self.library.file(image.path), progress, threads)

    def _own_lists(self, paths: list[str], labels: Path | None) -> SpeciesLists | None:
        """Return the classes of an IDX file's images, if they are in another IDX file."""
        labels = labels or labels_beside(self.place)
        if not (self.place.is_file() and labels and idx_dimensions(labels)):
            return None
        classes = read_idx(labels)
        if classes.shape != (len(paths),):
            raise InputError(
                labels, f"should have {len(paths):,} labels, one an image, but its shape is {classes.shape}"
            )
        return {path: (str(value),) for path, value in zip(paths, classes.tolist(), strict=True)}
