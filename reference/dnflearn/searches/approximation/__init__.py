"""The best sparse polynomial that a budget buys: a regression that grows its own frequencies.

Each character has a prior variance of its own, and the points double from stage to stage. If a
coset shows coefficients that no neighbour explains, the spectral search reads them, whatever their
degree. A fit that meets every point is tried on new ones, some nearly all zeros or all ones, before
the run ends early. It keeps 2,400 coefficients, or n + 600 if that is more.
"""
