"""A few rules that fit labelled rows."""
