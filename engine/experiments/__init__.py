"""The experiments of the two papers, run again. docs/reproduction.md has the results and their caveats."""
