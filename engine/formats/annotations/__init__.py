"""Timed annotations and detections from other programs' files, all read as `Mark`s.

A table with a header goes through `timed_table`, which has `columns` find what each column holds and `rows`
read them. Tables with no header, AviaNZ's JSON and Sonic Visualiser's XML have a module each.
"""
