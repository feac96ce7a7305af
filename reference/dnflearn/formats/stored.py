"""Saving and loading as versioned JSON."""

from __future__ import annotations

import json
from importlib import import_module
from typing import TypeVar, overload

from dnflearn.base.errors import LimitError
from dnflearn.formats.files import FilePath, fault, read_text, require_path, write_text
from dnflearn.formats.notes import note_in, note_of, with_note
from dnflearn.functions.storable import KINDS, Document, Storable, from_document, to_document

VERSION = 1

_PACKAGES = ("dnflearn", "dnflearn.learners")
"""Those whose public classes may be in a file."""

_Item = TypeVar("_Item", bound=Storable)


def stored_document(item: Storable) -> Document:
    """Return an item's JSON data under the format's name and version."""
    noted = {"note": note} if (note := note_of(item)) and item is item.as_function() else {}
    return {"format": "dnflearn", "version": VERSION} | noted | to_document(item)


def save(item: Storable, path: FilePath) -> None:
    """Save a result, hypothesis, circuit or polynomial so that `load` gives back an equal one.

    Parameters
    ----------
    item
        What to save.
    path
        The JSON file to write.

    Raises
    ------
    ParameterError
        If the item is of a kind that cannot be saved.

    Notes
    -----
    These are the kinds of version 1. A function of bits has ``n`` and ``names``, unless it only
    joins others, and these fields:

    - ``dnf``: ``terms``, lists of ``[variable, value]``. ``cnf``: ``clauses``, likewise.
    - ``tree``: ``root``, a boolean or ``[variable, if_zero, if_one]``.
    - ``diagram``: ``order``, ``root``, and such triples as ``nodes``, numbered from 2 after false
      and true.
    - ``table``: ``bits``, the truth table in base64, lowest bit first.
    - ``threshold``: ``weights``, pairs ``[frequency, integer]``.
    - ``vote``: ``weights``, pairs ``[variable, integer]``, and ``threshold``.
    - ``polynomial``: ``coefficients``, pairs ``[frequency, value]``; a fraction is ``"p/q"``.
    - ``netlist``: ``output_names``, ``gates`` as pairs of wires numbered as in binary AIGER, and
      ``outputs``. ``netlist_output``: ``gates`` and ``output``.
    - ``junta``: ``variables`` and ``inner``. ``majority``: ``members``.
    - ``partial``: ``on``, and ``off`` or ``free``. ``patched``: ``inner`` and ``flips``.
    - ``circuit``: ``outputs`` and ``output_names``.
    - ``rules``: ``features``, ``terms`` and ``scores``.

    A result's fields are the attributes of its class. Those kinds are ``learned``, ``outputs``,
    ``explanation``, ``spectrum``, ``approximation``, ``shapley``, ``sieve``, ``matched``,
    ``khardon`` and ``projected``. A bare function from an uncertified result has a ``note``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> save(dl.parse_formula("a & ~b"), "f.json")
    >>> load("f.json")
    <DNF a & ~b>
    """
    require_path(path)
    write_text(path, json.dumps(stored_document(item), allow_nan=False) + "\n")


@overload
def load(path: FilePath) -> Storable: ...
@overload
def load(path: FilePath, kind: type[_Item]) -> _Item: ...
def load(path: FilePath, kind: type[object] = object) -> object:
    """Load what `save` wrote. With ``kind``, such as `LearnResult`, anything else is refused.

    Parameters
    ----------
    path
        The file.
    kind
        The class that the item must have.

    Returns
    -------
    object
        The result, hypothesis, circuit or polynomial. Loading runs no code from the file.

    Raises
    ------
    FormatError
        If the file is damaged, was not written by `save`, or holds another kind.

    Examples
    --------
    >>> import dnflearn as dl
    >>> save(dl.parse_formula("a & ~b"), "f.json")
    >>> load("f.json", dl.DNF)
    <DNF a & ~b>
    """
    text = read_text(path)
    try:
        document = json.loads(text, object_hook=_with_its_class_imported)
    except json.JSONDecodeError as error:
        raise fault(path, error.lineno, f"this is not JSON, or is cut off: {error.msg}") from None
    except (RecursionError, ValueError):
        raise fault(path, None, "the JSON is nested too deeply or has too long a number") from None
    if not isinstance(document, dict) or document.get("format") != "dnflearn":
        raise fault(path, None, "this JSON was not saved by dnflearn")
    if document.get("version") != VERSION:
        cause = f"format version {document.get('version')!r} is not {VERSION}; upgrade dnflearn"
        raise fault(path, None, cause)
    try:
        item = from_document(document)
    except KeyError as error:
        raise fault(path, None, f"the field {error} is missing") from None
    except (ArithmeticError, LimitError, RecursionError, TypeError, ValueError) as error:
        raise fault(path, None, f"the contents are damaged: {error}") from None
    if item is item.as_function():  # A result has its own field for this.
        with_note(item, note_in(f"# {document.get('note')}"))
    if not isinstance(item, kind):
        raise fault(path, None, f"it holds a {type(item).__name__}, not a {kind.__name__}")
    return item


def _with_its_class_imported(document: Document) -> Document:
    """Import public classes until one reads a document's kind. The file never names a module."""
    kind = document.get("kind")
    if isinstance(kind, str) and kind not in KINDS:
        classes = (
            getattr(package, name)
            for package in map(import_module, _PACKAGES)
            for name in package.__all__
            if name[0].isupper()
        )
        for _ in classes:
            if kind in KINDS:
                break
    return document
