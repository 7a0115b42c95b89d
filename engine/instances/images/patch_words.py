"""What a person would notice of an image's patch, and how to put it into words."""

import colorsys

import numpy as np

LOOKS = ("across", "down", "size", "red", "green", "blue", "contrast", "upright", "slanted")
"""Where its middle is and how wide it is, as shares of the image; its main colour and its contrast, in 0..1;
and the cosine and the sine of twice the direction of its edges, shortened by how much they disagree."""

_HUES = (
    (15, "red"),
    (45, "orange"),
    (70, "yellow"),
    (170, "green"),
    (260, "blue"),
    (335, "purple"),
    (361, "red"),
)
_LINES = ("upright", "rising", "level", "falling")
_FLAT, _ALIGNED, _COLOURED, _SAME_PLACE = 0.04, 0.35, 0.2, 0.12


def describe_patches(looks: np.ndarray) -> str:
    """Say what is typical of some patches, such as ``green, upright edges, top left``."""
    across, down, size, red, green, blue, contrast, upright, slanted = np.median(looks, axis=0).tolist()
    spread_across, spread_down = looks[:, :2].std(axis=0)
    place = []
    if size > 0.5:
        place.append("large")
    else:
        if spread_down < _SAME_PLACE:
            place.append(_third(down, ("top", "middle", "bottom")))
        if spread_across < _SAME_PLACE:
            place.append(_third(across, ("left", "centre", "right")))
    phrases = (_colour(red, green, blue), _texture(contrast, upright, slanted), " ".join(place))
    return ", ".join(filter(None, phrases))


def _colour(red: float, green: float, blue: float) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation > _COLOURED and value > 0.12:
        name = next(name for limit, name in _HUES if 360 * hue < limit)
        return f"dark {name}" if value < 0.35 else name
    if value < 0.25:
        return "dark"
    return "light" if value > 0.6 else "grey"


def _texture(contrast: float, upright: float, slanted: float) -> str:
    if contrast < _FLAT:
        return "plain"
    if np.hypot(upright, slanted) > _ALIGNED:
        return f"{_LINES[round(np.arctan2(slanted, upright) / (np.pi / 2)) % 4]} edges"
    return "curved or mottled"


def _third(share: float, names: tuple[str, str, str]) -> str:
    """Name the third of the image that a share of its width or height falls in."""
    return names[int(np.digitize(share, (0.38, 0.62)))]
