"""Plots of results, with Matplotlib, which the ``plot`` extra installs.

Each function draws on ``ax``, or on a new figure, and returns the axes.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from dnflearn.base import validation
from dnflearn.base.errors import DnflearnError, ParameterError
from dnflearn.engine.results import LearnResult, OutputsResult
from dnflearn.engine.spectrum_result import SpectrumResult
from dnflearn.formats.spectrum import Spectrum, labelled_coefficients, polynomial_in
from dnflearn.functions.polynomial import SparsePolynomial

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["error_curve", "influences", "spectrum"]

_LABEL_LENGTH = 40  # A longer label would leave the bars under half of the figure's width.


def new_axes(height: float = 4) -> Axes:
    """Return the axes of a new figure."""
    try:
        from matplotlib import pyplot
    except ImportError:
        raise DnflearnError("plots need Matplotlib; run pip install matplotlib") from None
    return pyplot.subplots(figsize=(7, height), layout="constrained")[1]


def _bars(rows: list[tuple[str, float]], top: int, ax: Axes | None, what: str) -> Axes:
    shown = rows[: validation.integer("top", top, 1)]
    ax = ax or new_axes(1.5 + 0.22 * len(shown))
    values = [value for _, value in shown]
    ax.barh(range(len(shown)), values, color=["C1" if value < 0 else "C0" for value in values])
    ax.set_yticks(range(len(shown)), [label for label, _ in shown], parse_math=False)
    ax.set_ylim(max(len(shown), 1) - 0.4, -0.6)
    ax.set_title(what if shown == rows else f"{what}: the {len(shown)} largest of {len(rows):,}")
    return ax


def spectrum(found: Spectrum, top: int = 30, ax: Axes | None = None) -> Axes:
    """Draw the ``top`` largest coefficients, and the threshold of a `heavy_coefficients` result."""
    rows = [(_label(names), value) for _, names, value in labelled_coefficients(found)]
    ax = _bars(rows, top, ax, "Fourier coefficients")
    ax.axvline(0, color="black", linewidth=0.8)
    if isinstance(found, SpectrumResult):
        ax.axvline(-found.theta, color="grey", linestyle=":")
        ax.axvline(found.theta, color="grey", linestyle=":", label=f"±theta = {found.theta:g}")
        ax.legend(loc="lower right")
    ax.set_xlabel("coefficient")
    return ax


def _label(names: list[str]) -> str:
    text = " ^ ".join(names) or "constant"
    if len(text) <= _LABEL_LENGTH or len(names) == 1:
        return text
    return f"{names[0]} ^ ... ^ {names[-1]} (degree {len(names):,})"


def influences(
    found: SpectrumResult | SparsePolynomial[float] | SparsePolynomial[Fraction],
    top: int = 30,
    ax: Axes | None = None,
) -> Axes:
    """Draw the ``top`` largest influences of the variables on a sparse polynomial."""
    polynomial = polynomial_in(found)
    if polynomial is None:
        raise ParameterError("give a SparsePolynomial, or what heavy_coefficients returns")
    rows = [(polynomial.name(i), float(v)) for i, v in enumerate(polynomial.influences()) if v]
    ax = _bars(sorted(rows, key=lambda row: -row[1]), top, ax, "Influences")
    ax.set_xlabel("sum of the squared coefficients that hold the variable")
    return ax


def error_curve(result: LearnResult | OutputsResult, ax: Axes | None = None) -> Axes:
    """Draw a run's estimated error against its queries, and the bound that it ended with."""
    if not isinstance(result, LearnResult | OutputsResult):
        raise ParameterError("give what learn or learn_outputs returns")
    results = result.by_output()
    ax = ax or new_axes()
    for i, each in enumerate(results):
        queries, errors = [q for q, _ in each.history], [e for _, e in each.history]
        ax.plot(queries, errors, ".-", color="C0", label=None if i else "estimated error")
    epsilon = results[0].epsilon
    ax.axhline(epsilon, color="grey", linestyle=":", label=f"epsilon = {epsilon:g}")
    bound = "certified bound" if result.certified else "bound"
    # A history counts the answers that a journal replayed, and `queries` does not.
    end = max([result.queries, *(q for each in results for q, _ in each.history)])
    ax.plot([end], [result.error_bound], "v", color="C1", label=bound)
    ax.set_yscale("symlog", linthresh=epsilon / 10, linscale=0.3)
    ax.set(xlabel="queries", ylabel="error", title="Error against queries")
    ax.set_xlim(left=0)
    ax.set_ylim(-epsilon / 40, 1)
    ax.legend()
    return ax
