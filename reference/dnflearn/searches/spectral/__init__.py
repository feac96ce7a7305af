"""The search for large Fourier coefficients, by hashing and decoding."""
