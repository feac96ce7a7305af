"""The search for a readable DNF, one term from each positive point that it misses.

Groups of bits are sized by how often earlier terms used each variable, and queries avoid the known
terms. A variable that nearly all of them use is taken for granted, and dropped if no answer needs
it. Up to 64 terms are searched at once, with one call of the function for each round; with many
workers more are started early, and some in vain. Terms so small that they would cost more queries
than they spare the certificate are left out. In the result, every literal keeps out a known false
point that the rest of its term lets in, and every term covers a known true point that no other
does.

Under "auto" the complement is searched too, and the side that expects to need fewer queries gets
the turns, with a bias towards terms. If multiplying out is quick, a CNF gives way to a DNF that is
no longer, and a DNF of eight or more terms to a CNF with half of its literals.

An answer that would split a term, or start one that has no true neighbours, is compared with nearby
points by a sequential test. If too few agree it is noise, and from then on every literal must pass
the same test. An example is never taken for noise.

The search ends at 4,096 terms, 2^19 queries other than draws, or 512 MB of stored answers. After
2^15 such queries it also ends if it expects to need over 8,192 more terms, and at any time if only
noise is left.
"""
