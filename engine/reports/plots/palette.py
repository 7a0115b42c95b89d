"""Colours for telling groups apart."""

GROUP_COLOURS = (
    "#2a82cc", "#e8710a", "#1aa06d", "#c85fa5", "#8a63d2",
    "#b59a00", "#27b3c7", "#a8674a", "#e2545b", "#8a9099",
)  # fmt: skip
"""They show on light and on dark, and the first two differ for colour-blind eyes too."""
