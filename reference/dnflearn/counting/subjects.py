"""The +1/-1 answers for each kind of function, over the user's own variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import TYPE_CHECKING

from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_frequency, to_mask
from dnflearn.base.types import Frequency
from dnflearn.counting import counts, disjoint, spectra, witnesses
from dnflearn.counting.networks import Network
from dnflearn.counting.shapes import Branching, Cover, Listing, Shape, Vote
from dnflearn.counting.work import ENTRY_BYTES, STEP, Work
from dnflearn.functions.builder import Builder
from dnflearn.functions.function import BooleanFunction, Branch
from dnflearn.functions.gates import FALSE
from dnflearn.functions.table import MAX_TABLE_VARIABLES, TruthTable
from dnflearn.functions.term import Masks, Term, are_disjoint

if TYPE_CHECKING:
    from dnflearn.counting.slopes import Slopes

_MAX_PAIRED_TERMS = 4096  # All pairs of so many take a third of the default max_work.
_SHORT_CUBE = 16  # The subsets of so many variables can all be listed within a second or so.


class Boolean:
    """A Boolean function, with ``variables`` renumbered from 0 so that masks stay short."""

    def __init__(self, f: BooleanFunction, variables: Iterable[int], work: Work) -> None:
        self._work = work
        self._variables = sorted(variables)
        self._place = {variable: i for i, variable in enumerate(self._variables)}
        self._sign = 1  # It is -1 if the shape holds the false points.
        self._shape: Shape = f.counted_by(self)

    def terms(self, terms: Sequence[Term], *, known_disjoint: bool) -> Shape:
        """Return the shape of an OR of terms."""
        self._work.hold(2 * len(terms) * len(self._place) // 8)  # Two masks for each term.
        if self._variables and self._variables[-1] >= len(self._variables):
            terms = [term.renumbered(self._place) for term in terms]
        return Cover([term.masks for term in terms], known_disjoint)

    def clauses(self, terms: Sequence[Term]) -> Shape:
        """Return the shape of the false points, so that every route for terms serves."""
        self._sign = -1
        return self.terms(terms, known_disjoint=False)

    def vote(self, weights: Mapping[Frequency, int]) -> Shape:
        """Return the shape of a vote of parities."""
        self._work.hold(len(weights) * len(self._place) // 8)
        return Vote({self._mask(key): weight for key, weight in weights.items()})

    def diagram(self, nodes: Sequence[Branch], root: int) -> Shape:
        """Return the shape of a decision diagram."""
        return Branching([(self._place[i], low, high) for i, low, high in nodes], root)

    def gates(self, function: BooleanFunction) -> Shape:
        """Return the shape of a function's gates."""
        gates, inputs = Builder(len(self._place)), [FALSE] * function.n
        for variable, wire in zip(self._variables, gates.inputs, strict=True):
            inputs[variable] = wire
        graph = gates.graph([function.wired(gates, inputs)])
        self._work.spend(STEP * len(graph.gates))
        return Network(graph)

    def table(self, function: BooleanFunction) -> Shape:
        """Return the shape of any other function: its truth table, if that fits."""
        if function.n > MAX_TABLE_VARIABLES:
            return self.gates(function)
        return Listing(int.from_bytes(TruthTable.of(function).description(), "little"), function.n)

    def _mask(self, variables: Iterable[int]) -> int:
        return to_mask(self._place[i] for i in variables)

    @cached_property
    def _disjoint(self) -> Sequence[Masks] | None:
        """The cubes, if they are disjoint and summing them beats a table."""
        if not isinstance(self._shape, Cover) or len(self._place) <= Cover.table_variables:
            return None
        cubes = self._shape.cubes
        if self._shape.known_disjoint or (len(cubes) <= _MAX_PAIRED_TERMS and are_disjoint(cubes)):
            return cubes
        return None

    def coefficient(self, frequency: Frequency) -> Fraction:
        """Return one coefficient."""
        if not all(i in self._place for i in frequency):
            return Fraction(0)
        mask = self._mask(frequency)
        if self._disjoint is not None:
            return self._sign * disjoint.coefficient(self._disjoint, mask)
        return self._sign * counts.coefficient(self._shape, mask, self._work)

    def heavy(self, at_least: Fraction) -> dict[Frequency, Fraction]:
        """Return the non-zero coefficients of magnitude ``at_least`` or more, but for the mean."""
        if self._disjoint is not None and _expands(self._disjoint, at_least):
            found = disjoint.heavy(self._disjoint, at_least, self._work)
        else:
            found = spectra.heavy(self._shape, at_least, self._work)
        self._work.hold(sum(8 * mask.bit_count() for mask in found))
        return {
            tuple(self._variables[i] for i in to_frequency(mask)): self._sign * value
            for mask, value in found.items()
            if mask
        }

    def influences(self) -> dict[int, Fraction]:
        """Return the influences of the variables that can have any."""
        if self._disjoint is not None:
            found = disjoint.influences(self._disjoint, self._work)
        else:
            found = counts.influences(self._shape, self._work)
        return {self._variables[i]: value for i, value in found.items()}

    def slopes(self) -> Slopes:
        """Return the slopes of the variables that can have any."""
        from dnflearn.counting import slopes  # It loads FLINT, which other answers do without.

        if self._disjoint is not None:
            found = slopes.of_disjoint(self._disjoint, self._work)
        else:
            found = slopes.of_shape(self._shape, self._work)
        return {self._variables[i]: slope for i, slope in found.items()}

    def weight_by_degree(self) -> list[Fraction]:
        """Return the weights up to the highest degree that can have any."""
        if self._disjoint is not None and len(self._disjoint) <= _MAX_PAIRED_TERMS:
            return disjoint.weight_by_degree(self._disjoint, self._work)
        return spectra.weight_by_degree(self._shape, self._work)

    def distance(self, other: Boolean) -> Fraction:
        """Return the probability of differing from a function over the same ``variables``."""
        f, g = self._disjoint, other._disjoint
        if f is not None and g is not None and len(f) * len(g) <= _MAX_PAIRED_TERMS**2:
            apart = disjoint.distance(f, g, self._work)
        else:
            apart = counts.distance(self._shape, other._shape, self._work)
        return apart if self._sign == other._sign else 1 - apart

    def difference(self, other: Boolean) -> set[int] | None:
        """Return the ones of a point at which it differs from such a function, if there is any."""
        mask = witnesses.difference(self._shape, other._shape, self._work)
        return None if mask is None else {self._variables[i] for i in to_frequency(mask)}


def _expands(cubes: Sequence[Masks], at_least: Fraction) -> bool:
    """Say whether the disjoint route is quick: it may list every subset of a long cube."""
    long = [care.bit_count() for care, _ in cubes if care.bit_count() > _SHORT_CUBE]
    return not long or 2 * sum(Fraction(1, 1 << size) for size in long) < at_least


class Polynomial:
    """A real function given by its coefficients."""

    def __init__(self, coefficients: Mapping[Frequency, float | Fraction], work: Work) -> None:
        self.coefficients = {key: Fraction(value) for key, value in coefficients.items()}
        self._work = work

    def coefficient(self, frequency: Frequency) -> Fraction:
        """Return one coefficient."""
        return self.coefficients.get(frequency, Fraction(0))

    def heavy(self, at_least: Fraction) -> dict[Frequency, Fraction]:
        """Return the coefficients of magnitude ``at_least`` or more, but for the mean."""
        return {key: c for key, c in self.coefficients.items() if key and abs(c) >= at_least}

    def influences(self) -> dict[int, Fraction]:
        """Return the weight of the frequencies that hold each variable."""
        result: dict[int, Fraction] = {}
        for frequency, value in self.coefficients.items():
            for i in frequency:
                result[i] = result.get(i, 0) + value**2
        return result

    def weight_by_degree(self) -> list[Fraction]:
        """Return the weights up to the degree."""
        weights = [Fraction(0)] * (1 + max(map(len, self.coefficients), default=0))
        for frequency, value in self.coefficients.items():
            weights[len(frequency)] += value**2
        return weights

    @cached_property
    def is_boolean(self) -> bool:
        """Whether every value is +1 or -1, that is, whether the square is 1."""
        if sum(self.weight_by_degree()) != 1:
            return False
        self._work.spend(STEP * len(self.coefficients) ** 2 // 2)
        scale = lcm(*(value.denominator for value in self.coefficients.values()))
        place = {i: k for k, i in enumerate(self.influences())}
        terms = [
            (to_mask(place[i] for i in key), int(value * scale))
            for key, value in self.coefficients.items()
        ]
        cross: Counter[int] = Counter()
        for k, (mask, value) in enumerate(terms):
            before = len(cross)
            for other, weight in terms[:k]:
                cross[mask ^ other] += value * weight
            self._work.hold((len(cross) - before) * (ENTRY_BYTES + len(place) // 8))
        return not any(cross.values())

    def require_boolean(self) -> None:
        """Refuse a polynomial that has no truth values."""
        if not self.is_boolean:
            raise ParameterError(
                "the polynomial takes values other than +1 and -1, so it is not true or false; "
                "pass ParityThreshold.sign_of(polynomial)"
            )
