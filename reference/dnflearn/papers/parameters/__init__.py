"""The sizes of the papers' algorithms, with their costs and their coins.

Each class takes explicit sizes, as small as one likes. Its ``at`` gives the sizes that carry the
algorithm's guarantee.
"""

from dnflearn.papers.parameters.base import Parameters, require_affordable
from dnflearn.papers.parameters.constants import PAPER_CONSTANTS, Constants, cheapest_constants
from dnflearn.papers.parameters.levin import Figure1, Figure2, Figure3, Figure5
from dnflearn.papers.parameters.magnitude import Figure4
from dnflearn.papers.parameters.prefix import KushilevitzMansour

__all__ = [
    "PAPER_CONSTANTS",
    "Constants",
    "Figure1",
    "Figure2",
    "Figure3",
    "Figure4",
    "Figure5",
    "KushilevitzMansour",
    "Parameters",
    "cheapest_constants",
    "require_affordable",
]
