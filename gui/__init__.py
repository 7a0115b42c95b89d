"""The desktop app. This is the only package that imports Qt."""
