"""The best sparse polynomial that a budget buys: a regression that grows its own frequencies."""
