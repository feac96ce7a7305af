"""What a notebook shows: a table of the parts, in which names stay text."""

from xml.etree import ElementTree

import pytest

import dnflearn as dl

NAMES = ["<script>alert(1)</script>", "a&b $x$", "c"]
FORMULA = dl.DNF(3, [{0: 1, 1: 0}, {2: 1}], NAMES)
SPACE = dl.Features({NAMES[0]: ["<img src=x>", "b"], "n": range(9)})
RULES = dl.Rules(SPACE, [{NAMES[0]: "<img src=x>", "n": (2, 5)}])
CIRCUIT = dl.Circuit([FORMULA, FORMULA], NAMES[:2])
SHOWN = {
    "dnf": lambda: FORMULA,
    "cnf": lambda: dl.CNF(3, FORMULA.terms, NAMES),
    "rules": lambda: RULES,
    "vote": lambda: dl.Vote(3, {0: 1, 1: 1, 2: 1}, 2, NAMES),
    "diagram": lambda: dl.Diagram(3, [0, 1, 2], [(0, 0, 1)], names=NAMES),
    "parities": lambda: dl.ParityThreshold(3, {(0, 1): 2, (): -1}, NAMES),
    "polynomial": lambda: dl.SparsePolynomial(3, {(0, 1): 0.5}, NAMES),
    "circuit": lambda: CIRCUIT,
    "learned": lambda: dl.learn(FORMULA, 0.01),
    "learned rules": lambda: dl.learn(RULES, 0.01),
    "outputs": lambda: dl.learn_outputs(CIRCUIT, 0.01),
    "explanation": lambda: dl.explain(FORMULA, [1, 0, 0], 0.01),
    "spectrum": lambda: dl.heavy_coefficients(FORMULA, 0.1),
    "fit": lambda: dl.approximate(FORMULA, max_queries=100),
    "shapley": lambda: dl.shapley(FORMULA, max_queries=100),
}


def parsed(item):
    return ElementTree.fromstring(item._repr_html_())


def cells(item):
    return [["".join(cell.itertext()) for cell in row] for row in parsed(item).iter("tr")]


@pytest.mark.parametrize("kind", SHOWN)
def test_names_stay_text(kind):
    page = parsed(SHOWN[kind]())
    tags = {"div", "p", "table", "thead", "tbody", "tr", "th", "td", "code"}
    assert {element.tag for element in page.iter()} <= tags
    assert NAMES[0] in "".join(page.itertext())
    assert kind == "explanation" or page.find("table") is not None


def test_a_result_shows_its_verdict_its_terms_and_its_seed():
    result = dl.learn(dl.parse_formula("a & ~b | c"), 0.01, seed=7)
    assert cells(result) == [["share", "term"], ["50%", "c"], ["25%", "a & ~b"]]
    sentences = [p.text for p in parsed(result).iter("p")]
    assert "(certified)" in sentences[0] and sentences[-1] == "seed: 7"


def test_a_long_table_is_cut_and_says_so():
    formula = dl.DNF(30, [{i: 1} for i in range(30)])
    assert len(cells(formula)) == 21 and "and 10 more" in formula._repr_html_()
