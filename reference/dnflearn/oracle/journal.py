"""A record of a run's answers in SQLite, from which an interrupted run resumes."""

from __future__ import annotations

import hashlib
import math
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Generic, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import FormatError, ParameterError
from dnflearn.base.points import WORD
from dnflearn.base.types import Packed
from dnflearn.functions.function import Described
from dnflearn.oracle.memory import Memory
from dnflearn.oracle.oracle import Answer, Oracle

_APPLICATION = int.from_bytes(b"DNFL")
_VERSION = 1


@runtime_checkable
class Labelled(Protocol):
    """A batch function that knows what to call itself."""

    journal_label: str


def label_of(oracle: Oracle[Answer]) -> str:
    """Return what identifies an oracle's function from one process to the next."""
    if oracle.label:
        return oracle.label
    if isinstance(oracle.fn, Labelled):
        return oracle.fn.journal_label
    if (known := oracle.known) is not None:
        digest = hashlib.sha256(_spelled(known.description()).encode()).hexdigest()
        return f"{type(known).__name__} {digest[:32]}"
    raise ParameterError(
        "a journal must know which function it records, and Python code cannot be compared; "
        'give the oracle a label, such as Oracle.boolean(fn, n, label="policy v3"), '
        "and change the label whenever the function changes"
    )


def _spelled(description: object) -> str:
    """Return the ``repr`` of a description, but with the functions inside it written in full."""
    if isinstance(description, Described):
        return f"{type(description).__name__}{description.n}{_spelled(description.description())}"
    if isinstance(description, tuple):
        return f"({', '.join(map(_spelled, description))}{',' * (len(description) == 1)})"
    return repr(description)


class Journal(Generic[Answer]):
    """``recorded`` holds the answers of earlier runs; `record` commits new ones."""

    def __init__(self, database: sqlite3.Connection, oracle: Oracle[Answer]) -> None:
        self._database = database
        self._stored: np.dtype[Answer] = np.dtype(oracle.dtype).newbyteorder("<")
        self.recorded: Memory[Answer] = Memory(math.inf)
        for points, answers in database.execute("SELECT points, answers FROM batches"):
            packed = np.frombuffer(points, WORD).reshape(-1, oracle.space.words)
            values = np.frombuffer(answers, self._stored).reshape(len(packed), oracle.outputs)
            self.recorded.add(packed, values)

    def record(self, points: Packed, answers: NDArray[Answer]) -> None:
        """Commit a batch to the file."""
        row = points.astype(WORD).tobytes(), answers.astype(self._stored).tobytes()
        self._database.execute("INSERT INTO batches VALUES (?, ?)", row)


@contextmanager
def open_journal(path: str | os.PathLike[str], oracle: Oracle[Answer]) -> Iterator[Journal[Answer]]:
    """Open or start a journal, refusing a file that is anything but this target's."""
    path = os.path.abspath(path)
    kind = "real" if oracle.dtype is np.float64 else "boolean"
    target = label_of(oracle), oracle.n, kind, oracle.outputs, str(oracle.bound)
    try:
        database = sqlite3.connect(path, isolation_level=None)
    except sqlite3.Error as error:
        raise FormatError(f"{path}: cannot open the journal: {error}") from None
    with closing(database):
        try:
            _claim(database, path, target)
            journal = Journal(database, oracle)
        except (sqlite3.Error, TypeError, ValueError) as error:
            if isinstance(error, FormatError):
                raise
            raise FormatError(f"{path}: not a usable journal ({error}); name a new file") from None
        yield journal


def _claim(database: sqlite3.Connection, path: str, target: tuple[str, int, str, int, str]) -> None:
    database.execute("BEGIN IMMEDIATE")
    if os.path.getsize(path) == 0:
        database.execute(f"PRAGMA application_id = {_APPLICATION}")
        database.execute(f"PRAGMA user_version = {_VERSION}")
        database.execute("CREATE TABLE target (label, n, kind, outputs, bound)")
        database.execute("CREATE TABLE batches (points BLOB, answers BLOB)")
        database.execute("INSERT INTO target VALUES (?, ?, ?, ?, ?)", target)
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise FormatError(f"{path}: this is not a dnflearn journal; name a new file")
    if database.execute("PRAGMA user_version").fetchone() != (_VERSION,):
        raise FormatError(f"{path}: the journal is from a later dnflearn; upgrade")
    recorded = database.execute("SELECT * FROM target").fetchone()
    if recorded != target:
        describe = "{!r} ({} inputs, {}, {} outputs, bound {})".format
        raise FormatError(
            f"{path}: the journal is for another target, {describe(*recorded)}, "
            f"not {describe(*target)}; name a new file, or give the old label if no answer changed"
        )
    database.execute("COMMIT")
