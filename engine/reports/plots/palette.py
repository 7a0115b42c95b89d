"""The colours that plots share."""

GROUP_COLOURS = (
    "#2a82cc", "#e8710a", "#1aa06d", "#c85fa5", "#8a63d2",
    "#b59a00", "#27b3c7", "#a8674a", "#e2545b", "#8a9099",
)  # fmt: skip
"""For telling groups apart. They show on light and on dark, and the first two suit colour-blind eyes."""
HIGHLIGHT = "#f5a300"
"""For the part of a plot that was clicked, and whatever else should catch the eye."""
GREY = "#8a9099"
"""For what is shown only for comparison."""
