"""The readers and writers of files, with one package for each kind.

`reading.read_any` is the way in for a table or an annotation file of unknown kind. It builds on
`tables`, which turns a file into rows of text, and hands those to `programs`, `annotations` or `labels`.
"""
