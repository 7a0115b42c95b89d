"""Building blocks that several features use: fields, dialogs, colours and thumbnails."""
