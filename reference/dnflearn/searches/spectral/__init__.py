"""The search for large Fourier coefficients, by hashing and decoding.

The shifts are the rows of a sparse-graph code, about 1.7 for each bit of a frequency. A frequency
has one bit for each variable that is found to matter. If that is far longer than a BCH syndrome,
the search first tries degrees up to 4 and then 12, at log2 n bits a degree. A further hashing
separates frequencies that collide. It holds at most 2^26 buckets over all its shifts.

The dear case is a coefficient c that theta only just admits, under light weight v: it takes about 5
v / c^2 queries for each bit of its frequency.
"""
