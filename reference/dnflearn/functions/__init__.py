"""Functions whose description is known: formulas, trees, tables, votes and polynomials."""
