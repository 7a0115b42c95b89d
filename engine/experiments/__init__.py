"""The experiments of the two papers, run again. No setting here was moved toward a published figure."""
