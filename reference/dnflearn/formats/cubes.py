"""What the cubes of a PLA file mean: the ON, OFF and don't-care points of each output."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dnflearn.formats.files import FilePath, fault
from dnflearn.functions.covers import Cover, Work, complement
from dnflearn.functions.dnf import DNF
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.term import Term, conjunction, literal

_SYMBOLS = {"f": "14", "d": "-2", "r": "0"}
"""For each letter of a ``.type``, the outputs that put a cube in its set: ON, don't-care or OFF."""

_NOT_AN_INPUT = re.compile(r"[^-012]")


@dataclass
class Cubes:
    """Rows of ``n`` inputs and then the outputs, each with the number of its line."""

    source: FilePath
    n: int
    type: str
    rows: Sequence[tuple[int, str]]

    def outputs(self, phases: str, names: tuple[str, ...] | None) -> list[DNF | PartialFunction]:
        """Return a function for each phase. Under the phase 0, the rows list its complement."""
        work = Work()
        listed = self._listed(work)
        if "f" in self.type and "r" in self.type:
            self.require_no_clash()
        functions = []
        for j, phase in enumerate(phases):
            on, free, off = (listed[key, j] if key in self.type else None for key in "fdr")
            on, off = (on, off) if phase == "1" else (off, on)
            functions.append(self._function(on, off, free or [], names, work))
        return functions

    def _function(
        self,
        on: Cover | None,
        off: Cover | None,
        free: Cover,
        names: tuple[str, ...] | None,
        work: Work,
    ) -> DNF | PartialFunction:
        whole = not free and (on is None or off is None)
        true = DNF(self.n, complement((off or []) + free, work) if on is None else on, names)
        if whole:
            return true
        if off is None:
            return PartialFunction(true, free=DNF(self.n, free, names))
        return PartialFunction(true, off=DNF(self.n, off, names))

    def _listed(self, work: Work) -> dict[tuple[str, int], Cover]:
        """Return the terms that each set of each output is given."""
        n, sets = self.n, {symbol: key for key in self.type for symbol in _SYMBOLS[key]}
        marks = re.compile(f"[{re.escape(''.join(sets))}]")
        for number, cube in self.rows:
            if stray := _NOT_AN_INPUT.search(cube, 0, n):
                raise fault(self.source, number, f"an input is {stray[0]!r}; use 0, 1 or -")
            if "f" not in self.type and "3" in cube:
                cause = "Espresso's manual and source read the output 3 differently; write ~ or 0"
                raise fault(self.source, number, cause)
        if self.rows:
            data = "".join(cube for _, cube in self.rows).encode()
            work.spend(literals_in(data, n, len(self.rows[0][1]), self.type))
        listed: dict[tuple[str, int], Cover] = defaultdict(list)
        for _, cube in self.rows:
            if places := [(sets[mark[0]], mark.start() - n) for mark in marks.finditer(cube, n)]:
                term = _term(cube[:n])
                for place in places:
                    listed[place].append(term)
        return listed

    def require_no_clash(self) -> None:
        """Raise `FormatError` if some point is both ON and OFF."""
        for first, second, output in self._clashes():
            lines = sorted(self.rows[row][0] for row in (first, second))
            cause = (
                f"output {output} is both ON and OFF at a point of this cube and line {lines[0]}"
            )
            raise fault(self.source, lines[1], f"{cause}; give each point one value")

    def _clashes(self) -> Iterator[tuple[int, int, int]]:
        """Yield an ON row, an OFF row that meets it, and the output. Row sets are integers."""
        if not self.rows:
            return
        data = "".join(cube for _, cube in self.rows).encode()
        grid = np.frombuffer(data, np.uint8).reshape(len(self.rows), -1)
        zeros, ones = _row_sets(grid == ord("0")), _row_sets(grid[:, : self.n] == ord("1"))
        opposed = {"0": ones, "1": zeros}
        for row, (_, cube) in enumerate(self.rows):
            if outputs := [j for j in range(self.n, len(cube)) if cube[j] in _SYMBOLS["f"]]:
                apart = 0
                for i, symbol in enumerate(cube[: self.n]):
                    apart |= opposed[symbol][i] if symbol in opposed else 0
                for j in outputs:
                    if met := zeros[j] & ~apart:
                        yield row, met.bit_length() - 1, j - self.n


def literals_in(symbols: bytes, n: int, width: int, type: str) -> int:
    """Return the literals of the whole cubes among some symbols, once for each output's set."""
    grid = np.frombuffer(symbols, np.uint8, len(symbols) // width * width).reshape(-1, width)
    marked = np.zeros(256, np.bool_)
    marked[[ord(symbol) for key in type for symbol in _SYMBOLS[key]]] = True
    literals = (grid[:, :n] | 1 == ord("1")).sum(axis=1)
    return int((literals + 1) @ marked[grid[:, n:]].sum(axis=1))


def _row_sets(marked: NDArray[np.bool_]) -> list[int]:
    """Return for each column the integer whose bits are its marked rows."""
    columns = np.packbits(marked.T, axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in columns]


def _term(inputs: str) -> Term:
    term = conjunction([literal(i, bit == "1") for i, bit in enumerate(inputs) if bit in "01"])
    assert term is not None
    return term
