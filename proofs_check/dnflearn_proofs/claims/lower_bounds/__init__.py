"""BJT section 6: the lower bounds."""
