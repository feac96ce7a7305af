import pytest

import dnflearn as dl
from dnflearn.formats.tabular import parse_points, parse_truth_table

CLEAN = "a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").rstrip(),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", " , ").replace("\n", ",,\n,,\n\n"),
        "My gate\n\n" + CLEAN,
        "2024\n" + CLEAN,
        "Table 1\n" + CLEAN.replace(",", " "),
        "# " + CLEAN,
        "# a gate, as built, today\n" + CLEAN,
        ",a,b,y\n0,0,0,0\n1,0,1,0\n2,1,0,1\n3,1,1,0\n",
        CLEAN.replace(",", ";").replace("0", "0,0").replace("1", "1,0"),
        "My gate, version 2,,\n" + CLEAN,
        CLEAN.replace("0", "FALSE").replace("1", "True"),
        CLEAN.replace("0", "0.000e+00").replace("1", "1.000e+00"),
        CLEAN.replace("0", "no").replace("1", "Yes"),
        CLEAN.replace("0", "F").replace("1", "T"),
        CLEAN.replace("0", '"0"').replace("1", "1.0"),
        "a,b,y\n1,1,0\n1,0,1\n0,1,0\n0,0,0\n1,0,1\n",
    ],
)
def test_a_table_as_people_save_it_reads_the_same(text, tmp_path):
    (tmp_path / "a.csv").write_bytes(text.encode())
    table = dl.read_truth_table(tmp_path / "a.csv")["y"]
    assert (table.values.tolist(), table.names) == ([0, 1, 0, 0], ("a", "b"))


def test_tables_without_a_header_or_inputs_or_with_many_outputs():
    expected = dl.TruthTable([0, 1, 0, 0])
    assert parse_truth_table(CLEAN[6:])[0] == parse_truth_table("0\n1\n0\n0")[0] == expected
    assert parse_truth_table("f\n0\n1\n0\n0")["f"] == expected
    assert parse_truth_table("t,f\n0,1\n1,0")["f"].names == ("t",)
    circuit = parse_truth_table("a,p,q\n0,1,0\n1,1,1", outputs=2)
    assert circuit.predict([[0], [1]]).tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN[:-6], "only 3 of the 4 points .* 1,1 is not"),
        (CLEAN + "0,0,1", "line 6: line 2 gives the same inputs another value"),
        (CLEAN.replace("1,0,1", "1,0,-1"), r"line 4: .*\+1/-1"),
        (CLEAN.replace("1,0,1", "1,0"), "line 4: this row has 2 values"),
        (CLEAN.replace("0,0,0", "0,0,x"), "line 2: the value 'x'"),
        ("-1\n1\n1\n1\n1", r"line 1: .*\+1/-1"),
        ("0\n1\n1", "2, 4, 8"),
        ("", "no rows"),
    ],
)
def test_a_refusal_gives_file_line_and_cause(text, message):
    with pytest.raises(dl.FormatError, match=f"^in.csv.*{message}"):
        parse_truth_table(text, "in.csv")


@pytest.mark.parametrize(
    "text",
    [
        "100\n011\n",
        "1,0,0\n0,1,1",
        "1 0 0\n\n0 1 1",
        "c,y,b,a\n0,1,0,1\n1,1,1,0",
        "# c,b,a\n0,0,1\n1,1,0",
    ],
)
def test_points_are_read_in_the_variables_order(text):
    over = dl.DNF(3, [], ["a", "b", "c"])
    assert parse_points(text, "in", over).tolist() == [[1, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    "text", ["10\n01", "a,b,z\n0,0,0", "1x0\n100\n011", "100\n01\n011", "1,0,0\n#N/A,0,0\n0,0,0"]
)
def test_points_that_do_not_fit_are_refused(text):
    with pytest.raises(dl.FormatError, match="line"):
        parse_points(text, "in", dl.DNF(3, [], ["a", "b", "c"]))


def test_a_damaged_first_point_is_not_taken_for_a_header():
    with pytest.raises(dl.FormatError, match="line 1"):
        parse_points("1,?,??\n0,1,1", "in", dl.DNF(3, []))
