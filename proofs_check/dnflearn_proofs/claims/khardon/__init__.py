"""Khardon, "On Using the Fourier Transform to Learn Disjoint DNF"."""
