"""A record of a run in SQLite, from which an interrupted run resumes.

It holds every answer, the seed of the search, and the seeds of the attempts that failed. With
those a search takes its old course. No reported certificate rests on any of them.
"""

from __future__ import annotations

import hashlib
import inspect
import math
import os
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import FormatError, ParameterError, StorageError
from dnflearn.base.points import WORD
from dnflearn.base.types import Packed
from dnflearn.functions.function import Described
from dnflearn.inputs.features import Features
from dnflearn.oracle.command import Command
from dnflearn.oracle.memory import Memory
from dnflearn.oracle.oracle import Answer, Oracle

_APPLICATION = int.from_bytes(b"DNFL")
_VERSION = 1
_FLUSH_SECONDS = 0.1  # The most work that a power cut loses. A flush takes up to a tenth of that.
_DAMAGED = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)
_DIGEST = r" #[0-9a-f]{16}(?=$|, output \d+$)"  # Release 0.1.0 put this in a program's label.


def label_of(oracle: Oracle[Answer]) -> str:
    """Return what tells an oracle's function from another's."""
    if oracle.label:
        return oracle.label
    known = oracle.known or (oracle.fn.__self__ if inspect.ismethod(oracle.fn) else None)
    if isinstance(known, Described):
        digest = hashlib.sha256(_spelled(known.description()).encode()).hexdigest()
        return f"{type(known).__name__} {digest[:32]}"
    if oracle.deterministic:
        raise ParameterError(
            "a journal trusts its old answers if the oracle is deterministic, so it must know "
            'which function this is; give a label, such as label="policy v3", and change it '
            "whenever the function changes"
        )
    return str(oracle.fn) if isinstance(oracle.fn, Command) else "an unlabelled function"


def _spelled(description: object) -> str:
    """Return the ``repr`` of a description, but with the functions inside it written in full."""
    if isinstance(description, Described):
        return f"{type(description).__name__}{description.n}{_spelled(description.description())}"
    if isinstance(description, tuple):
        return f"({', '.join(map(_spelled, description))}{',' * (len(description) == 1)})"
    return repr(description)


class Journal(Generic[Answer]):
    """``recorded`` holds the answers of earlier runs, and ``seed`` the latest one's seed."""

    def __init__(self, database: sqlite3.Connection, path: str, oracle: Oracle[Answer]) -> None:
        self._database, self.path = database, path
        self._stored: np.dtype[Answer] = np.dtype(oracle.dtype).newbyteorder("<")
        self._claim(oracle)
        self.recorded: Memory[Answer] = Memory(math.inf)
        self._batches, self._flushed = 0, time.monotonic()
        for self._batches, points, answers in self._run("SELECT rowid, * FROM batches"):  # noqa: B020
            packed = np.frombuffer(points, WORD).reshape(-1, oracle.space.words)
            values = np.frombuffer(answers, self._stored).reshape(len(packed), oracle.outputs)
            self.recorded.add(packed, values)
        seeds = [seed for (seed,) in self._run("SELECT seed FROM runs ORDER BY rowid")]
        self.runs = len(seeds)
        # Answers without a seed were recorded by release 0.1.0, whose default seed was 0.
        self.seed = next((int(s) for s in reversed(seeds) if s), 0 if self._batches else None)

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.Error as error:
            raise _explained(self.path, error) from None

    def _claim(self, oracle: Oracle[Answer]) -> None:
        """Start the file if it is empty, and refuse it if it is anything but this target's."""
        kind = "real" if oracle.dtype is np.float64 else "boolean"
        if isinstance(oracle.space, Features):  # A point's codes mean nothing under others.
            digest = hashlib.sha256(oracle.space.spelled.encode()).hexdigest()
            kind += f" over features {digest[:16]}"
        target = label_of(oracle), oracle.n, kind, oracle.outputs
        self._run("BEGIN IMMEDIATE")
        if os.path.getsize(self.path) == 0:
            self._run(f"PRAGMA application_id = {_APPLICATION}")
            self._run(f"PRAGMA user_version = {_VERSION}")
            self._run("CREATE TABLE target (label, n, kind, outputs, bound)")
            self._run("CREATE TABLE batches (points BLOB, answers BLOB)")
            self._run("INSERT INTO target VALUES (?, ?, ?, ?, ?)", *target, str(oracle.bound))
        if self._run("PRAGMA application_id").fetchone() != (_APPLICATION,):
            raise FormatError(f"{self.path}: this is not a dnflearn journal; name a new file")
        if self._run("PRAGMA user_version").fetchone() != (_VERSION,):
            raise FormatError(f"{self.path}: the journal is from a later dnflearn; upgrade")
        label, *shape = self._run("SELECT label, n, kind, outputs FROM target").fetchone()
        if target not in ((label, *shape), (re.sub(_DIGEST, "", label), *shape)):
            describe = "{!r} ({} inputs, {}, {} outputs)".format
            raise FormatError(
                f"{self.path}: the journal is for another target, {describe(label, *shape)}, not "
                f"{describe(*target)}; name a new file, or give the old label if no answer changed"
            )
        self._run("CREATE TABLE IF NOT EXISTS runs (seed TEXT)")
        self._run("CREATE TABLE IF NOT EXISTS attempts (search TEXT PRIMARY KEY, seeds TEXT)")
        self._run("COMMIT")

    def begin(self, seed: int | None) -> None:
        """Note a run, with its seed if that is a number.

        Until the file is closed, commits go to a write-ahead log beside it. One then takes a single
        write, which outlasts a kill, and a power cut cannot damage the file.
        """
        self._run("PRAGMA journal_mode = WAL")
        self._run("INSERT INTO runs VALUES (?)", "" if seed is None else str(seed))

    def record(self, points: Packed, answers: NDArray[Answer]) -> None:
        """Commit a batch, and wait for the disk unless that was done a moment ago."""
        due = time.monotonic() - self._flushed >= _FLUSH_SECONDS
        self._run(f"PRAGMA synchronous = {'FULL' if due else 'NORMAL'}")
        row = points.astype(WORD).tobytes(), answers.astype(self._stored).tobytes()
        self._run("INSERT INTO batches VALUES (?, ?)", *row)
        self._flushed = time.monotonic() if due else self._flushed

    def forget_this_run(self) -> None:
        """Remove the answers since the file was opened, which have proved untrustworthy."""
        self._run("DELETE FROM batches WHERE rowid > ?", self._batches)

    def attempts(self, search: Sequence[int]) -> list[int]:
        """Return the seeds of the attempts whose points went to the search with this seed."""
        rows = self._run("SELECT seeds FROM attempts WHERE search = ?", str(list(search)))
        return [int(seed) for (seeds,) in rows for seed in seeds.split()]

    def keep_attempts(self, search: Sequence[int], seeds: Sequence[int]) -> None:
        """Replace what `attempts` returns."""
        row = str(list(search)), " ".join(map(str, seeds))
        self._run("INSERT OR REPLACE INTO attempts VALUES (?, ?)", *row)


def _explained(path: str, error: sqlite3.Error) -> Exception:
    code = error.sqlite_errorcode & 0xFF
    if code in _DAMAGED:
        return FormatError(f"{path}: not a usable journal ({error}); name a new file")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        remedy = "another program has it locked; wait for that to finish"
    else:
        remedy = f"{error}; make room on the disk, or check the folder and its permissions"
    return StorageError(
        f"{path}: the journal cannot be used now: {remedy}, and run again. "
        "The answers that it holds are safe"
    )


@contextmanager
def open_journal(path: str | os.PathLike[str], oracle: Oracle[Any]) -> Iterator[Journal[Any]]:
    """Open or start a journal, refusing a file that is anything but this target's."""
    path = os.path.abspath(path)
    label_of(oracle)  # A missing label is refused before any file is made.
    try:
        database = sqlite3.connect(path, isolation_level=None)
    except sqlite3.Error as error:
        raise _explained(path, error) from None
    with closing(database):
        try:
            journal = Journal(database, path, oracle)
        except FormatError:
            raise
        except (sqlite3.Error, TypeError, ValueError) as error:
            raise FormatError(f"{path}: not a usable journal ({error}); name a new file") from None
        try:
            yield journal
        finally:
            with suppress(sqlite3.OperationalError):  # Another run has it open, and will do this.
                database.execute("PRAGMA journal_mode = DELETE")
