"""The NumPy backend. Each function gives the same answer as its namesake in `dnflearn.exact`."""

from dnflearn.fast.derandomised import figure5, figure5_as_printed
from dnflearn.fast.improved_levin import figure3
from dnflearn.fast.levin import figure1
from dnflearn.fast.magnitude import figure4
from dnflearn.fast.prefix_search import kushilevitz_mansour
from dnflearn.fast.sampling import QUERY_LIMIT
from dnflearn.fast.testing_phase import estimate, figure2
from dnflearn.fast.transform import table_spectrum, walsh_hadamard

__all__ = [
    "QUERY_LIMIT",
    "estimate",
    "figure1",
    "figure2",
    "figure3",
    "figure4",
    "figure5",
    "figure5_as_printed",
    "kushilevitz_mansour",
    "table_spectrum",
    "walsh_hadamard",
]
