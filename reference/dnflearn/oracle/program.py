"""An external program that is run once for each point, and answers by its exit status."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dnflearn.base import validation
from dnflearn.base.errors import OracleError, ParameterError
from dnflearn.inputs.categories import is_missing
from dnflearn.oracle.command import Words, command_words
from dnflearn.oracle.process import kill_group, seconds_to_wait, start

# Doubled braces are text, and so is a shell's ${variable}.
_PLACE = re.compile(r"\{\{|\}\}|(?<!\$)\{([^{}\s]*)\}")
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""")
_SHELL_SYNTAX = re.compile(r"(?<!\S)\d?[<>|&]\S*|;(?!\S)")
_STDERR_BYTES = 300  # A line or two of complaint.


class Program:
    """A program that gets a point as arguments or environment, and exits with 0 for true.

    No shell is used, so a value is never more than text. In the words of the command:

    - ``{name}`` is that input's value. A flag is 1 or 0, and a missing value drops the word.
    - A word with ``{}`` is repeated for each input: as ``name`` for a flag that is set, and as
      ``name=value`` for any other input that has a value. So ``-D{}`` suits a C compiler.
    - An input that the command does not mention becomes an environment variable.

    Parameters
    ----------
    argv : str or list of str
        The program and its arguments.
    names : list of str
        The names of the inputs: the features, or the bits in order.
    fails : bool, default False
        Make true mean that the program fails: it exits with another status, or is killed.
    timeout : float, default 60
        The seconds that one run may take.

    Raises
    ------
    ParameterError
        If the command is empty, mentions an unknown name, or has a shell's ``&&``, ``|`` or ``>``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> space = dl.Features({"size": range(100), "fast": bool})
    >>> program = Program("solver --{} input.txt", space.names)
    >>> program.command_line({"size": 7, "fast": True})
    (['solver', '--size=7', '--fast', 'input.txt'], {})
    """

    point_by_point = True

    def __init__(
        self, argv: Words, names: Iterable[str], *, fails: bool = False, timeout: float = 60
    ) -> None:
        if isinstance(argv, str) and (found := _SHELL_SYNTAX.search(_QUOTED.sub("_", argv))):
            raise ParameterError(
                f"no shell is used, so {found[0]!r} would be just another argument; put the "
                "commands in a script, or quote it if it is one"
            )
        self.argv, self.names = command_words(argv), tuple(names)
        self.fails, self.timeout = validation.flag("fails", fails), seconds_to_wait(timeout)
        places = {m[1] for word in self.argv for m in _PLACE.finditer(word) if m[1] is not None}
        if unknown := places - {"", *self.names}:
            raise ParameterError(
                f"the command mentions {{{min(unknown)}}}, which is no input's name; "
                "correct it, or double the braces to keep them as text"
            )
        self._in_environment = [] if "" in places else [n for n in self.names if n not in places]
        if bad := [name for name in self._in_environment if "=" in name]:
            raise ParameterError(f"{bad[0]!r} cannot name an environment variable; use {{}}")
        self._running: set[subprocess.Popen[bytes]] = set()
        self._succeeded, self._first_failure = False, ""

    def __str__(self) -> str:
        return shlex.join(self.argv) + " fails" * self.fails

    def __call__(self, batch: Any) -> list[bool]:
        """Run the program on each row of bits, or of a mapping of columns."""
        if isinstance(batch, Mapping):
            rows = zip(*(batch[name].tolist() for name in self.names), strict=True)
        else:
            rows = (batch == 1).tolist()
        return [self._run(dict(zip(self.names, row, strict=True))) for row in rows]

    def command_line(self, point: Mapping[str, object]) -> tuple[list[str], dict[str, str]]:
        """Return the arguments and the added environment with which a point is run.

        Parameters
        ----------
        point
            The value of each input, by name.

        Examples
        --------
        >>> program = Program(["make", "JOBS={jobs}"], ["jobs"])
        >>> program.command_line({"jobs": 4})[0]
        ['make', 'JOBS=4']
        >>> program.close()
        """
        given = {name: value for name, value in point.items() if not is_missing(value)}
        values = {name: _spelled(value) for name, value in given.items()}
        settings = [
            n if v is True else f"{n}={values[n]}" for n, v in given.items() if v is not False
        ]
        words = [filled for word in self.argv for filled in _filled(word, values, settings)]
        return words, {name: values[name] for name in self._in_environment if name in values}

    def _run(self, point: Mapping[str, object]) -> bool:
        words, added = self.command_line(point)
        inherited = {k: v for k, v in os.environ.items() if k not in self._in_environment}
        shown = shlex.join([*(f"{k}={v}" for k, v in added.items()), *words])
        with tempfile.TemporaryFile() as stderr:  # Unlike a pipe, it cannot fill up.
            child = start(words, subprocess.DEVNULL, inherited | added, stderr.fileno())
            status = self._wait(child, shown)
            self._succeeded |= status == 0
            if status and not self._first_failure:
                stderr.seek(max(os.fstat(stderr.fileno()).st_size - _STDERR_BYTES, 0))
                said = stderr.read(_STDERR_BYTES).decode(errors="replace").strip()
                self._first_failure = f"{shown} ended with status {status}, and said {said!r}"
        return (status != 0) == self.fails

    @property
    def complaint(self) -> str:
        """How the first run ended if every run has failed, as with a mistyped command; else ""."""
        return "" if self._succeeded else self._first_failure

    def _wait(self, child: subprocess.Popen[bytes], shown: str) -> int:
        self._running.add(child)
        # A timer, since waiting with a timeout polls, and that doubles a quick program's time.
        timer = threading.Timer(self.timeout, self._stop, [child])
        timer.start()
        try:
            status = child.wait()
            if child in self._running:
                return status
            raise OracleError(
                f"{shown} did not end within {self.timeout:g} s; give a longer timeout"
            )
        finally:
            timer.cancel()
            self._stop(child)

    def _stop(self, child: subprocess.Popen[bytes]) -> None:
        self._running.discard(child)
        kill_group(child)

    def close(self) -> None:
        """Stop any runs that other threads have under way."""
        for child in list(self._running):
            self._stop(child)


def _spelled(value: object) -> str:
    """Return a value as text. An integer that may be missing is a float, and loses its ".0"."""
    if isinstance(value, bool):
        return str(int(value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _filled(word: str, values: Mapping[str, str], settings: Sequence[str]) -> list[str]:
    """Return the arguments that one word of the command becomes."""
    places = {match[1] for match in _PLACE.finditer(word)} - {None}
    if places - {"", *values}:
        return []

    def fill(setting: str) -> str:
        return _PLACE.sub(lambda m: m[0][0] if m[1] is None else values.get(m[1], setting), word)

    return list(map(fill, settings if "" in places else [""]))
