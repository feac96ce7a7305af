"""BJT sections 4.1 and 5.2 to 5.4: weak learning, the boosters and attribute efficiency."""
