"""The sizes of the papers' algorithms, with their costs and their coins.

Each class takes explicit sizes, as small as one likes. Its ``at`` gives the sizes that carry the
algorithm's guarantee.
"""

from dnflearn.core.parameters.base import Parameters, require_affordable
from dnflearn.core.parameters.constants import PAPER_CONSTANTS, Constants, cheapest_constants
from dnflearn.core.parameters.levin import Figure1, Figure2, Figure3, Figure5
from dnflearn.core.parameters.magnitude import Figure4
from dnflearn.core.parameters.prefix import KushilevitzMansour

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
