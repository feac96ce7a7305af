"""Estimates of Shapley values: which coalitions to ask, two models of the rest, and intervals."""
