"""The search for a vote of single variables with small integer weights."""
