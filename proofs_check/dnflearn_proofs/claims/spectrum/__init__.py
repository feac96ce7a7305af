"""The certificates of `dnflearn.heavy_coefficients`."""
