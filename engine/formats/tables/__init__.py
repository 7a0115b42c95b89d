"""CSV, TSV and XLSX files as rows of text, and matching the file names in them to recordings."""
