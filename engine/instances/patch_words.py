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
    """What is typical of some patches, such as ``green, upright edges, top left``."""
    across, down, size, red, green, blue, contrast, upright, slanted = np.median(looks, axis=0).tolist()
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation > _COLOURED and value > 0.12:
        colour = "dark " * (value < 0.35) + next(name for limit, name in _HUES if 360 * hue < limit)
    else:
        colour = "dark" if value < 0.25 else "light" if value > 0.6 else "grey"
    if contrast < _FLAT:
        texture = "plain"
    elif np.hypot(upright, slanted) > _ALIGNED:
        texture = f"{_LINES[round(np.arctan2(slanted, upright) / (np.pi / 2)) % 4]} edges"
    else:
        texture = "curved or mottled"
    spread = looks[:, :2].std(axis=0)
    row = ("top", "middle", "bottom")[int(np.digitize(down, (0.38, 0.62)))] * int(spread[1] < _SAME_PLACE)
    side = ("left", "centre", "right")[int(np.digitize(across, (0.38, 0.62)))] * int(spread[0] < _SAME_PLACE)
    return ", ".join(filter(None, (colour, texture, "large" if size > 0.5 else f"{row} {side}".strip())))
