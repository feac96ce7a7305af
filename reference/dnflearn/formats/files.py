"""Text in and out of files, and errors that say where in a file the trouble is."""

from __future__ import annotations

import errno
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from dnflearn.base.errors import FormatError, LimitError, ParameterError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 1 << 28  # A file is read whole, and takes several times its size once parsed.


def fault(source: FilePath, line: int | None, cause: str) -> FormatError:
    """Return the error for a place in a file."""
    where = os.fspath(source) if line is None else f"{os.fspath(source)}, line {line}"
    return FormatError(f"{where}: {cause}")


@contextmanager
def located(source: FilePath, line: int | None = None) -> Iterator[None]:
    """Report a bad value or a passed limit as a fault at a place in a file."""
    try:
        yield
    except (ParameterError, LimitError) as error:
        raise fault(source, line, str(error)) from None


def read_text(path: FilePath) -> str:
    """Return a file's text."""
    return decoded(io.BytesIO(read_bytes(path)), path)


def read_bytes(path: FilePath) -> bytes:
    """Return a file's contents."""
    _require_small(os.stat(path).st_size, path)
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    _require_small(len(data), path)
    return data


def decoded(stream: BinaryIO, source: FilePath) -> str:
    """Return text without its byte-order mark, and with every line ending as LF."""
    data = stream.read(MAX_FILE_BYTES + 1)
    _require_small(len(data), source)
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(source, line, "this is not UTF-8 text; save the file as UTF-8") from None


def _require_small(size: int, source: FilePath) -> None:
    if size > MAX_FILE_BYTES:
        raise fault(source, None, f"the file is past the limit of {MAX_FILE_BYTES >> 20} MiB")


def require_path(path: object) -> None:
    """Raise unless a writer's second argument is a path, as when its two were swapped."""
    if not isinstance(path, str | os.PathLike):
        raise ParameterError(
            f"the path must be a str or a Path, not {type(path).__name__}; "
            "what is to be written comes first, as in save(result, path)"
        )


def write_text(path: FilePath, text: str) -> None:
    """Write a file of text, as `write_bytes` does."""
    write_bytes(path, text.encode())


def write_bytes(path: FilePath, data: bytes) -> None:
    """Write a file so that a failure at any moment leaves the old one whole."""
    _require_small(len(data), path)  # It could not be read back.
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or device cannot be replaced.
        Path(path).write_bytes(data)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                if not os.access(target, os.W_OK):  # Replacing it would get round its protection.
                    raise OSError(errno.EACCES, "the file is read-only")
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
