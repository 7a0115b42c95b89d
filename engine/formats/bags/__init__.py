"""Files of feature bags: ARFF, CSV, MATLAB and the HJA layout. `bag_file.read_bag_file` reads them all."""
