"""The thesis's toy problems in two dimensions (van der Wal 2022, chapter 4 and appendix C.1)."""

from collections.abc import Callable, Sequence
from inspect import signature

import numpy as np

from ..core.errors import SettingError
from ..parameters.setting import NumberSetting

_SETTINGS = {
    each.key: each
    for each in (
        NumberSetting("bags", "Bags", "Half of them are positive.", 4, 1_000_000, whole=True),
        NumberSetting("sd", "Spread", "The standard deviation of a blob.", 0, 1000),
        NumberSetting("distance", "Distance", "Between the middles of the blobs A and B.", 0, 1000),
        NumberSetting("share", "Share", "Of the positive bags that have A.", 0, 1),
        NumberSetting(
            "size", "Size", "The radius of the concept, in a square of noise that reaches to 1.", 0.01, 1.2
        ),
    )
}
Toy = tuple[list[np.ndarray], np.ndarray]


def _blobs(
    random: np.random.Generator, positive: Sequence[str], negative: Sequence[str], sd: float, distance: float
) -> Toy:
    """A bag has three to six instances from each blob that its letters name."""
    middles = {"A": (-distance / 2, 0), "B": (distance / 2, 0), "N": (0, distance * 0.87)}
    bags = [
        np.vstack([random.normal(middles[blob], sd, (random.integers(3, 7), 2)) for blob in kind])
        for kind in (*positive, *negative)
    ]
    return bags, np.repeat([1, 0], [len(positive), len(negative)])


def _trivial(random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2) -> Toy:
    return _blobs(random, ["AB"] * (bags // 2), ["A"] * (bags - bags // 2), sd, distance)


def _xor(
    random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2, share: float = 0.5
) -> Toy:
    positive = ["A" if at < round(share * (bags // 2)) else "B" for at in range(bags // 2)]
    return _blobs(random, positive, ["AB"] * (bags - bags // 2), sd, distance)


def _overlap(random: np.random.Generator, bags: int = 100, sd: float = 0.25, distance: float = 1) -> Toy:
    return _xor(random, bags, sd, distance)


def _imbalance(random: np.random.Generator, bags: int = 100, sd: float = 0.15, share: float = 0.85) -> Toy:
    return _xor(random, bags, sd, share=share)


def _true_xor(random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2) -> Toy:
    positive, negative = (["AN", "BN"] * bags)[: bags // 2], (["ABN", "N"] * bags)[: bags - bags // 2]
    return _blobs(random, positive, negative, sd, distance)


def _noisy(random: np.random.Generator, bags: int = 100, size: float = 0.4) -> Toy:
    def scatter(count: int, inside: bool) -> np.ndarray:
        found, reach = np.zeros((0, 2)), min(size, 1) if inside else 1
        while len(found) < count:
            points = random.uniform(-reach, reach, (64, 2))
            found = np.vstack([found, points[(np.hypot(*points.T) < size) == inside]])
        return found[:count]

    y = np.repeat([1, 0], [bags // 2, bags - bags // 2])
    witnesses = y * random.integers(1, 4, bags)
    return [np.vstack([scatter(n, True), scatter(10 - n, False)]) for n in witnesses.tolist()], y


TOYS: dict[str, tuple[str, Callable[..., Toy]]] = {
    "trivial": ("Trivial: every bag has A, and the positives have B too", _trivial),
    "xor": ("XOR: the positives have A or B, and the negatives both", _xor),
    "overlap": ("Overlap: XOR with blobs that run into each other", _overlap),
    "noisy": ("Noisy instances: one concept amid even noise", _noisy),
    "imbalance": ("Imbalance: XOR with far more of A than of B", _imbalance),
    "true-xor": ("Four-case XOR: the negatives have both or neither", _true_xor),
}


def make_toy(name: str, random_state: int | None = None, **settings: float) -> Toy:
    """Bags of 2-D instances in random order, and their 0/1 classes.

    Every toy takes ``bags``. The blobs take ``sd``, and ``distance`` or ``share``; ``noisy`` takes ``size``.
    """
    if name not in TOYS:
        raise SettingError(f"there is no toy called {name!r}; choose from: {', '.join(TOYS)}")
    make, random = TOYS[name][1], np.random.default_rng(random_state)
    known = list(signature(make).parameters)[1:]
    if unknown := settings.keys() - known:
        raise SettingError(f"the {name} toy has no setting {min(unknown)!r}; choose from: {', '.join(known)}")
    bags, y = make(random, **{key: _SETTINGS[key].parse(value) for key, value in settings.items()})
    order = random.permutation(len(y))
    return [bags[at] for at in order], y[order]
