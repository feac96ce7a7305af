"""The variables that most terms have, such as an enabling input or the address of a selector."""

from __future__ import annotations

from collections import Counter

from dnflearn.base.points import to_frequency, to_mask

_SHARE = 0.7  # Taking a variable for granted is then cheaper than testing it. It takes four terms.
_FEW_LEFT = 1.5  # One literal is found by one bisection, and a second would take another.


class Usual:
    """The mask of the ``variables`` that are in most of the ``terms`` counted so far.

    ``nearly_all`` says that an average term has only about one literal beside those.
    """

    def __init__(self) -> None:
        self._uses: Counter[int] = Counter()
        self.terms = self.variables = self._literals = 0
        self.nearly_all = False

    def add(self, care: int) -> None:
        """Count the variables of a new term."""
        self._uses.update(to_frequency(care))
        self.terms, self._literals = self.terms + 1, self._literals + care.bit_count()
        least = _SHARE * self.terms + 1
        usual = [i for i in to_frequency(care | self.variables) if self._uses[i] > least]
        self.variables = to_mask(usual)
        self.nearly_all = bool(usual) and self._literals / self.terms < len(usual) + _FEW_LEFT
