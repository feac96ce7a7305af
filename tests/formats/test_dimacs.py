import pytest

import dnflearn as dl
from dnflearn.formats.dimacs import parse_dimacs

CLEAN = "p dnf 20 2\n1 2 3 0\n1 -5 0\n"


def test_the_model_count():
    assert dl.TruthTable.of(parse_dimacs(CLEAN)).values.sum() == 327_680


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("dnf", "DNF"),
        CLEAN.upper().replace(" ", "\t").rstrip(),
        "Formula 7\nc a comment\n" + CLEAN.replace("3 0\n", "3 0\nC another\n"),
        "p dnf 20 2\n1 2\n3 0 1 -5\n0\n%\n0\n",
        "p dnf 20 3\n1 2 3 3 0\n4 -4 0\n1 -5 0\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(text, tmp_path):
    (tmp_path / "a.dnf").write_bytes(text.encode())
    assert dl.read_dimacs(tmp_path / "a.dnf") == dl.DNF(20, [{0: 1, 1: 1, 2: 1}, {0: 1, 4: 0}])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c\np wcnf 2 1\n1 0", "line 2: 'p wcnf' is not supported"),
        ("p cnf 2 2\n1 0", "line 1: the header promises 2 clauses, but there are 1"),
        ("p wdnf 2 1", "line 1: 'p wdnf' is not supported"),
        ("p dnf 2 1\nw 1 0.3\n1 0", "line 2: weights"),
        ("p dnf 2 1\nc p weight 1 0.3 0\n1 0", "line 2: weights"),
        ("p dnf 2 2\n1 0\n1 2", "line 3: the last term is cut off"),
        ("p dnf 2 2\n1 0", "line 1: the header promises 2"),
        ("p dnf 2 1\n3 0", "line 2: a literal is 3"),
        ("p dnf 2 1\n1.5 0", "line 2: a literal must be a whole number"),
        ("1 2 0\np dnf 2 0", "line 1: a term or clause comes before"),
        ("hello", "no line 'p dnf"),
    ],
)
def test_a_refusal_gives_file_line_and_cause(text, message):
    with pytest.raises(dl.FormatError, match=f"^in.dnf.*{message}"):
        parse_dimacs(text, "in.dnf")
