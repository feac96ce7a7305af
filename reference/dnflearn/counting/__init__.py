"""Exact answers without a truth table, which are public through `dnflearn.exact`.

Only the variables that a function mentions count. Bit tables serve a DNF on up to 14 of them, gates
on up to 20 and a vote on up to 22. Otherwise a diagram is built: for a DNF or a vote in two greedy
orders, for a `Diagram` in its own order first, and for gates in orders taken from the wiring. Two
netlists first merge their equal gates, and a CNF is counted as the DNF of its false points.

If a DNF's diagram is too large, independent groups of terms are multiplied, and a group is split by
the first term that holds. A spectrum is pruned by bounds on whole families of frequencies, so a
higher ``at_least`` is cheaper.
"""
