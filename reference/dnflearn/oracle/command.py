"""An external program as a batch function."""

from __future__ import annotations

import os
import re
import shlex
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import Self, TypeAlias

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Floats
from dnflearn.oracle.process import SURPLUS, Process, seconds_to_wait

Words: TypeAlias = "str | os.PathLike[str] | Sequence[str | os.PathLike[str]]"

_WORDS = {b"true": 1.0, b"false": 0.0}


class Command:
    r"""A program that reads a line of bits for each point and prints a line for each answer.

    Variable 0 comes first on a line. An answer is a number, ``true`` or ``false``; with
    ``outputs``, it is that many bits. The program starts on first use, without a shell, and runs
    until `close` or the end of a ``with`` block; each parallel worker has its own copy. It is
    stopped if ``timeout`` seconds pass without an answer, or after its input has ended.

    Parameters
    ----------
    argv
        The program and its arguments, as a list or as one string.
    outputs
        The number of bits in an answer, if there are several.
    timeout
        The seconds to wait for an answer.

    Raises
    ------
    OracleError
        When it is called, if the program ends, stalls or prints something else.

    Notes
    -----
    More lines than it was asked for are an error, and so is a line printed before its first point
    is complete. A farewell after its input has ended is ignored, unless it reads as an answer.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import sys
    >>> first_bit = "import sys\nfor line in sys.stdin: print(line[0], flush=True)"
    >>> program = Command([sys.executable, "-c", first_bit])
    >>> dl.Oracle.boolean(program, n=2)([[1, 0], [0, 1]]).tolist()
    [True, False]
    >>> program.close()
    """

    point_by_point = True

    def __init__(
        self,
        argv: Words,
        *,
        outputs: int | None = None,
        timeout: float = 60,
    ) -> None:
        self.argv = command_words(argv)
        self.outputs = None if outputs is None else validation.integer("outputs", outputs, 1)
        self.timeout = seconds_to_wait(timeout)
        self._identity = os.urandom(16)
        self._closed = False
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        weakref.finalize(self, _end_all, self._idle, os.getpid())

    def __str__(self) -> str:
        return shlex.join(self.argv)

    def __call__(self, bits: Bits) -> Floats:
        lines = np.full((len(bits), bits.shape[1] + 1), ord("\n"), np.uint8)
        lines[:, :-1] = bits + ord("0")
        if not len(bits):
            return np.empty((0, self.outputs) if self.outputs else 0)
        try:
            process = self._idle.pop()
        except IndexError:
            process = Process(self.argv, self.timeout)
        self._busy.add(process)
        try:
            if self._closed:  # Checked here, since another thread may close it during the start.
                raise ParameterError("the command has been closed; make a new one")
            replies = process.exchange(lines.tobytes(), len(bits))
            meanings = {reply: self._meaning(reply, process) for reply in dict.fromkeys(replies)}
        except BaseException:
            process.kill()  # Its next line would be taken for another point's answer.
            raise
        finally:
            self._busy.discard(process)
        self._idle.append(process)
        return np.array([meanings[reply] for reply in replies], np.float64)

    def _meaning(self, reply: bytes, process: Process) -> float | list[int]:
        if (meaning := self._parsed(reply)) is not None:
            return meaning
        wanted = "one number, true or false" if self.outputs is None else f"{self.outputs} bits"
        shown = reply.strip()[:60].decode(errors="replace")
        raise process.failure(
            f"printed {shown!r}; each line must hold {wanted}, so send anything else to stderr"
        )

    def _parsed(self, reply: bytes) -> float | list[int] | None:
        text = reply.strip().lower()
        if self.outputs is not None:
            digits = text.replace(b"true", b"1").replace(b"false", b"0").translate(None, b" \t,")
            if len(digits) == self.outputs and not digits.strip(b"01"):
                return [digit - ord("0") for digit in digits]
        elif not (text.isdigit() and len(text) > 1 and text.startswith(b"0")):
            with suppress(ValueError):
                return _WORDS[text] if text in _WORDS else float(text)
        return None

    def close(self) -> None:
        """End the program, at work or not. It is an error if it gave an answer too many."""
        self._closed = True
        for process in list(self._busy):
            process.kill()
        with ExitStack() as stack:
            while self._idle:
                stack.callback(self._finish, self._idle.pop())

    def _finish(self, process: Process) -> None:
        """Let a farewell pass. A spare answer means that the others may have been shifted."""
        spare = process.close()
        if spare is not None and self._parsed(spare) is not None:
            raise process.failure(SURPLUS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return _copy_in_worker, (self._identity, self.argv, self.outputs, self.timeout)


def command_words(argv: Words) -> tuple[str, ...]:
    """Return a program and its arguments, given as a list or as one string."""
    try:
        words = _split(argv) if isinstance(argv, str) else argv
    except ValueError as error:
        raise ParameterError(f"cannot split the command into words: {error}") from None
    if not (result := tuple(map(str, [words] if isinstance(words, os.PathLike) else words))):
        raise ParameterError("the command is empty; give a program and its arguments")
    return result


def _split(command: str) -> list[str]:
    """Split a command as a shell would, but keep the backslashes of a Windows path."""
    # A backslash escapes only a space or a quote. Inside quotes, shlex already keeps the others.
    pieces = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\[\s"']|\\"""
    return shlex.split(re.sub(pieces, lambda m: m[0] * 2 if m[0] == "\\" else m[0], command))


@cache
def _copy_in_worker(
    identity: bytes, argv: tuple[str, ...], outputs: int | None, timeout: float
) -> Command:
    """Give all the tasks of one worker the same copy, so that its program starts once."""
    return Command(argv, outputs=outputs, timeout=timeout)


def _end_all(processes: list[Process], owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave its parent's programs alone.
        for process in processes:
            process.close()
