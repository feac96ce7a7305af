"""The search for a readable DNF, one term from each positive point that it misses."""
