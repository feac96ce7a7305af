"""The one loop behind `learn`, `learn_outputs` and `heavy_coefficients`, and its results."""
