import math
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnflearn import LimitError, ParameterError, exact
from dnflearn.learners import (
    addressed_dnf,
    code_size,
    gilbert_varshamov,
    greedy_code,
    hard_family,
    search_queries,
    theorem6,
    theorem8,
)
from support import all_points


def hamming(a, b):
    return sum(x != y for x, y in zip(a, b, strict=True))


@pytest.mark.parametrize(
    ("size", "delta", "queries"),
    [
        (1, 0.1, 0),
        (1, 0.9, 0),
        (2, 0.5, 0),
        (2, 0.49, 1),
        (16, 0.5, 3),
        (17, 0.5, 4),
        (2**90, 0.1, 90),
    ],
)
def test_theorem6(size, delta, queries):
    assert theorem6(size, delta) == queries


@pytest.mark.parametrize(("m", "length"), [(2, 1), (2, 7), (3, 4), (4, 3), (5, 3)])
def test_codes_against_their_definitions(m, length):
    words = list(product(range(m), repeat=length))
    for distance in range(1, length + 1):
        code = []
        for word in words:
            if all(hamming(word, kept) >= distance for kept in code):
                code.append(word)
        ball = sum(hamming(word, words[0]) < distance for word in words)
        assert greedy_code(m, length, distance) == code
        assert gilbert_varshamov(m, length, distance) == -(-len(words) // ball) <= len(code)


@given(st.integers(2, 70), st.integers(1, 90), st.integers(1, 7))
def test_code_size_is_the_ceiling(m, length, eighths):
    size, power = code_size(m, length, Fraction(eighths, 8)), m ** ((8 - eighths) * length)
    assert (size - 1 << length) ** 8 < power <= (size << length) ** 8


def test_code_size_at_whole_numbers():
    assert code_size(36, 300, 0.5) == 3**300
    assert code_size(1000, 1, Fraction(1, 3)) == 50


@given(st.integers(1, 40), st.integers(1, 300), st.integers(1, 11), st.integers(1, 7))
def test_theorem8_is_the_best_count_in_integers(r, s, a, b):
    epsilon, delta = Fraction(a, 32), Fraction(b, 8)

    def count(t):
        power = Fraction(2 * (r - t) + 2) ** ((8 - a) << t) * (1 - delta) ** 8
        return next(q for q in range(4000) if power <= 2 ** (8 * (q + (1 << t))))

    expected = max(count(t) for t in range(r + 1) if 1 << t <= s)
    assert theorem8(r, s, epsilon, delta) == expected


def test_theorem8_where_the_count_is_whole_or_huge():
    assert theorem8(9, 4, Fraction(1, 16), 0.5) == 7
    assert theorem8(1, 1, 0.01, 0.01) == 1
    assert theorem8(200 + 127, 2**200, 0.125, 0.5) == 3 * 2**200 - 1
    assert math.isclose(theorem8(10**6, 2**20, 1e-7, 0.1), 2**20 * 19.9315, rel_tol=1e-5)


@given(st.lists(st.integers(0, 5), min_size=4, max_size=4))
def test_addressed_dnf_reads_its_word(word):
    def value(x):
        symbol = word[x[0] + 2 * x[1]]
        return [0, 1, 1 - x[2], x[2], 1 - x[3], x[3]][symbol]

    points = all_points(4)
    assert addressed_dnf(word, 4).predict(points).tolist() == [value(x) for x in points.tolist()]


@pytest.mark.parametrize(("epsilon", "distance"), [(0.0625, 1), (0.13, 3), (0.1875, 3), (0.2, 4)])
def test_hard_family_spells_the_greedy_code(epsilon, distance):
    family = hard_family(3, 4, epsilon)
    assert family == [addressed_dnf(word, 3) for word in greedy_code(4, 4, distance)]
    assert all(exact.distance(f, g) >= 2 * epsilon for f, g in combinations(family[:12], 2))


def test_the_limits_themselves_are_allowed():
    assert len(greedy_code(2, 18, 18)) == 2
    assert gilbert_varshamov(2, 1 << 19, 1) == 1 << (1 << 19)
    assert len(hard_family(1, 2, 0.1)) == 4


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: theorem6(0, 0.1), ParameterError, "class_size"),
        (lambda: theorem6(4, 1), ParameterError, "delta"),
        (lambda: theorem8(0, 1, 0.1, 0.1), ParameterError, "variables"),
        (lambda: theorem8(4, 0, 0.1, 0.1), ParameterError, "terms"),
        (lambda: theorem8(4, 2, 0, 0.1), ParameterError, "epsilon"),
        (lambda: theorem8(4, 2, 0.1, 0), ParameterError, "delta"),
        (lambda: code_size(1, 4, 0.5), ParameterError, "alphabet"),
        (lambda: code_size(3, 0, 0.5), ParameterError, "length"),
        (lambda: code_size(3, 4, 1), ParameterError, "c is"),
        (lambda: code_size(2, (1 << 19) + 1, 0.5), LimitError, "theorem8"),
        (lambda: gilbert_varshamov(3, 4, 5), ParameterError, "distance"),
        (lambda: gilbert_varshamov(3, 4, 0), ParameterError, "distance"),
        (lambda: greedy_code(1, 4, 1), ParameterError, "alphabet"),
        (lambda: greedy_code(2, 0, 1), ParameterError, "length"),
        (lambda: greedy_code(2, 3, 4), ParameterError, "distance"),
        (lambda: greedy_code(3, 12, 2), LimitError, "code_size"),
        (lambda: greedy_code(3, 10**12, 2), LimitError, "code_size"),
        (lambda: hard_family(4, 3, 0.1), ParameterError, "power of two"),
        (lambda: hard_family(1, 4, 0.1), ParameterError, "power of two"),
        (lambda: hard_family(4, 2, 0.25), ParameterError, "below 1/4"),
        (lambda: addressed_dnf([0, 4], 2), ParameterError, "symbol"),
        (lambda: search_queries(4, 5, 0.1, 0.1), ParameterError, "relevant"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()
