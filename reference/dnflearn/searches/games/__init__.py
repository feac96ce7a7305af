"""Estimates of Shapley values: which coalitions to ask, two models of the rest, and intervals.

Up to about 3,000 queries and 100 players, the pairs of coalitions are chosen to lower the values'
variance most under a general prior. Past that they are random, equally many of each size. The
Gaussian process lets small and large coalitions behave otherwise than the rest. It takes up to
8,000 queries, and fewer past 86 players.
"""
