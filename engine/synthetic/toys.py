"""The thesis's toy problems in two dimensions (van der Wal 2022, chapter 4 and appendix C.1)."""

from collections.abc import Callable, Sequence
from inspect import signature

import numpy as np

from ..core.errors import SettingError
from ..parameters.arguments import WrongType, checked
from ..parameters.setting import NumberSetting

_SETTINGS = {
    setting.key: setting
    for setting in (
        NumberSetting("bags", "Bags", "Half of them are positive.", minimum=4, maximum=1_000_000, whole=True),
        NumberSetting("sd", "Spread", "The standard deviation of a blob.", minimum=0, maximum=1000),
        NumberSetting(
            "distance", "Distance", "Between the middles of the blobs A and B.", minimum=0, maximum=1000
        ),
        NumberSetting("share", "Share", "Of the positive bags that have A.", minimum=0, maximum=1),
        NumberSetting(
            "size",
            "Size",
            "The radius of the concept, in a square of noise that reaches to 1.",
            minimum=0.01,
            maximum=1.2,
        ),
    )
}
Toy = tuple[list[np.ndarray], np.ndarray]
"""The bags, and the class of each."""


def _blobs(
    random: np.random.Generator, positive: Sequence[str], negative: Sequence[str], sd: float, distance: float
) -> Toy:
    """Draw a bag for each string, with three to six instances from each blob that its letters name."""
    middles = {"A": (-distance / 2, 0), "B": (distance / 2, 0), "N": (0, distance * 0.87)}
    bags = [
        np.vstack([random.normal(middles[blob], sd, (random.integers(3, 7), 2)) for blob in kind])
        for kind in (*positive, *negative)
    ]
    return bags, np.repeat([1, 0], [len(positive), len(negative)])


def _trivial(random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2) -> Toy:
    positive = ["AB"] * (bags // 2)
    negative = ["A"] * (bags - bags // 2)
    return _blobs(random, positive, negative, sd=sd, distance=distance)


def _xor(
    random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2, share: float = 0.5
) -> Toy:
    with_a = round(share * (bags // 2))
    positive = ["A"] * with_a + ["B"] * (bags // 2 - with_a)
    negative = ["AB"] * (bags - bags // 2)
    return _blobs(random, positive, negative, sd=sd, distance=distance)


def _overlap(random: np.random.Generator, bags: int = 100, sd: float = 0.25, distance: float = 1) -> Toy:
    return _xor(random, bags, sd=sd, distance=distance)


def _imbalance(random: np.random.Generator, bags: int = 100, sd: float = 0.15, share: float = 0.85) -> Toy:
    return _xor(random, bags, sd=sd, share=share)


def _true_xor(random: np.random.Generator, bags: int = 100, sd: float = 0.15, distance: float = 2) -> Toy:
    positive = (["AN", "BN"] * bags)[: bags // 2]
    negative = (["ABN", "N"] * bags)[: bags - bags // 2]
    return _blobs(random, positive, negative, sd=sd, distance=distance)


def _noisy(random: np.random.Generator, bags: int = 100, size: float = 0.4) -> Toy:
    """Draw bags of ten evenly spread instances. Only positive bags have any (1 to 3) within ``size`` of 0."""

    def scatter(count: int, inside: bool) -> np.ndarray:
        found = np.zeros((0, 2))
        reach = min(size, 1) if inside else 1
        while len(found) < count:
            points = random.uniform(-reach, reach, (64, 2))
            found = np.vstack([found, points[(np.hypot(*points.T) < size) == inside]])
        return found[:count]

    y = np.repeat([1, 0], [bags // 2, bags - bags // 2])
    witnesses = y * random.integers(1, 4, bags)
    instances = [
        np.vstack([scatter(n, inside=True), scatter(10 - n, inside=False)]) for n in witnesses.tolist()
    ]
    return instances, y


TOYS: dict[str, tuple[str, Callable[..., Toy]]] = {
    "trivial": ("Trivial: every bag has A, and the positives have B too", _trivial),
    "xor": ("XOR: the positives have A or B, and the negatives both", _xor),
    "overlap": ("Overlap: XOR with blobs that run into each other", _overlap),
    "noisy": ("Noisy instances: one concept amid even noise", _noisy),
    "imbalance": ("Imbalance: XOR with far more of A than of B", _imbalance),
    "true-xor": ("Four-case XOR: the negatives have both or neither", _true_xor),
}
"""Each toy's name, with its title and the function that makes it."""


def make_toy(name: str, random_state: int | None = None, **settings: float) -> Toy:
    """Generate one of the thesis's toy problems: bags of 2-D instances, half of them positive.

    Parameters
    ----------
    name : {"trivial", "xor", "overlap", "noisy", "imbalance", "true-xor"}
        The problem. All but ``noisy`` draw their instances from round blobs, called A and B.
    random_state : int, optional
        The seed. The same seed gives the same bags.
    **settings : float
        ``bags``
            How many bags to make; 100 by default.
        ``sd``
            The standard deviation of a blob. Not for ``noisy``.
        ``distance``
            The distance between the middles of A and B. Not for ``noisy`` or ``imbalance``.
        ``share``
            The share of the positive bags that have A. For ``xor`` and ``imbalance``.
        ``size``
            The radius of the concept, in a square of noise that reaches to 1. For ``noisy``.

    Returns
    -------
    bags : list of ndarray of shape (instances, 2)
        The bags, in random order.
    y : ndarray of shape (bags,)
        1 for a positive bag, and 0 for a negative one.

    Raises
    ------
    EarmarkError
        If there is no such toy or setting, or a value is out of range.

    Examples
    --------
    >>> from earmark.engine import make_toy
    >>> bags, y = make_toy("xor", random_state=0, bags=20)
    >>> len(bags), bags[0].shape[1], int(y.sum())
    (20, 2, 10)
    """
    if checked(name, str, "name", "text") not in TOYS:
        raise SettingError(f"there is no toy called {name!r}; choose from: {', '.join(TOYS)}")
    _, make = TOYS[name]
    try:
        random = np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise WrongType(
            f"random_state must be None or a whole number from 0, not {random_state!r}"
        ) from error
    known = list(signature(make).parameters)[1:]
    if unknown := settings.keys() - known:
        raise SettingError(f"the {name} toy has no setting {min(unknown)!r}; choose from: {', '.join(known)}")
    bags, y = make(random, **{key: _SETTINGS[key].parse(value) for key, value in settings.items()})
    order = random.permutation(len(y))
    return [bags[at] for at in order], y[order]
