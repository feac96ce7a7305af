import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.formats.formula import parse_formulas
from dnflearn.functions import covers
from support import all_points

NAMES = ["a", "req[3]", "bus.ok<1>", "Notify"]
X = all_points(4).astype(bool)
SPELLINGS = {
    np.logical_and: ["&", "&&", "and", "AND", "*"],
    np.logical_or: ["|", "||", "or", "Or", "+"],
    np.logical_xor: ["^", "xor"],
}


@st.composite
def combined(draw, operands):
    (a, left), (b, right) = draw(operands), draw(operands)
    operation = draw(st.sampled_from(list(SPELLINGS)))
    text = f"({a} {draw(st.sampled_from(SPELLINGS[operation]))} {b})"
    negation = draw(st.sampled_from(["{}", "~{}", "!{}", "not {}", "{}'"]))
    return negation.format(text), operation(left, right) ^ (negation != "{}")


leaves = [*zip(NAMES, X.T, strict=True), ("1", np.ones(16, bool)), ("False", np.zeros(16, bool))]


@given(st.recursive(st.sampled_from(leaves), combined, max_leaves=10))
def test_an_expression_has_the_values_that_its_operators_give(case):
    text, values = case
    assert np.array_equal(dl.parse_formula(text, NAMES).predict(X), values)


def test_not_binds_tightest_then_and_xor_or():
    a, b, c, d = X.T
    assert np.array_equal(dl.parse_formula("a | not b & c ^ d").predict(X), a | ((~b & c) ^ d))


def test_numbered_variables_keep_their_numbers():
    d = dl.DNF(6, [{0: 1, 2: 0}, {5: 1}])
    assert dl.parse_formula(str(d)) == d


@pytest.mark.parametrize(
    "text",
    [
        "a & ~b | c",
        "\ufeffa\t&\t~b\r\n\r\n| c\r\n",
        "My door rule\na AND NOT b OR c # why",
        "Rules for the door and the alarm\na & ~b | c",
        "Test 1\na & ~b | c",
        "Door\ninputs: a b c\nopen = a & !b |\n  c;",
    ],
)
def test_a_file_as_people_type_it_reads_the_same(text, tmp_path):
    (tmp_path / "a.txt").write_bytes(text.encode())
    (d,) = dl.read_formulas(tmp_path / "a.txt")
    assert (d.terms, d.names) == ([{0: 1, 1: 0}, {2: 1}], ("a", "b", "c"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a &", "line 1: .*the end of the formula"),
        ("a & b\nc & d", "line 2: expected an operator"),
        ("a\nb", "line 2: expected an operator"),
        ("a b and c\nd", "line 1: expected an operator"),
        ("a b c + d e f\ng", "line 1: expected an operator"),
        ("(a | b", r"expected an operator or '\)'"),
        ("__import__('os').getcwd()", "expected an operator"),
        ("f = a\nf = b", "line 2: 'f' was already defined"),
        ("f = a\ng = f & b", "line 2: 'f' is an output"),
        ("inputs: a\nf = b", "line 2: 'b' is not among the inputs"),
        ("(" * 101 + "a" + ")" * 101, "limit of 100"),
        ("input: c, b, a\ny = a & ~b & c", "line 1: .*'inputs: a, b'"),
        ("variables c b a\ny = a & ~b & c", "line 1: .*'inputs: a, b'"),
        ("open: badge and not alarm\nsiren = alarm and door", "line 1: .*'name = formula'"),
        ("open: key\nsiren = door", "line 1: .*'name = formula'"),
        ("open <- key\nsiren = door", "line 1: .*'name = formula'"),
        ("key and not lock\nsiren = door", "line 1: .*'name = formula'"),
        ("x99999999", "1,000,000"),
        ("", "no formula"),
    ],
)
def test_a_refusal_gives_file_line_and_cause(text, message):
    with pytest.raises(dl.FormatError, match=f"^in.txt.*{message}"):
        parse_formulas(text, "in.txt")


def test_a_formula_whose_dnf_explodes_is_refused_only_its_terms(monkeypatch):
    monkeypatch.setattr(covers, "MAX_LITERALS", 100_000)
    f = dl.parse_formula(" & ".join(f"(a{i} | b{i})" for i in range(48)))
    assert dl.exact.probability(f) * 4**48 == 3**48
    with pytest.raises(dl.LimitError, match="limit of 100,000 literals"):
        f.to_dnf()


def test_the_deepest_nesting_and_long_chains_are_read():
    assert dl.parse_formula("~(a | 0 ^ 1 & " * 100 + "a" + ")" * 100).predict([[1]]) == [False]
    assert dl.parse_formula(" & ".join(f"v{i}" for i in range(5_000))).size == 1
    assert dl.parse_formula("~" * 5_001 + "a").terms == [{0: 0}]


def test_too_long_a_text_is_refused():
    with pytest.raises(dl.FormatError, match="16 MiB"):
        dl.parse_formula("a | " * 5_000_000 + "a")
