"""One running copy of an external program, spoken to a line at a time."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from typing import cast

from dnflearn.base import validation
from dnflearn.base.errors import OracleError, ShiftedAnswersError

MAX_LINE_BYTES = 1 << 20  # Room for half a million outputs, with spaces.
_STDERR_BYTES = 2000  # The end of a traceback.
_GRACE_SECONDS = 2  # For a program that has stopped answering to finish dying.
_POLL_SECONDS = 0.002  # Nothing signals that a pipe has been read, so it is polled.
_SETTLING_SECONDS = 0.02  # For what a program printed before it first read to reach us.
_REMEDY = "send any banner or log to stderr"
SURPLUS = f"printed more lines than it was asked for; {_REMEDY}"


class Process:
    """Threads serve the three pipes, so that none can fill up and stall the others."""

    def __init__(self, argv: Sequence[str], timeout: float) -> None:
        self._name, self._timeout = argv[0], timeout
        self._child = start(argv, subprocess.PIPE)
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[list[bytes] | None] = SimpleQueue()
        self._owed = self._sent = self._written = 0
        self._fault = ""
        self._spare: bytes | None = None
        self._stderr = b""
        self._start(self._write)
        self._readers = [self._start(self._read), self._start(self._read_stderr)]

    @staticmethod
    def _start(work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        return thread

    def _write(self) -> None:
        assert self._child.stdin is not None
        with suppress(OSError), self._child.stdin as stdin:  # The reader reports a dead program.
            while request := self._requests.get():
                stdin.write(request)
                stdin.flush()
                self._written += len(request)

    def _read(self) -> None:
        rest, received = b"", 0
        with cast("BufferedReader", self._child.stdout) as stdout:
            while not self._fault:
                chunk = stdout.read1()
                *ended, rest = (rest + (chunk or b"\n")).split(b"\n")
                if lines := [line for line in ended if line.strip()]:
                    if spare := lines[self._owed - received :]:
                        self._spare, self._fault = spare[0], SURPLUS
                    received += len(lines)
                    self._replies.put(lines)
                if len(rest) > MAX_LINE_BYTES:
                    self._fault = "printed an endless line; end each answer with a newline"
                if not chunk:
                    break
        self._replies.put(None)

    def _read_stderr(self) -> None:
        with cast("BufferedReader", self._child.stderr) as stderr:
            while chunk := stderr.read1():
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]

    def exchange(self, request: bytes, count: int) -> list[bytes]:
        """Send ``count`` lines, and return as many."""
        if not self._owed:
            return self._first_exchange(request, count)
        return self._exchange(request, count)

    def _first_exchange(self, request: bytes, count: int) -> list[bytes]:
        """Make sure that the first line printed is the first answer, however slow the program.

        The first point is sent without its last bit, so it cannot be answered. Whatever is printed
        before the program reads that much is a banner. One that was not flushed comes with the
        first answer, so that is asked for alone.
        """
        end = request.index(b"\n") + 1
        self._send(request[: end - 2])
        deadline = time.monotonic() + self._timeout
        while self._unread() and self._child.poll() is None and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        time.sleep(_SETTLING_SECONDS)
        if self._spare is not None:
            shown = self._spare.strip()[:60].decode(errors="replace")
            raise self.failure(f"printed {shown!r} before it was asked anything; {_REMEDY}")
        first = self._exchange(request[end - 2 : end], 1)
        return first + self._exchange(request[end:], count - 1) if count > 1 else first

    def _unread(self) -> bool:
        """Say whether some of what was sent has not been read, where the system tells."""
        assert self._child.stdin is not None
        if self._written < self._sent or sys.platform == "win32":
            return self._written < self._sent
        import fcntl
        import termios

        with suppress(OSError, ValueError):
            return any(fcntl.ioctl(self._child.stdin, termios.FIONREAD, bytes(4)))
        return False

    def _send(self, text: bytes) -> None:
        if text:
            self._sent += len(text)
            self._requests.put(text)

    def _exchange(self, request: bytes, count: int) -> list[bytes]:
        self._owed += count
        self._send(request)
        lines: list[bytes] = []
        while len(lines) < count:
            try:
                reply = self._replies.get(timeout=self._timeout)
            except Empty:
                raise self.failure(
                    f"gave no answer within {self._timeout:g} s; it must print and flush "
                    "one line for each line that it reads, or be given a longer timeout"
                ) from None
            if self._fault:
                raise self.failure(self._fault)
            if reply is None:
                answered = f"{self._owed - count + len(lines)} of {self._owed} lines"
                raise self.failure(f"{self._ending()} after answering {answered}")
            lines += reply
        return lines

    def _ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            return f"ended with status {self._child.wait(_GRACE_SECONDS)}"
        return "closed its output"

    def failure(self, cause: str) -> OracleError:
        """Stop the program, and return an error that ends with the tail of its stderr."""
        self.kill()
        said = self._stderr.decode(errors="replace").strip()
        kind = ShiftedAnswersError if cause == SURPLUS else OracleError
        return kind(f"{self._name!r} {cause}" + (f"; its stderr: {said}" if said else ""))

    def close(self) -> bytes | None:
        """End its input, let it finish, and return the first line beyond those asked for."""
        self._requests.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(self._timeout)
        self.kill()
        return self._spare

    def kill(self) -> None:
        """Stop the program, and whatever it started if it is still running."""
        kill_group(self._child)
        self._requests.put(b"")
        for reader in self._readers:
            reader.join(_GRACE_SECONDS)


def start(
    argv: Sequence[str],
    streams: int,
    environment: Mapping[str, str] | None = None,
    stderr: int | None = None,
) -> subprocess.Popen[bytes]:
    """Start a program without a shell, in a group of its own, which Ctrl-C does not reach."""
    try:
        return subprocess.Popen(
            argv,
            stdin=streams,
            stdout=streams,
            stderr=streams if stderr is None else stderr,
            env=environment,
            process_group=0 if os.name == "posix" else None,
        )
    except OSError as error:
        raise OracleError(
            f"cannot start {argv[0]!r}: {error.strerror}; no shell is used, "
            "so give a program and its arguments"
        ) from None


def kill_group(child: subprocess.Popen[bytes]) -> None:
    """Stop a program that is still running, and whatever it started."""
    if child.poll() is None:
        if os.name == "posix":
            with suppress(ProcessLookupError):  # Another thread got there first.
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()


def seconds_to_wait(timeout: float) -> float:
    """Return a valid timeout."""
    return min(float(validation.positive("timeout", timeout)), threading.TIMEOUT_MAX)
