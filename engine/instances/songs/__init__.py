"""Songs: how a clip's notes are grouped into them, and how they are put into words."""
