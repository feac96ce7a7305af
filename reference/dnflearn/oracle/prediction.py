"""One prediction of a model as a game, whose players are the features."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import OracleError, ParameterError
from dnflearn.base.points import blocks
from dnflearn.base.types import Bits, Floats
from dnflearn.inputs.table import Table, as_array, has_names
from dnflearn.oracle.oracle import Oracle, RealOracle

_CELLS = 1 << 22  # The most that the model is given in one call: 32 MiB of floats.


def prediction_game(
    model: Any, x: Any, background: Any, *, output: Any = None, names: Iterable[str] | None = None
) -> RealOracle:
    """Return the game that explains a model's prediction for one row.

    A coalition is worth the mean prediction when its features come from ``x``, and the others from
    a row of ``background``. So one query costs the model as many rows as the background has.

    Parameters
    ----------
    model : classifier, regressor or function
        Its ``predict_proba`` is used if it has one, and else its ``predict``, or it is called. It
        is given rows in the form of ``background``.
    x : array, Series, mapping or DataFrame of one row
        The row to explain. If it and the background name their columns, they are matched by name.
    background : array, DataFrame or mapping of columns
        Rows that stand for "absent", or a single baseline row.
    output : class or int, optional
        Which of several outputs to explain: one of the model's ``classes_``, or else a column's
        number. The default is the second of two classes, and otherwise the largest for ``x``.
    names : list of str, optional
        The features' names, if the rows do not give them.

    Returns
    -------
    RealOracle
        A game for `shapley` or `approximate`.

    Raises
    ------
    ParameterError
        If ``x`` is not one row with the background's columns, or there is no such output.

    Examples
    --------
    >>> import dnflearn as dl
    >>> game = prediction_game(lambda rows: rows[:, 0] * rows[:, 1], [3, 4], background=[1, 0])
    >>> dl.shapley(game).values.tolist()
    [4.0, 8.0]
    """
    predict = getattr(model, "predict_proba", None) or getattr(model, "predict", model)
    if not callable(predict):
        raise ParameterError(f"the model must be a function or have predict; it is {model!r:.60}")
    background, x = _as_table(background), _as_table(x)
    form = background if has_names(background) or not has_names(x) else x
    both = _aligned(x, background)
    game = _Game(predict, list(both.values()), _Form.of(form))
    game.column = _column(game.predictions(np.ones((1, len(both)), np.uint8)), model, output)
    own = list(both) if has_names(form) else None
    return Oracle.real(game, len(both), names=own if names is None else names)


def _as_table(rows: Any) -> Any:
    """Return a table as it is, and a single row as a table."""
    if hasattr(rows, "to_frame"):  # A Series holds a row of mixed types as objects.
        return rows.to_frame().T.infer_objects()
    if isinstance(rows, Mapping):
        return {key: [cell] if np.ndim(cell) == 0 else cell for key, cell in rows.items()}
    return rows if has_names(rows) else np.atleast_2d(as_array(rows))


def _aligned(x: Any, background: Any) -> dict[str, NDArray[Any]]:
    """Return each column with the row's value first, and then the background's."""
    row, others = Table(x).columns, Table(background).columns
    named = has_names(x) and has_names(background)
    if len(row) != len(others) or (named and row.keys() != others.keys()):
        odd = sorted(row.keys() ^ others.keys())[0] if named else f"{len(row)} and {len(others)}"
        raise ParameterError(f"x and the background must have the same columns, but differ: {odd}")
    if any(len(column) != 1 for column in row.values()):
        raise ParameterError("x must be one row; explain each prediction in a game of its own")
    cells = [row[name] for name in others] if named else row.values()
    keys = others if has_names(background) or not has_names(x) else row
    return dict(zip(keys, map(_joined, cells, others.values()), strict=True))


def _joined(cell: NDArray[Any], column: NDArray[Any]) -> NDArray[Any]:
    """Keep the background's type where the row's value fits it, and never turn numbers to text."""
    joined = np.concatenate([cell.astype(object), column.astype(object)])
    if cell.dtype.kind not in "biuf" or column.dtype.kind not in "biuf":
        return joined
    with np.errstate(invalid="ignore", over="ignore"):
        fits = np.isfinite(cell).all() and (cell.astype(column.dtype) == cell).all()
    return joined.astype(column.dtype if fits else np.result_type(column, cell))


@dataclass(frozen=True)
class _Form:
    """How the model wants its rows: the table's class and keys, and a DataFrame's categories."""

    kind: Any
    keys: list[Any]
    categories: dict[Any, Any]

    @staticmethod
    def of(table: Any) -> _Form:
        if not hasattr(table, "columns"):
            return _Form(dict, list(table), {}) if has_names(table) else _Form(None, [], {})
        types = dict(table.dtypes) if hasattr(table, "iloc") else {}
        categories = {key: kind for key, kind in types.items() if hasattr(kind, "categories")}
        return _Form(type(table), list(table.columns), categories)

    def rows(self, columns: list[NDArray[Any]]) -> Any:
        if self.kind is None:
            return np.column_stack(columns)
        table = self.kind(dict(zip(self.keys, columns, strict=True)))
        return table.astype(self.categories) if self.categories else table


@dataclass
class _Game:
    predict: Callable[[Any], Any]
    columns: list[NDArray[Any]]
    form: _Form
    column: int = 0

    def predictions(self, coalitions: Bits) -> Floats:
        """Return each coalition's mean outputs, in a row."""
        count = len(self.columns[0]) - 1
        absent = coalitions.T[:, :, None] == 0
        places = (absent * np.arange(1, count + 1)).reshape(len(self.columns), -1)
        mixed = [column[place] for column, place in zip(self.columns, places, strict=True)]
        answer = np.asarray(self.predict(self.form.rows(mixed)))
        if answer.dtype.kind not in "biuf" or answer.shape[:1] != mixed[0].shape:
            raise OracleError(
                f"the model returned {answer.dtype} of shape {answer.shape} for "
                f"{len(mixed[0]):,} rows; it must give a number, or a row of numbers, for each"
            )
        means: Floats = answer.reshape(len(coalitions), count, -1).mean(axis=1, dtype=np.float64)
        return means

    def __call__(self, coalitions: Bits) -> Floats:
        parts = blocks(len(coalitions), _CELLS // (len(self.columns) * len(self.columns[0])))
        return np.concatenate(
            [self.predictions(coalitions[part])[:, self.column] for part in parts]
        )


def _column(predicted: Floats, model: Any, output: Any) -> int:
    count = predicted.shape[1]
    listed = np.asarray(getattr(model, "classes_", ())).tolist()
    choices = listed if len(listed) == count else list(range(count))
    if output is None:
        return 1 if count == 2 else int(predicted.argmax())
    if output not in choices:
        raise ParameterError(f"the model has no output {output!r}; choose from {choices!s:.200}")
    return choices.index(output)
