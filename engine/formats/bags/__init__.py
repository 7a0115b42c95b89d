"""Files of feature bags: ARFF, CSV, MATLAB and the HJA layout."""
