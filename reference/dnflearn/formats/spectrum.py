"""Spectra as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping
from typing import TypeAlias

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Frequency, Number
from dnflearn.formats.files import FilePath, require_path, write_text
from dnflearn.formats.notes import note_of
from dnflearn.functions.function import quoted
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.storable import (
    UNCERTIFIED,
    Storable,
)

Spectrum: TypeAlias = Storable | Mapping[Frequency, Number]
"""Coefficients by frequency, a polynomial, or a result that holds one."""


def polynomial_in(item: object) -> SparsePolynomial[float] | None:
    """Return the polynomial that an argument is or holds, if there is one."""
    function = item.as_function() if isinstance(item, Storable) else None
    return function if isinstance(function, SparsePolynomial) else None


def labelled_coefficients(spectrum: Spectrum) -> list[tuple[Frequency, list[str], float]]:
    """Return each frequency with its variables' names and its value, largest magnitude first."""
    names = None
    if (polynomial := polynomial_in(spectrum)) is not None:
        names, spectrum = polynomial.names, polynomial.coefficients
    if not isinstance(spectrum, Mapping):
        raise ParameterError(
            f"a {type(spectrum).__name__} is not a spectrum; "
            "give what heavy_coefficients or exact.spectrum returns"
        )
    return [
        (key, [quoted(names[i]) if names else f"x{i}" for i in key], float(value))
        for key, value in sorted(spectrum.items(), key=lambda item: -abs(float(item[1])))
    ]


def spectrum_text(spectrum: Spectrum, delimiter: str = ",") -> str:
    """Return coefficients as CSV. A name such as ``=A1`` is quoted, so it stays text in a sheet.

    >>> print(spectrum_text({(): 0.25, (0, 2): -0.5}), end="")
    coefficient,degree,indices,variables
    -0.5,2,0 2,x0 x2
    0.25,0,,
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    mark = [UNCERTIFIED] if note_of(spectrum) else []  # A column, since CSV has no comments.
    writer.writerow(["coefficient", "degree", "indices", "variables", *mark])
    for key, names, value in labelled_coefficients(spectrum):
        writer.writerow([value, len(key), " ".join(map(str, key)), " ".join(names), *mark])
    return text.getvalue()


def write_spectrum(spectrum: Spectrum, path: FilePath) -> None:
    """Write coefficients as a CSV file, or with tabs as ``.tsv``, largest magnitude first.

    Parameters
    ----------
    spectrum
        A result of `heavy_coefficients`, a polynomial, or a dict from frequencies to numbers.
    path
        The file.

    Raises
    ------
    ParameterError
        If it is none of those.

    Notes
    -----
    The columns are ``coefficient``, ``degree``, ``indices`` and ``variables``, and a fifth marks a
    result that is not certified. The values are floats; `save` keeps fractions exact.

    Examples
    --------
    >>> from pathlib import Path
    >>> write_spectrum({(): 0.25, (0, 2): -0.5}, "f.csv")
    >>> print(Path("f.csv").read_text(), end="")
    coefficient,degree,indices,variables
    -0.5,2,0 2,x0 x2
    0.25,0,,
    """
    require_path(path)
    write_text(path, spectrum_text(spectrum, "\t" if str(path).lower().endswith(".tsv") else ","))
