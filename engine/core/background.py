"""The sample of unlabelled audio that rules learn not to fire on."""

from dataclasses import dataclass, field, replace

import numpy as np

from .bags import Bag


@dataclass(frozen=True, eq=False)
class Background:
    """Clips of unlabelled audio, in which any label may occur but is rare.

    The clips keep no path, so they can never be shown as examples.
    """

    clips: tuple[Bag, ...] = ()
    spans_s: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))
    """(clips, 2): where in its file each starts and ends."""
    files: np.ndarray = field(default_factory=lambda: np.zeros(0, np.intp))
    """(clips,): the number of the file that each is from, counted from 0. A file's clips are adjacent."""
    digest: str = ""
    """Text that changes with the audio that the clips were drawn from."""

    def __len__(self) -> int:
        return len(self.clips)

    @property
    def lengths_s(self) -> np.ndarray:
        """How long each clip is."""
        return self.spans_s[:, 1] - self.spans_s[:, 0]

    def select(self, chosen: np.ndarray) -> "Background":
        """Return the clips for which ``chosen`` is true."""
        clips = tuple(self.clips[row] for row in np.flatnonzero(chosen).tolist())
        return replace(self, clips=clips, spans_s=self.spans_s[chosen], files=self.files[chosen])

    def folds(self, count: int) -> np.ndarray:
        """Return each clip's fold, from 0 to ``count - 1``.

        A file stays whole. With fewer files than folds, each fold takes one unbroken run of clips.
        """
        if len(np.unique(self.files)) >= count:
            return self.files % count
        return np.arange(len(self)) * count // max(1, len(self))


NO_BACKGROUND = Background()
