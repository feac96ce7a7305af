"""Membership oracles: black boxes whose queries are batched, checked and counted."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Generic, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.errors import OracleError, ParameterError
from dnflearn.base.points import blocks, from_integers, to_frequency
from dnflearn.base.types import Bits, Booleans, Floats, Number, Packed
from dnflearn.functions.function import Described, Variables
from dnflearn.inputs.distribution import Distribution, Rows, Uniform
from dnflearn.inputs.features import Features, UniformValues
from dnflearn.inputs.space import BitSpace, Space
from dnflearn.inputs.table import Table
from dnflearn.oracle import answers
from dnflearn.oracle.classes import Classes
from dnflearn.oracle.model import Model
from dnflearn.oracle.slips import call_box

Answer = TypeVar("Answer", np.bool_, np.float64)
BatchFunction: TypeAlias = Callable[[Bits], ArrayLike]
ColumnsFunction: TypeAlias = Callable[[dict[str, NDArray[Any]]], ArrayLike]

# A batch is large enough to hide the cost of a call, and small enough for a model's own copies.
MAX_BATCH_ROWS = 1 << 16
MAX_BATCH_BYTES = 1 << 23
_WATCHED_VARIABLES = 16  # Up to here points recur often, and a table of them is small.


class Oracle(Variables, ABC, Generic[Answer]):
    """A black box over ``n`` bits. Make one with `boolean`, `real` or `multi`; or see `over`.

    Call it on rows to get their answers; ``queries`` counts the rows that it has been given.

    Parameters
    ----------
    fn
        The black box. It gets a new ``(m, n)`` uint8 array on each call, and may change or keep it.
    n
        The number of variables.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...
    batch_size
        The most rows in one call of ``fn``.
    label
        A name by which a journal knows this function.
    deterministic
        Your word that a point always gets one answer, under that label in every run. Answers
        from the run's memory or a journal can then support a certificate.

    Raises
    ------
    OracleError
        When it is called, if ``fn`` gives the wrong number or kind of answers.

    Notes
    -----
    A batch has at most 65,536 rows and 8 MiB, and the function may change or keep it. The default
    ``label`` is a formula's contents, a program's command line, or ``module:function``.

    The papers' algorithms need one answer for each point. For them, an oracle of up to 16 variables
    raises `OracleError` when it sees two (for reals, apart by over 1e-5 of the largest value).

    Examples
    --------
    >>> f = Oracle.boolean(lambda X: X[:, 0] & X[:, 1], n=2)
    >>> f([[1, 1], [0, 1]]).tolist(), f.queries
    ([True, False], 2)
    >>> import dnflearn as dl
    >>> f.query(dl.Coins(0).points(5, n=2)).shape
    (5,)
    """

    dtype: type[Answer]
    row_shape: tuple[int, ...] = ()
    bound: Fraction | None = Fraction(1)
    output_names: tuple[str, ...] | None = None
    classes: Classes | None = None
    """What its outputs mean, if it is a classifier's or a dataset's."""
    known: Described | None = None
    """The formula or polynomial that it evaluates, if it was made from one."""

    def __init__(
        self,
        fn: BatchFunction,
        n: int,
        *,
        names: Iterable[str] | None = None,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> None:
        if callable(n) and not callable(fn):
            raise ParameterError("the function comes first and n second: Oracle.boolean(fn, n)")
        if isinstance(n, Features):
            raise ParameterError("n counts bits; for features, call Oracle.over(features, fn)")
        super().__init__(n, names)
        if not callable(fn):
            raise ParameterError(
                f"an oracle needs a function, not {type(fn).__name__}; for a model, "
                "pass its method: Oracle.boolean(model.predict, n)"
            )
        self.fn = fn
        self.space: Space = BitSpace(self.n, self.names)
        self.distribution: Distribution = Uniform(self.n)  # Unless a run is given another.
        self.label, self.deterministic = label, validation.flag("deterministic", deterministic)
        self.queries = 0
        self.batch_size = (
            min(MAX_BATCH_ROWS, MAX_BATCH_BYTES // self.n)
            if batch_size is None
            else validation.integer("batch_size", batch_size, 1)
        )
        self._seen: tuple[Booleans, NDArray[Answer]] | None = None

    @staticmethod
    def boolean(
        fn: BatchFunction,
        n: int,
        *,
        names: Iterable[str] | None = None,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> BooleanOracle:
        """Wrap a function from a batch of m points to m booleans, or m values 0/1.

        Parameters
        ----------
        fn
            The black box. It gets an ``(m, n)`` array of zeros and ones, with a row for each point.
        n
            The number of variables.
        names
            The variables' names. By default they are ``x0``, ``x1``, ...
        batch_size
            The most rows in one call of ``fn``.
        label
            A name by which a journal knows this function.
        deterministic
            Your word that a point always gets one answer, under that label in every run.

        Returns
        -------
        BooleanOracle
            A target for `learn`, `explain` or `heavy_coefficients`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.

        Examples
        --------
        >>> import dnflearn as dl
        >>> f = Oracle.boolean(lambda X: X[:, 0] & X[:, 1], n=2, names=["a", "b"])
        >>> print(dl.learn(f, epsilon=0.01, seed=0).hypothesis)
        a & b
        """
        return BooleanOracle(
            fn, n, names=names, batch_size=batch_size, label=label, deterministic=deterministic
        )

    @staticmethod
    def real(
        fn: BatchFunction,
        n: int,
        bound: Number | None = None,
        *,
        names: Iterable[str] | None = None,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> RealOracle:
        """Wrap a function from a batch of m points to m reals.

        Parameters
        ----------
        fn
            The black box. It gets an ``(m, n)`` array of zeros and ones, with a row for each point.
        n
            The number of variables.
        bound
            Your word that no value is larger in magnitude. Without it a rare value could be of any
            size, so no spectrum is certified short of reading the whole table.
        names
            The variables' names. By default they are ``x0``, ``x1``, ...
        batch_size
            The most rows in one call of ``fn``.
        label
            A name by which a journal knows this function.
        deterministic
            Your word that a point always gets one answer, under that label in every run.

        Returns
        -------
        RealOracle
            A target for `heavy_coefficients`, `approximate` or `shapley`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.

        Examples
        --------
        >>> Oracle.real(lambda X: X.mean(axis=1), n=4, bound=1)([[1, 0, 0, 0]]).tolist()
        [0.25]
        """
        oracle = RealOracle(
            fn, n, names=names, batch_size=batch_size, label=label, deterministic=deterministic
        )
        oracle.bound = None if bound is None else validation.positive("bound", bound)
        return oracle

    @staticmethod
    def multi(
        fn: BatchFunction,
        n: int,
        outputs: int,
        output_names: Iterable[str] | None = None,
        *,
        names: Iterable[str] | None = None,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> MultiOracle:
        """Wrap a function from a batch of m points to an ``(m, outputs)`` array of booleans.

        Parameters
        ----------
        fn
            The black box. It gets an ``(m, n)`` array of zeros and ones, with a row for each point.
        n
            The number of variables.
        outputs, output_names
            The number of outputs, and their names.
        names
            The variables' names. By default they are ``x0``, ``x1``, ...
        batch_size
            The most rows in one call of ``fn``.
        label
            A name by which a journal knows this function.
        deterministic
            Your word that a point always gets one answer, under that label in every run.

        Returns
        -------
        MultiOracle
            A target for `learn_outputs`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.

        Examples
        --------
        >>> Oracle.multi(lambda X: X[:, :2], n=3, outputs=2)([[1, 0, 0]]).tolist()
        [[True, False]]
        """
        oracle = MultiOracle(
            fn, n, names=names, batch_size=batch_size, label=label, deterministic=deterministic
        )
        oracle.row_shape = (validation.integer("outputs", outputs, 1),)
        oracle.output_names = validation.variable_names(output_names, outputs)
        return oracle

    @overload
    @staticmethod
    def over(
        space: Features,
        fn: ColumnsFunction,
        outputs: None = None,
        *,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> BooleanOracle: ...
    @overload
    @staticmethod
    def over(
        space: Features,
        fn: ColumnsFunction,
        outputs: int | Iterable[str],
        *,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> MultiOracle: ...
    @staticmethod
    def over(
        space: Features,
        fn: Callable[[Any], ArrayLike],
        outputs: int | Iterable[str] | None = None,
        *,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> BooleanOracle | MultiOracle:
        """Wrap a Boolean function of named features. It is only ever given valid values.

        Parameters
        ----------
        space : Features
            Its inputs.
        fn : callable
            Takes ``{name: array of m values}`` and returns m booleans. For a function of one
            ``{name: value}``, pass ``pointwise(fn)``.
        outputs : int or list of str, optional
            The number or the names of several outputs. ``fn`` then returns ``(m, outputs)``, or
            for names ``{name: m booleans}``.
        batch_size, label, deterministic
            As for any `Oracle`.

        Returns
        -------
        BooleanOracle or MultiOracle
            A target for `learn` and `explain`, or with ``outputs`` for `learn_outputs`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind.

        Examples
        --------
        >>> f = Oracle.over(Features({"age": range(120)}), lambda X: X["age"] >= 18)
        >>> f([{"age": 17}, {"age": 40}]).tolist()
        [False, True]
        """
        if not isinstance(space, Features):
            raise ParameterError(
                f"space must be Features({{...}}), not {type(space).__name__}; "
                "the call is Oracle.over(Features({...}), fn)"
            )
        if batch_size is None:  # A value takes about 8 bytes, where a bit takes 1.
            batch_size = min(MAX_BATCH_ROWS, MAX_BATCH_BYTES // (8 * len(space)))
        options: dict[str, Any] = {"names": space.names, "batch_size": batch_size, "label": label}
        options["deterministic"] = deterministic
        oracle: BooleanOracle | MultiOracle
        if outputs is None:
            oracle = Oracle.boolean(fn, len(space), **options)
        elif isinstance(outputs, Iterable):
            names = outputs if isinstance(outputs, str | set | frozenset) else list(outputs)
            oracle = Oracle.multi(fn, len(space), len(names), names, **options)
        else:
            oracle = Oracle.multi(fn, len(space), outputs, **options)
        oracle.space, oracle.distribution = space, UniformValues(space)
        return oracle

    @staticmethod
    def from_model(
        model: Any,
        X: Any,
        *,
        positive: Any = None,
        names: Iterable[str] | None = None,
        batch_size: int | None = None,
        label: str | None = None,
        deterministic: bool = False,
    ) -> BooleanOracle | MultiOracle:
        """Wrap a classifier, so that `learn` gives rules that agree with it on rows like ``X``.

        Parameters
        ----------
        model : object
            Its ``predict`` is given rows in the form of ``X``, and returns a class for each.
        X : array, DataFrame or dict of columns
            Independent rows from the source that matters; they need no labels. They give the
            features, and some are held out for the certificate. The bound assumes that the model
            was not trained on them, since it may answer differently on rows that it has seen.
        positive : label, optional
            The class that rules should describe. By default it is the later of two in sorted
            order, and with more classes each gets an output.
        names : list of str, optional
            The columns' names in the rules. The default is the table's own, or ``x0``, ``x1``, ...
        batch_size, label, deterministic
            As for any `Oracle`.

        Returns
        -------
        BooleanOracle or MultiOracle
            A target for `learn` and `explain`, or with several classes for `learn_outputs`.

        Raises
        ------
        ParameterError
            If ``X`` is not a table of numbers, flags and categories, or the model is no classifier.

        Examples
        --------
        >>> import dnflearn as dl
        >>> class Model:
        ...     def predict(self, X):
        ...         return np.where(X[:, 1] > 0.5, "spam", "ham")
        >>> X = np.random.default_rng(0).random((1000, 3))
        >>> print(dl.learn(Oracle.from_model(Model(), X), epsilon=0.05, seed=1).hypothesis)
        x1 >= 0.5
        """
        if hasattr(X, "predict") and not callable(getattr(model, "predict", model)):
            raise ParameterError("the model comes first: Oracle.from_model(model, X)")
        table = Table(X, names)
        fn = Model(model, X, table, positive)
        options = {"batch_size": batch_size, "label": label, "deterministic": deterministic}
        oracle = oracle_of_rows(fn, table, fn.classes, None, options)
        oracle.queries = fn.asked
        return oracle

    @property
    def outputs(self) -> int:
        """How many answers it gives for each point."""
        return self.row_shape[0] if self.row_shape else 1

    @property
    def required_bound(self) -> Fraction:
        """The bound, for an algorithm that sizes its samples by it."""
        if self.bound is None:
            raise ParameterError(
                "the papers' algorithms need a bound on the values; "
                "give one, such as Oracle.real(fn, n, bound=1)"
            )
        return self.bound

    @abstractmethod
    def checked(self, answer: ArrayLike, shape: tuple[int, ...]) -> NDArray[Answer]:
        """Return what the function gave for one batch as a new array, or raise `OracleError`."""

    def __call__(self, X: ArrayLike) -> NDArray[Answer]:
        """Return the answers on the rows of an ``(m, n)`` array of zeros and ones."""
        return self.query(self.space.encode(X))

    def query(self, points: Packed) -> NDArray[Answer]:
        """Return the answers on any number of packed points.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.
        """
        result = np.empty((len(points), *self.row_shape), self.dtype)
        for block in blocks(len(points), self.batch_size):
            self.queries += block.stop - block.start
            answer = call_box(self.fn, self.space.decode(points[block]))
            result[block] = self.checked(answer, result[block].shape)
        if isinstance(self.space, BitSpace) and self.n <= _WATCHED_VARIABLES:
            self._require_same(points, result)
        return result

    def _require_same(self, points: Packed, now: NDArray[Answer]) -> None:
        """Raise if a point has had another answer, which the papers' guarantees do not allow."""
        if self._seen is None:
            size = 1 << self.n
            self._seen = np.zeros(size, np.bool_), np.zeros((size, *self.row_shape), self.dtype)
        (known, table), index = self._seen, points[:, 0].astype(np.intp)
        if (new := ~known[index]).any():
            table[index[new]], known[index[new]] = now[new], True
        if np.array_equal(before := table[index], now):
            return
        if (rows := np.nonzero(answers.differences(before, now))[0]).size:
            raise OracleError(
                f"the function answered {before[rows[0]]} and then {now[rows[0]]} at the point "
                f"whose ones are {list(to_frequency(int(index[rows[0]])))}; fix its random seed or "
                "its state, or use learn or heavy_coefficients, which allow for flaky functions"
            )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} over {self.n:,} variables, {self.queries:,} queries so far>"


class BooleanOracle(Oracle[np.bool_]):
    """An oracle with one truth value for each point. As a number, false is +1 and true is -1.

    Make one with `Oracle.boolean`, which describes the parameters.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = Oracle.boolean(lambda X: X[:, 0], n=2)
    >>> f.exact_values([0b00, 0b01]), f.values(dl.Coins(0).points(5, n=2)).shape
    ([1, -1], (5,))
    """

    dtype: type[np.bool_] = np.bool_

    def checked(self, answer: ArrayLike, shape: tuple[int, ...]) -> Booleans:
        return answers.booleans(answers.in_order(answer, self.output_names), shape)

    def values(self, points: Packed) -> NDArray[np.int8]:
        """Return +1 or -1 for each packed point.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.
        """
        return 1 - 2 * self.query(points).view(np.int8)

    def exact_values(self, points: Iterable[int]) -> list[int]:
        """Return +1 or -1 for each point given as an integer.

        Parameters
        ----------
        points
            Integers, in which bit i is variable i.
        """
        result: list[int] = self.values(from_integers(points, self.n)).tolist()
        return result


class RealOracle(Oracle[np.float64]):
    """An oracle with a real number in ``[-bound, bound]`` for each point.

    Make one with `Oracle.real`, which describes the parameters.

    Examples
    --------
    >>> import dnflearn as dl
    >>> g = Oracle.real(lambda X: X[:, 0] / 2, n=2)
    >>> g.exact_values([0b00, 0b01]), g.values(dl.Coins(0).points(5, n=2)).shape
    ([Fraction(0, 1), Fraction(1, 2)], (5,))
    """

    dtype: type[np.float64] = np.float64

    def checked(self, answer: ArrayLike, shape: tuple[int, ...]) -> Floats:
        return answers.reals(answer, shape, None if self.bound is None else float(self.bound))

    def values(self, points: Packed) -> Floats:
        """Return the value at each packed point.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.
        """
        return self.query(points)

    def exact_values(self, points: Iterable[int]) -> list[Fraction]:
        """Return the exact binary value of the float at each point given as an integer.

        Parameters
        ----------
        points
            Integers, in which bit i is variable i.
        """
        return [Fraction(value) for value in self.query(from_integers(points, self.n)).tolist()]


class MultiOracle(Oracle[np.bool_]):
    """An oracle with a row of truth values for each point, which costs one query.

    Make one with `Oracle.multi`, which describes the parameters.

    Examples
    --------
    >>> f = Oracle.multi(lambda X: X[:, :2], n=3, outputs=2)
    >>> f([[1, 0, 0]]).tolist(), f.queries
    ([[True, False]], 1)
    """

    dtype: type[np.bool_] = np.bool_

    def checked(self, answer: ArrayLike, shape: tuple[int, ...]) -> Booleans:
        return answers.booleans(answers.in_order(answer, self.output_names), shape)


def oracle_of_rows(
    fn: Callable[[Any], ArrayLike],
    table: Table,
    classes: Classes,
    labels: Booleans | None,
    options: dict[str, Any],
) -> BooleanOracle | MultiOracle:
    """Return an oracle whose inputs and distribution are a table's, with the classes as outputs."""
    space, points = table.encoded()
    oracle: BooleanOracle | MultiOracle
    if isinstance(space, Features):
        oracle = Oracle.over(space, fn, classes.names, **options)
    elif classes.names:
        shape = space.n, len(classes.names), classes.names
        oracle = Oracle.multi(fn, *shape, names=table.names, **options)
    else:
        oracle = Oracle.boolean(fn, space.n, names=table.names, **options)
    oracle.distribution, oracle.classes = Rows(points, labels), classes
    return oracle
