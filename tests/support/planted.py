"""Feature bags made of known kinds of instance."""

import numpy as np

CENTRES = {"A": (-1, 0), "B": (1, 0), "N": (0, 2), "M": (0, -2)}


def bag_of(kinds, random, times=None):
    """Return a bag with one instance for each letter, after a column of times if there are any."""
    features = np.array([random.normal(CENTRES[kind], 0.12) for kind in kinds]).reshape(-1, 2)
    return features if times is None else np.column_stack([times, features])


def counted_bags(seed, size=120):
    """Return bags and classes that only a count tells apart.

    Every bag has A and N. The positives have at least three of A.
    """
    random = np.random.default_rng(seed)
    counts = random.choice([1, 2, 2, 3, 3, 4, 6], size)
    bags = [bag_of("A" * n + "N" * random.integers(1, 6) + "B" * random.integers(3), random) for n in counts]
    return bags, (counts >= 3).astype(int)


def ordered_bags(seed, size=120):
    """Return timed bags and classes that only an order tells apart.

    Every bag has one A and one B. In the positives B follows within 0.5 s; otherwise later, or first.
    """
    random = np.random.default_rng(seed)
    pauses = random.choice([0.2, 0.3, 0.45, -0.3, -0.45, 0.8, 1.5], size)
    bags = []
    for pause in pauses:
        first = random.uniform(2, 6)
        bags.append(bag_of("ABNN", random, [first, first + pause, *random.uniform(0, 10, 2)]))
    return bags, ((pauses > 0) & (pauses < 0.5)).astype(int)


def write_arff(path):
    """Write `counted_bags` as an ARFF file with the label Many, and return its path."""
    lines = ["@relation planted", "@attribute id string", "@attribute bag relational"]
    lines += ["@attribute x numeric", "@attribute y numeric", "@end bag", "@attribute Many {0,1}", "@data"]
    for number, (bag, label) in enumerate(zip(*counted_bags(0), strict=True)):
        instances = "\\n".join(f"{x:.4f},{y:.4f}" for x, y in bag)
        lines.append(f"{number},'{instances}',{label}")
    path.write_text("\n".join(lines))
    return path
