"""CSV, TSV and XLSX files as rows of text, and matching the file names in them to recordings.

A file is read in steps: `text` decodes it, `sheets` splits it in each way that might be meant, `headers`
chooses the way that shows a header, and the resulting `table.Table` gives its columns and its rows, without
the comments and totals that `asides` knows.
"""
