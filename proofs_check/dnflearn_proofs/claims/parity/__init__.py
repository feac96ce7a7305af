"""The claims of Bshouty, Jackson and Tamon about finding heavy Fourier coefficients."""
