"""The small-bias generator and the codes, against exhaustive search."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import from_integers, unpack
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.small_bias import SmallBias


@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 1), (3, 2), (5, 3), (6, 4), (8, 4)])
def test_the_bias_over_every_seed_and_parity_is_the_stated_one(n, m):
    generator = SmallBias(n, m)
    counts = Counter(map(generator.vector, range(2**generator.seed_bits)))
    sums = dl.exact.walsh_hadamard([counts[x] for x in range(2**n)])
    assert sums[0] == 4**m
    assert Fraction(max(map(abs, sums[1:])), 4**m) == generator.bias


def test_the_seed_is_as_short_as_the_bias_allows():
    assert [SmallBias.at(n, Fraction(1, 8)).m for n in (1, 2, 3, 4, 5, 6)] == [1, 3, 4, 5, 5, 6]


def as_rows(words, code):
    return unpack(from_integers(words, code.length), code.length)


def corrupted(code, word, errors, rng, style):
    """Flip bits at random, or push some blocks just over half-way to another message's."""
    places = rng.permutation(code.length).tolist()
    if style != "random":
        other = code.encode(1 + int(rng.integers(2 ** min(code.n, 60) - 1)))
        width = 2 * code.m
        blocks = [
            [i for i in range(j, j + width) if other >> i & 1] for j in range(0, code.length, width)
        ]
        blocks.sort(key=len)
        aimed = [i for b in blocks for i in (b if style == "whole" else b[: len(b) // 2 + 1])]
        places = list(dict.fromkeys(aimed + places))
    return word ^ sum(1 << i for i in places[:errors])


@pytest.mark.parametrize(("n", "m"), [(1, 2), (2, 2), (4, 2), (6, 2)])
def test_the_smallest_codes_decode_every_word_as_a_full_search_does(n, m):
    code = JustesenCode(n, m)
    words = {code.encode(a): a for a in range(2**n)}
    received = range(0, 2**code.length, 1 if n == 2 else 7)
    for word in received:
        near = [a for other, a in words.items() if (word ^ other).bit_count() <= code.radius]
        assert [code.decode(word)] == (near or [None])


@pytest.mark.parametrize(("n", "m"), [(3, None), (7, None), (9, 3), (12, 3), (10, 4)])
def test_small_codes_have_their_distance_and_decode_no_further(n, m):
    code, rng = JustesenCode(n, m), np.random.default_rng(n)
    listed = LinearCode(n, code.rows)
    assert listed.distance >= code.distance
    for errors in range(code.distance + 2):
        for style in ("random", "half", "whole"):
            word = corrupted(code, code.encode(int(rng.integers(2**n))), errors, rng, style)
            a = listed.decode(word)
            near = a is not None and (code.encode(a) ^ word).bit_count() <= code.radius
            assert code.decode(word) == (a if near else None)
            assert code.decode_many(as_rows([word], code)) == ({a} if near else set())


@pytest.mark.parametrize("n", [28, 100, 300])
@pytest.mark.parametrize("style", ["random", "half", "whole"])
def test_large_codes_correct_up_to_the_radius_and_no_more(n, style):
    code, rng = JustesenCode.cached(n), np.random.default_rng(n)
    messages = dl.Coins(n).vectors(12, n)
    for errors, expected in [(code.radius, list(messages)), (code.radius + 1, [None] * 12)]:
        words = [corrupted(code, code.encode(a), errors, rng, style) for a in messages]
        assert [code.decode(word) for word in words] == expected
        assert code.decode_many(as_rows(words, code)) == set(expected) - {None}


def test_a_word_of_the_outer_code_that_no_message_has_is_not_decoded():
    short, full = JustesenCode(7, 3), JustesenCode(9, 3)
    assert short.decode(full.encode(127)) == 127
    assert short.decode(full.encode(128)) is None
    assert short.decode_many(as_rows([full.encode(127), full.encode(128)], short)) == {127}


def test_the_family_is_asymptotically_good_as_far_as_it_goes():
    for n in (10, 28, 29, 75, 186, 441, 1000):
        code = JustesenCode(n)
        assert code.length <= 12 * n
        assert code.distance >= code.length * 0.11 / 2  # The limit at outer rate 1/2.


def test_a_words_bits_are_the_parities_on_the_rows():
    for code in (JustesenCode(70), LinearCode(70, dl.Coins(0).vectors(90, 70))):
        message = dl.Coins(1).bits(70)
        bits = [(row & message).bit_count() % 2 for row in code.rows]
        assert code.encode(message) == sum(bit << j for j, bit in enumerate(bits))


def test_the_hamming_code_is_perfect():
    code = LinearCode(4, [1, 2, 4, 8, 0b0111, 0b1011, 0b1101])
    assert (code.distance, code.radius) == (3, 1)
    assert Counter(map(code.decode, range(128))) == dict.fromkeys(range(16), 8)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: LinearCode(2, [1]), dl.ParameterError, "number of rows"),
        (lambda: LinearCode(2, [1, 4]), dl.ParameterError, "stray value"),
        (lambda: LinearCode(2, [1, 1]).distance, dl.ParameterError, "rank 2"),
        (lambda: LinearCode(2, [1, 2]).encode(4), dl.ParameterError, "message has 3 bits"),
        (lambda: JustesenCode(2).decode(1 << 12), dl.ParameterError, "word has 13 bits"),
        (lambda: LinearCode(17, range(17)).decode(0), dl.LimitError, "JustesenCode"),
        (lambda: JustesenCode(100, m=4), dl.ParameterError, "from 5 to 11"),
        (lambda: JustesenCode(10_001), dl.LimitError, "limit of 10,000"),
        (lambda: SmallBias(3, 2).vector(16), dl.ParameterError, "seed is 16"),
        (lambda: SmallBias(3, 93).vector(0), dl.ParameterError, "to 92"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
