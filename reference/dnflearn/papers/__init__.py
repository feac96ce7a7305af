"""What the papers' algorithms are given: parameters, coins and codes."""
