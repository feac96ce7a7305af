"""Don't-cares, phases and clashes in PLA files, against a reading of one point at a time."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.cli.main import main
from dnflearn.formats.pla import parse_pla, pla_text
from support import all_points

FREE = ".i 2\n.o 1\n.ilb p q\n.type fr\n11 1\n10 0\n.e\n"


def values(f):
    """A symbol for each point, by index."""
    X = all_points(f.n)
    care = f.care.predict(X) if isinstance(f, dl.PartialFunction) else [True] * len(X)
    return "".join(str(int(v)) if c else "-" for v, c in zip(f.predict(X), care, strict=True))


def expected(kind, cubes, output, phase):
    symbols = ""
    for x in all_points(3):
        covering = (
            o for i, o in cubes if all(s in ("-", str(b)) for s, b in zip(i, x, strict=True))
        )
        said = {o[output] for o in covering} & {{"f": "1", "d": "-", "r": "0"}[k] for k in kind}
        unlisted = "0" if "r" not in kind else "1" if "f" not in kind else "-"
        symbols += "!" if said >= {"0", "1"} else max(said, default=unlisted)
    return symbols if phase == "1" else symbols.translate(str.maketrans("01", "10"))


@settings(max_examples=200)
@given(
    st.sampled_from(["f", "fd", "fr", "fdr", "r", "dr"]),
    st.lists(
        st.tuples(st.text("01-", min_size=3, max_size=3), st.text("01-~", min_size=2, max_size=2)),
        max_size=5,
    ),
    st.text("01", min_size=2, max_size=2),
)
def test_every_point_has_its_listed_value_and_keeps_it_when_written(kind, cubes, phases):
    text = f".i 3\n.o 2\n#.phase {phases}\n.type {kind}\n" + "\n".join(map(" ".join, cubes))
    right = [expected(kind, cubes, j, phases[j]) for j in range(2)]
    if "!" in "".join(right):
        with pytest.raises(dl.FormatError, match=r"line \d+: output \d is both ON and OFF"):
            parse_pla(text)
    else:
        assert list(map(values, parse_pla(text))) == right
        assert list(map(values, parse_pla(pla_text(parse_pla(text))))) == right


def test_a_phase_of_zero_lists_the_complement():
    assert dl.exact.probability(parse_pla(".i 2\n.o 1\n#.phase 0\n11 1")[0]) == Fraction(3, 4)
    with pytest.raises(dl.FormatError, match=r"line 3: #\.phase needs"):
        parse_pla(".i 2\n.o 1\n#.phase 01\n11 1")


def test_unknown_keywords_are_passed_over():
    assert parse_pla(".model m\n.i 1\n.o 1\n.note a\n.note b\n1 1")[0] == dl.DNF(1, [{0: 1}])


def test_dont_cares_survive_convert_or_stop_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.pla").write_text(FREE)
    assert main(["convert", "a.pla", "b.json"]) == 0
    assert main(["convert", "b.json", "c.pla", "--output", "0"]) == 0
    (f,) = dl.read_pla("c.pla")
    assert (values(f), f.names, dl.exact.probability(f)) == ("-0-1", ("p", "q"), Fraction(1, 4))
    assert main(["convert", "a.pla", "d.txt"]) == 1 and "don't-cares" in capsys.readouterr().err
    assert main(["convert", "a.pla", "d.txt", "--drop-dont-cares"]) == 0
    assert str(dl.read_formulas("d.txt")[0]) == "p & q"


def test_outputs_of_every_sort_share_a_file():
    a, b = dl.DNF(2, [{0: 1, 1: 1}]), dl.DNF(2, [{0: 0}])
    outputs = [a, dl.PartialFunction(a, free=b), dl.PartialFunction(a, off=b)]
    assert list(map(values, parse_pla(pla_text(outputs)))) == ["0001", "-0-1", "0-01"]


def test_only_single_on_and_off_points_are_rows():
    X, y = parse_pla(FREE)[0].listed_rows()
    assert (X.tolist(), y.tolist()) == ([[1, 1], [1, 0]], [True, False])
    assert parse_pla(FREE.replace("10 0", "-0 0"))[0].listed_rows() is None
    assert parse_pla(".i 2\n.o 1\n11 1\n10 -")[0].listed_rows() is None
