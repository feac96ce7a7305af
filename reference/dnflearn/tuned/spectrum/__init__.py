"""The parts of `heavy_coefficients`. Inside, values are divided by the oracle's bound."""
