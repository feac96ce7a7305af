"""The search for an ordered decision diagram, and for the order of its variables."""
