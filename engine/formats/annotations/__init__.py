"""Timed annotations and detections, all read as `Mark`s.

`finding` finds a table of timed rows, `columns` says what each column holds, and `rows` reads them. A table
in a known program's layout has its reader in `formats.programs`, and any other goes through `plain_table`.
AviaNZ's JSON, Sonic Visualiser's XML and Praat's TextGrids have a module each.
"""
