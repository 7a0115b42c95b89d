"""Spectrogram colours, shared by the app and the reports."""

import numpy as np

# Quiet to loud. None has a strong green or red, which are kept for a rule's boxes.
COLOUR_MAPS: dict[str, tuple[str, ...]] = {
    "Ink": ("#ffffff", "#000000"),
    "Chalk": ("#0e1013", "#ffffff"),
    "Ocean": ("#070b18", "#182a5c", "#2f62ad", "#8fc0e8", "#ffffff"),
    "Dusk": ("#08060f", "#2d1d5e", "#77509c", "#e0b070", "#fffbd8"),
}


def colour_table(name: str) -> np.ndarray:
    """Return a colour map as 256 RGB colours from quiet to loud, in a (256, 3) uint8 array."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOUR_MAPS[name]])
    along = np.linspace(0, len(stops) - 1, 256)
    channels = [np.interp(along, np.arange(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8)
