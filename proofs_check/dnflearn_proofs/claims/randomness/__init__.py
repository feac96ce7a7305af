"""The claims of section 7 of Bshouty, Jackson and Tamon, about saving random bits."""
