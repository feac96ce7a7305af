"""The search for rules over features, in which a term is a box."""
