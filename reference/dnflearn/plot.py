"""Plots of results, with Matplotlib, which the ``plot`` extra installs.

Each function draws on ``ax``, or on a new figure, and returns the axes.
"""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import DnflearnError, ParameterError
from dnflearn.engine.results import LearnResult, OutputsResult
from dnflearn.engine.shapley_result import ShapleyResult
from dnflearn.engine.spectrum_result import SpectrumResult
from dnflearn.formats.notes import note_of
from dnflearn.formats.spectrum import Spectrum, labelled_coefficients, polynomial_in
from dnflearn.functions.diagram import Diagram
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.storable import UNCERTIFIED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

__all__ = [
    "diagram",
    "error_by_terms",
    "error_curve",
    "influences",
    "interactions",
    "shapley_values",
    "spectrum",
]

_LABEL_LENGTH = 40  # A longer label would leave the bars under half of the figure's width.
_DRAWN_NODES = 2000  # More would be a blur, and slow to draw.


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


def _marked(ax: Axes, item: object) -> Axes:
    if note_of(item):
        ax.set_title(f"{ax.get_title()} ({UNCERTIFIED})")
    return ax


def spectrum(found: Spectrum, top: int = 30, ax: Axes | None = None) -> Axes:
    """Draw the ``top`` largest coefficients, and the threshold of a `heavy_coefficients` result.

    Parameters
    ----------
    found
        A result of `heavy_coefficients` or `approximate`, or a polynomial.
    top
        The most bars to draw.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Raises
    ------
    ParameterError
        If it is given something else.

    Examples
    --------
    >>> import dnflearn as dl
    >>> ax = spectrum(dl.heavy_coefficients(dl.parse_formula("a & b"), 0.2, seed=0))
    >>> len(ax.get_yticklabels())
    4
    """
    rows = [(_label(names), value) for _, names, value in labelled_coefficients(found)]
    ax = _bars(rows, top, ax, "Fourier coefficients")
    ax.axvline(0, color="black", linewidth=0.8)
    if isinstance(found, SpectrumResult):
        ax.axvline(-found.theta, color="grey", linestyle=":")
        ax.axvline(found.theta, color="grey", linestyle=":", label=f"±theta = {found.theta:g}")
        ax.legend(loc="lower right")
    ax.set_xlabel("coefficient")
    return _marked(ax, found)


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
    """Draw the ``top`` largest influences on a polynomial, or a spectrum's `influences`.

    Parameters
    ----------
    found
        A polynomial, or a result of `heavy_coefficients` that read the whole table.
    top
        The most bars to draw.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Raises
    ------
    ParameterError
        If it is given something else.

    Examples
    --------
    >>> import dnflearn as dl
    >>> len(influences(dl.SparsePolynomial(2, {(0, 1): 0.5})).get_yticklabels())
    2
    """
    polynomial = polynomial_in(found)
    if polynomial is None:
        raise ParameterError("give a SparsePolynomial, or what heavy_coefficients returns")
    values = (found if isinstance(found, SpectrumResult) else polynomial).influences()
    rows = [(polynomial.name(i), float(value)) for i, value in enumerate(values) if value]
    ax = _bars(sorted(rows, key=lambda row: -row[1]), top, ax, "Influences")
    ax.set_xlabel("sum of the squared coefficients that hold the variable")
    return _marked(ax, found)


def shapley_values(result: ShapleyResult, top: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the ``top`` largest values of a `shapley` result, with their intervals.

    Parameters
    ----------
    result
        What `shapley` returned.
    top
        The most bars to draw.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Raises
    ------
    ParameterError
        If it is given something else.

    Examples
    --------
    >>> import dnflearn as dl
    >>> ax = shapley_values(dl.shapley(dl.parse_formula("a & b"), max_queries=4, seed=0))
    >>> len(ax.get_yticklabels())
    2
    """
    names, order = _of_game(result).names, result.ranking()
    ax = _bars([(names[i], result.shares[i]) for i in order], top, ax, "Shapley values")
    label = "value" if result.exact else "estimated value"
    if result.margins and not result.exact:
        label += ", with its 95% interval"
        values, margins = (
            [each[i] for i in order[:top]] for each in (result.shares, result.margins)
        )
        ax.errorbar(values, range(len(values)), xerr=margins, fmt="none", color="black", capsize=2)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_xlabel(label)
    return ax


def interactions(result: ShapleyResult, top: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the ``top`` largest pairwise interactions of a `shapley` result.

    Parameters
    ----------
    result
        What `shapley` returned.
    top
        The most bars to draw.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Raises
    ------
    ParameterError
        If it is given something else.

    Examples
    --------
    >>> import dnflearn as dl
    >>> ax = interactions(dl.shapley(dl.parse_formula("a & b"), max_queries=4, seed=0))
    >>> len(ax.get_yticklabels())
    1
    """
    names = _of_game(result).names
    rows = [(f"{names[i]} & {names[j]}", value) for (i, j), value in result.interactions.items()]
    ax = _bars(rows, top, ax, "Shapley interactions")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_xlabel(f"{'' if result.exact else 'estimated '}gain of the two together")
    return ax


def _of_game(result: ShapleyResult) -> ShapleyResult:
    if not isinstance(result, ShapleyResult):
        raise ParameterError("give what shapley returns")
    return result


def error_curve(result: LearnResult | OutputsResult, ax: Axes | None = None) -> Axes:
    """Draw a run's estimated error against its queries, and the bound that it ended with.

    Parameters
    ----------
    result
        What `learn` or `learn_outputs` returned.
    ax
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Raises
    ------
    ParameterError
        If it is given something else.

    Examples
    --------
    >>> import dnflearn as dl
    >>> error_curve(dl.learn(dl.DNF(30, [{0: 1}]), 0.01, seed=0)).get_xlabel()
    'queries'
    """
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
    return _marked(ax, result)


def diagram(found: Diagram | LearnResult, ax: Axes | None = None) -> Axes:
    """Draw a decision diagram, with a row for each variable and the root at the top.

    Parameters
    ----------
    found : Diagram or LearnResult
        A diagram, or a result whose hypothesis is one.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        An edge is solid for 1 and dashed for 0. One that ends at false or true is a level stub
        with that value, since edges down to two shared ends would hide the rest.

    Raises
    ------
    ParameterError
        If ``found`` holds no diagram, or one of more than 2,000 nodes.

    Examples
    --------
    >>> diagram(Diagram(2, [0, 1], [(1, 0, 1), (0, 0, 2)])).get_title()
    'decision diagram of 2 nodes'
    """
    shown = found.hypothesis if isinstance(found, LearnResult) else found
    if not isinstance(shown, Diagram) or shown.size > _DRAWN_NODES:
        raise ParameterError(
            f"give a Diagram of at most {_DRAWN_NODES:,} nodes, or a result of method='diagram'"
        )
    ax = ax or new_axes(min(1.5 + 0.4 * len(shown.order), 40))
    places = _places(shown)
    for node, (x, y) in places.items():
        for value, child in enumerate(shown.nodes[node - 2][1:]):
            end = places.get(child, (x + 0.3 * value - 0.15, y))
            ax.plot(*_edge((x, y), end), "-" if value else "--", color="grey", linewidth=0.9)
            if child < 2:
                ax.annotate(
                    "FT"[child],
                    end,
                    color=f"C{3 - child}",
                    ha=("right", "left")[value],
                    va="center",
                )
        ax.plot(x, y, "o", color="C0", zorder=3)
    ax.set_yticks(range(len(shown.order)), map(shown.name, shown.order), parse_math=False)
    ax.set(xticks=[], ylim=(len(shown.order), -0.5), xlabel="solid: 1    dashed: 0")
    ax.margins(x=0.15)
    ax.set_title(shown.summary() if shown.size else str(bool(shown.root)).lower())
    return _marked(ax, found)


def _edge(start: tuple[float, int], end: tuple[float, int]) -> tuple[ArrayLike, ArrayLike]:
    """Bow an edge that skips rows outwards, so that it hides no node or edge in its column."""
    xs, ys = np.linspace(start, end, 17).T
    skipped = max(end[1] - start[1] - 1, 0)
    bow = np.copysign(0.06 * skipped**0.5, start[0] + end[0])  # Nodes in a row are 1 apart.
    return xs + bow * np.sin(np.linspace(0, np.pi, len(xs))), ys


def _places(shown: Diagram) -> dict[int, tuple[float, int]]:
    """Centre each row, and sort it by where its parents are, so that few edges cross."""
    rows, above = defaultdict(list), defaultdict(list, {shown.root: [0.0]})
    for node, (variable, _, _) in enumerate(shown.nodes, 2):
        rows[variable].append(node)
    places = {}
    for y, variable in enumerate(shown.order):
        row = sorted(rows[variable], key=lambda node: fmean(above[node]))
        for i, node in enumerate(row):
            places[node] = (x := i - (len(row) - 1) / 2), y
            for value, child in enumerate(shown.nodes[node - 2][1:]):
                above[child].append(x + value / 4)
    return places


def error_by_terms(result: LearnResult | OutputsResult, ax: Axes | None = None) -> Axes:
    """Draw the estimated error against the number of rules, and the bound of the final rules.

    Parameters
    ----------
    result : LearnResult or OutputsResult
        From a model, a `Dataset`, or a run with ``max_terms``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If the result's terms were not fitted to a sample.

    Examples
    --------
    >>> import dnflearn as dl
    >>> result = dl.learn(dl.parse_formula("a | b & c | d & e & f"), 0.01, seed=1, max_terms=2)
    >>> error_by_terms(result).get_xlabel()
    'rules'
    """
    results = result.by_output() if isinstance(result, LearnResult | OutputsResult) else ()
    if not any(each.error_by_terms for each in results):
        raise ParameterError("give a result of learn for a model or a Dataset, or with max_terms")
    ax, names = ax or new_axes(), result.output_names or [None] * len(results)
    lines = [ax.plot(each.error_by_terms, ".-")[0] for each in results]
    for each, line in zip(results, lines, strict=True):
        (mark,) = ax.plot([each.hypothesis.size], [each.error_bound], "v", color=line.get_color())
    labels = [name or "error on the rows that were fitted" for name in names]
    for text in ax.legend([*lines, mark], [*labels, f"bound on {result.distribution}"]).get_texts():
        text.set_parse_math(False)
    ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.set(xlabel="rules", ylabel="error", title="Error against the number of rules")
    ax.set_ylim(bottom=0)
    return ax
