"""Heuristics that propose hypotheses. No guarantee rests on them."""
