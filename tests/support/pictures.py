"""Photographs of a sort: mottled ground with a red disc, blue stripes, both or neither."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SIZE = (200, 150)
KINDS = ((), ("disc",), ("stripes",), ("disc", "stripes"))


def photograph(things, random):
    """Return an image of the things, and the (left, top, right, bottom) of each."""
    ground = random.normal((90, 130, 70), 45, (SIZE[1], SIZE[0], 3)).clip(0, 255).astype(np.uint8)
    image = Image.fromarray(ground).filter(ImageFilter.GaussianBlur(2))
    draw, places = ImageDraw.Draw(image), {}
    for thing, half in zip(things, random.permutation(2), strict=False):
        left, top = int(100 * half + random.integers(0, 50)), int(random.integers(0, 100))
        places[thing] = (left, top, left + 48, top + 48)
        if thing == "disc":
            draw.ellipse(places[thing], "#d02020")
        for x in range(left, left + 48, 12) if thing == "stripes" else ():
            draw.rectangle((x, top, x + 6, top + 48), "#2040e0")
    return image, places


def write_album(folder, count=32):
    """Write photographs and their labels, and return where the things are, by file name."""
    random, places, rows = np.random.default_rng(0), {}, ["image,labels"]
    (folder / "images").mkdir(parents=True)
    for number in range(count):
        name = f"{number:02}.{('png', 'jpg', 'tif')[number % 3]}"
        image, places[name] = photograph(KINDS[number % 4], random)
        image.save(folder / "images" / name)
        rows.append(f"{name},{';'.join(places[name])}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return places
