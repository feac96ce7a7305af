"""The grammar of a typed Boolean expression, its gates and its terms. Nothing is evaluated."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from dnflearn.formats.files import FilePath, fault
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Cover, Work, product
from dnflearn.functions.function import PLAIN_NAME
from dnflearn.functions.gates import Wire
from dnflearn.functions.term import Term, conjunction

MAX_NESTING = 100  # The parser takes four of Python's 1,000 frames for each bracket.

_SPELLINGS = {
    "and": "and & && * \N{LOGICAL AND} \N{MIDDLE DOT}",
    "or": "or | || + \N{LOGICAL OR}",
    "xor": "xor ^ \N{CIRCLED PLUS}",
    "not": "not ~ ! \N{NOT SIGN}",
    "true": "true 1",
    "false": "false 0",
    **{symbol: symbol for symbol in "()=,:;'"},
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}
_TOKEN = re.compile(rf'#.*|"(?:[^"]|"")+"|{PLAIN_NAME}|&&|\|\||\w+|\S')
_OPERATORS = ("or", "xor", "and")


class Token(NamedTuple):
    """A word or symbol. Its kind is "name", "unknown" or a key of the table of spellings."""

    kind: str
    text: str
    line: int


def tokenize(line: str, number: int) -> list[Token]:
    """Cut one line into tokens."""
    words = [word for word in _TOKEN.findall(line) if word[0] != "#"]
    tokens = {word: Token(*_meaning(word), number) for word in set(words)}
    return [tokens[word] for word in words]


@lru_cache(maxsize=1 << 14)  # A file repeats its names on line after line.
def _meaning(word: str) -> tuple[str, str]:
    if len(word) > 1 and word[0] == '"':
        return "name", word[1:-1].replace('""', '"')
    return _KINDS.get(word.lower(), "name" if re.fullmatch(PLAIN_NAME, word) else "unknown"), word


@dataclass
class Node:
    """An operator over its operands, or a name. An AND of nothing is true, and an OR false."""

    kind: str
    operands: list[Node]
    name: str = ""
    covers: dict[bool, Cover] = field(default_factory=dict)


def parse(tokens: list[Token], source: FilePath) -> Node:
    """Parse a non-empty expression. NOT binds tightest, then AND, XOR and OR."""
    parser = _Parser(tokens, source)
    node = parser.chain(0, 0)
    parser.expect("end", "an operator such as & or |")
    return node


class _Parser:
    def __init__(self, tokens: list[Token], source: FilePath) -> None:
        self.ahead = [Token("end", "", tokens[-1].line), *reversed(tokens)]
        self.source = source
        self.literals: dict[tuple[str, bool], Node] = {}

    def accept(self, kind: str) -> Token | None:
        return self.ahead.pop() if self.ahead[-1].kind == kind else None

    def expect(self, kind: str, wanted: str) -> Token:
        token = self.ahead.pop()
        if token.kind != kind:
            typed = token.text.partition("\0")[0][:30]  # After it comes a condition's key.
            found = "the end of the formula" if token.kind == "end" else repr(typed)
            raise fault(self.source, token.line, f"expected {wanted}, but found {found}")
        return token

    def chain(self, level: int, depth: int) -> Node:
        operands: list[Node] = []
        while not operands or self.accept(_OPERATORS[level]):
            last = level + 1 == len(_OPERATORS)
            operands.append(self.operand(depth) if last else self.chain(level + 1, depth))
        return operands[0] if len(operands) == 1 else Node(_OPERATORS[level], operands)

    def operand(self, depth: int) -> Node:
        negated = False
        while self.accept("not"):
            negated = not negated
        if bracket := self.accept("("):
            if depth == MAX_NESTING:
                cause = f"brackets are nested past the limit of {MAX_NESTING}"
                raise fault(self.source, bracket.line, cause)
            node = self.chain(0, depth + 1)
            self.expect(")", "an operator or ')'")
        elif constant := self.accept("true") or self.accept("false"):
            node = Node("and" if constant.kind == "true" else "or", [])
        else:
            name = self.expect("name", "a variable, a constant or '('").text
            node, negated = self.literal(name, negated), False
        while self.accept("'"):
            negated = not negated
        return Node("not", [node]) if negated else node

    def literal(self, name: str, negated: bool) -> Node:
        """Give every use of a literal the same node, so that it is expanded once."""
        if (name, negated) not in self.literals:
            node = Node("name", [], name)
            self.literals[name, negated] = Node("not", [node]) if negated else node
        return self.literals[name, negated]


def wired(node: Node, index: dict[str, int], gates: Builder) -> Wire:
    """Build an expression from gates, and return its wire."""
    if node.kind == "name":
        return gates.inputs[index[node.name]]
    wires = []
    for operand in node.operands:
        wires.append(wired(operand, index, gates))
    if node.kind == "not":
        return wires[0] ^ 1
    return {"and": gates.all_of, "or": gates.any_of, "xor": gates.parity}[node.kind](wires)


def expand(node: Node, value: bool, index: dict[str, int], work: Work) -> Cover:
    """Return terms that cover exactly the points where the expression has a given value."""
    if value in node.covers:  # An XOR asks for both values, which would double at each level.
        return node.covers[value]
    if node.kind == "name":
        return node.covers.setdefault(value, [Term({index[node.name]: int(value)})])
    if node.kind == "not":
        return node.covers.setdefault(value, expand(node.operands[0], not value, index, work))
    parts = []
    for operand in node.operands:
        parts.append(expand(operand, value, index, work))
    if node.kind == "xor":
        others = [expand(operand, not value, index, work) for operand in node.operands]
        pairs = zip(others, parts, strict=True) if value else zip(parts, others, strict=True)
        cover = _parity(list(pairs), value, work)
    elif (node.kind == "or") == value:
        cover = [term for part in parts for term in part]
        work.spend(len(cover))
    else:
        cover = _all_of(parts, work)
    node.covers[value] = cover
    return cover


def _all_of(parts: list[Cover], work: Work) -> Cover:
    """Multiply in halves, so that a long term is not copied once for each literal."""
    if all(len(part) == 1 for part in parts):
        work.spend(sum(len(part[0]) for part in parts))
        term = conjunction(pair for part in parts for pair in part[0].literals)
        return [] if term is None else [term]
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return product(_all_of(parts[:half], work), _all_of(parts[half:], work), work)


def _parity(pairs: list[tuple[Cover, Cover]], value: bool, work: Work) -> Cover:
    """Return where the XOR has a value, given each operand's false and true covers."""
    even, odd = pairs[0]
    # Operands that share no variable multiply their terms, so too many are refused beforehand.
    supports = [{i for term in false + true for i in term} for false, true in pairs]
    if all(supports) and sum(map(len, supports)) == len(set().union(*supports)):
        count = math.prod(2 * min(map(len, pair)) for pair in pairs)
        Work().spend(2 * len(pairs) * count)
    for false, true in pairs[1:]:
        even, odd = (
            product(even, false, work) + product(odd, true, work),
            product(odd, false, work) + product(even, true, work),
        )
    return odd if value else even
