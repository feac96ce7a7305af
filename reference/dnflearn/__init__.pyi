from . import exact as exact
from . import fast as fast
from .core.coins import Coins as Coins
from .core.dnf import DNF as DNF
from .core.errors import DnflearnError as DnflearnError
from .core.errors import FormatError as FormatError
from .core.errors import LimitError as LimitError
from .core.errors import OracleError as OracleError
from .core.errors import ParameterError as ParameterError
from .core.function import BooleanFunction as BooleanFunction
from .core.oracle import BooleanOracle as BooleanOracle
from .core.oracle import MultiOracle as MultiOracle
from .core.oracle import Oracle as Oracle
from .core.oracle import RealOracle as RealOracle
from .core.polynomial import SparsePolynomial as SparsePolynomial
from .core.table import TruthTable as TruthTable
from .core.threshold import ParityThreshold as ParityThreshold
from .core.tree import DecisionTree as DecisionTree
from .core.types import Frequency as Frequency
from .formats.pla import read_pla as read_pla
from .tuned.heavy import heavy_coefficients as heavy_coefficients
from .tuned.learn import learn as learn
from .tuned.results import LearnResult as LearnResult
from .tuned.results import OutOfReachError as OutOfReachError
from .tuned.results import SpectrumResult as SpectrumResult

__version__: str
