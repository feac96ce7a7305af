"""Rules over named features: a DNF whose terms are boxes."""

from __future__ import annotations

import copy
import reprlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NoReturn

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.conditions import Condition, Interval, side_text, to_condition, to_side
from dnflearn.functions.function import BooleanFunction, Counting, Shape, counted
from dnflearn.functions.notebook import Table
from dnflearn.functions.scores import Score, score, scored_lines, scored_table, stored_scores
from dnflearn.functions.storable import Document, typed
from dnflearn.inputs.box import Box, covered, inside, whole
from dnflearn.inputs.categories import OTHER, Category, hashable
from dnflearn.inputs.features import Columns, Features
from dnflearn.inputs.rows import require_known

_MOST_LISTED = 30  # More values are likelier to be ids or names than categories.
_REPR_LENGTH = 200  # Two lines of a terminal; longer rules are shown by their number.


class Rules(BooleanFunction, kind="rules"):
    """An OR of rules, each an AND of conditions on features.

    Parameters
    ----------
    features : Features
        The inputs.
    terms : list of dict
        Each maps a feature's name to its condition: a value or a set of values for a flag or a
        category, and an `Interval` or ``(low, high)`` for a number. No terms means false.

    Attributes
    ----------
    scores : tuple of (coverage, precision), or None
        For rules that were learned, an estimate of each one's worth.

    Raises
    ------
    ParameterError
        If a term names an unknown feature or category.

    Examples
    --------
    >>> space = Features({"role": ["guest", "admin", "owner"], "amount": range(100_000)})
    >>> rules = Rules(space, [{"role": {"admin", "owner"}, "amount": Interval(high=5000)}])
    >>> print(rules)
    role in {admin, owner} & amount <= 5000
    >>> rules.predict({"role": ["admin", "guest"], "amount": [70, 70]}).tolist()
    [True, False]
    """

    def __init__(self, features: Features, terms: Iterable[Mapping[str, Any]] = ()) -> None:
        if not isinstance(features, Features):
            raise ParameterError(f"rules need Features, not {reprlib.repr(features)}")
        super().__init__(len(features), features.names)
        self.features = features
        self.boxes = tuple(self._tidy(self._box(term)) for term in terms)
        self.scores: tuple[Score, ...] | None = None

    @staticmethod
    def from_boxes(features: Features, boxes: Iterable[Box]) -> Rules:
        """Return the rules of boxes that a search found."""
        rules = Rules(features)
        rules.boxes = tuple(map(rules._tidy, boxes))
        return rules

    def _box(self, term: Mapping[str, Any]) -> Box:
        if not isinstance(term, Mapping):
            raise ParameterError(f"a rule is a dict of conditions, not {reprlib.repr(term)}")
        require_known(term, self.features.names)
        return {self.features.index[k]: to_side(self.features[k], c) for k, c in term.items()}

    def _tidy(self, box: Box) -> Box:
        return {j: box[j] for j in sorted(box) if box[j] != whole(self.features[j])}

    @property
    def terms(self) -> list[dict[str, Condition]]:
        """A new list of the rules, each mapping a feature's name to its condition."""
        return [
            {self.name(j): to_condition(self.features[j], side) for j, side in box.items()}
            for box in self.boxes
        ]

    @property
    def size(self) -> int:
        """The number of rules."""
        return len(self.boxes)

    def evaluate(self, bits: Any) -> Booleans:
        if isinstance(bits, Columns) and bits.source[0] == self.features:
            return covered(self.boxes, bits.source[1])
        return self.predict(bits)

    def predict(self, X: Any) -> Booleans:
        """Return its truth value on a dict of columns, a DataFrame, a list of dicts or an array.

        Parameters
        ----------
        X
            The rows, with a value for each feature.

        Returns
        -------
        array of bool
            One for each row.

        Raises
        ------
        ParameterError
            If a column is absent, or has a value that its feature does not take.

        Examples
        --------
        >>> import dnflearn as dl
        >>> rules = dl.parse_formula("amount <= 5", dl.Features({"amount": range(10)}))
        >>> rules.predict({"amount": [3, 8]}).tolist(), rules.term_texts()
        ([True, False], ['amount <= 5'])
        """
        return covered(self.boxes, np.asfortranarray(self.features.encode(X, self.mentioned())))

    def batch(self, X: Any, others: Iterable[BooleanFunction] = ()) -> Columns:  # type: ignore[override]
        read = self.mentioned().union(*(other.mentioned() for other in others))
        return self.features.decode(self.features.encode(X, read))

    def scored(self, points: Packed, labels: Booleans) -> Rules:
        """Return a copy with the `scores` that a labelled sample of points gives it."""
        rules, points = copy.copy(self), np.asfortranarray(points)
        rules.scores = tuple(score(inside(box, points), labels) for box in self.boxes)
        return rules

    def description(self) -> Hashable:
        return self.features.spelled, tuple(self.term_texts())

    def mentioned(self) -> set[int]:
        return {j for box in self.boxes for j in box}

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        raise ParameterError("exact answers are for functions of bits, not rules over features")

    def to_dnf(self) -> NoReturn:
        raise ParameterError(
            "rules over features are not a DNF over bits; save them as JSON, or use str, "
            "to_python or to_sql"
        )

    def wired(self, gates: object, inputs: object) -> NoReturn:
        self.to_dnf()

    def fields(self) -> dict[str, object]:
        terms = [{name: _stored(c) for name, c in term.items()} for term in self.terms]
        return {"features": self.features.fields(), "terms": terms, "scores": self.scores}

    @classmethod
    def from_fields(cls, fields: Document) -> Rules:
        terms = [{k: _loaded(c) for k, c in typed(t, dict).items()} for t in fields["terms"]]
        rules = Rules(Features.from_fields(typed(fields["features"], dict)), terms)
        rules.scores = stored_scores(fields["scores"], rules.size)
        return rules

    def summary(self) -> str:
        conditions = counted(sum(map(len, self.boxes)), "condition")
        return f"{counted(self.size, 'rule')} with {conditions}"

    def term_texts(self) -> list[str]:
        """Return each rule as text."""
        return [
            " & ".join(side_text(self.features[j], side) for j, side in box.items()) or "true"
            for box in self.boxes
        ]

    def lines(self) -> list[str]:
        """Return the rules, each after its estimated coverage and precision if it has them."""
        if self.scores is None:
            return [f"  {text}" for text in self.term_texts()]
        return scored_lines(self.scores, self.term_texts())

    def _as_table(self) -> Table:
        if self.scores is None:
            return Table(("rule",), [(text,) for text in self.term_texts()])
        return scored_table(self.scores, self.term_texts())

    def __str__(self) -> str:
        return " | ".join(self.term_texts()) or "false"

    def __repr__(self) -> str:
        text = str(self)
        return f"<Rules {text}>" if len(text) <= _REPR_LENGTH else super().__repr__()


def without_ids(rules: Rules, others: Iterable[BooleanFunction] = ()) -> Rules:
    """Return rules for a table that do not list the values of its columns of ids or names.

    Such values would otherwise be saved and shared with the rules. A column keeps them if these
    rules read it, or the ``others`` that go with them.
    """
    if not rules.features.other_columns:
        return rules
    features, read = rules.features, rules.mentioned().union(*(f.mentioned() for f in others))
    each, checked = [feature.fields() for feature in features], set(features.checked(read))
    for j, feature in enumerate(features):
        if j not in checked and isinstance(feature, Category) and feature.count > _MOST_LISTED:
            each[j] = Category(feature.name, [OTHER], missing=True).fields()
    lean = copy.copy(rules)
    lean.features = Features.from_fields({"each": each, "other_columns": True})
    return lean


def _stored(condition: Condition) -> object:
    """Return a condition as JSON data. That has no infinity, so an open end is left out."""
    if not isinstance(condition, Interval):
        return condition if isinstance(condition, bool) else sorted(condition, key=repr)
    ends = (1, 0) if condition.low > condition.high else (condition.low, condition.high)
    finite = {k: end for k, end in zip(("low", "high"), ends, strict=True) if np.isfinite(end)}
    return finite | {"missing": condition.missing}


def _loaded(data: Any) -> object:
    if isinstance(data, list):
        return [hashable(value) for value in data]
    return Interval(**data) if isinstance(data, dict) else data
