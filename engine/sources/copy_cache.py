"""The copies of clips on disk. Anything here may be deleted or damaged, and is then made again."""

import hashlib
from collections.abc import Collection, Mapping

import numpy as np

from ..core.bags import Copy
from ..instances.copies.copying import STRANGER
from ..instances.copies.degrading import RECIPE
from .instance_cache import RecipeCache

_DTYPES = ("<f4", "<i8")


def clip_key(features: np.ndarray) -> str:
    """Return the name under which a clip's copies are kept.

    It comes from the clip's own sounds, so it changes with the audio, and yet no file is opened to tell it.
    """
    return f"{hashlib.sha256(np.ascontiguousarray(features, '<f4').data).hexdigest()[:20]}.{RECIPE}"


class CopyCache(RecipeCache):
    """The copies that one recipe measured, each in a file named by its recording's id, clip and number."""

    def get(self, recording_id: int, key: str, number: int) -> Copy | None:
        """Return a copy, or None if it must be made anew."""
        entry = self._read(f"{recording_id}-{key}-{number}", _DTYPES)
        if entry is None:
            return None
        features, origins = entry[1]
        return Copy(features, origins, stranger=number == STRANGER)

    def put(self, recording_id: int, key: str, number: int, copy: Copy) -> None:
        """Keep a copy."""
        self._write(f"{recording_id}-{key}-{number}", [], [copy.features, copy.origins], _DTYPES)

    def prune(self, keys: Mapping[int, Collection[str]], recording_ids: Collection[int]) -> None:
        """Delete the copies of recordings that are not in the project, and of clips that ``keys`` leaves out.

        Those of a recording that is not in ``keys`` at all stay, since its drive may only be away.
        """
        wanted = {str(recording_id): keys.get(recording_id) for recording_id in recording_ids}

        def useless(name: str) -> bool:
            owner, _, rest = name.partition("-")
            clips = wanted.get(owner, ())
            return clips is not None and rest.partition("-")[0] not in clips

        self._delete(useless)
