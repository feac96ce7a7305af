import pandas as pd
import pytest

import dnflearn as dl
from dnflearn.cli.main import main
from dnflearn.formats.points import parse_points
from dnflearn.formats.tabular import parse_bit_strings, parse_truth_table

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
        "a b | y\n~~~~~~~\n0 - | 0\n1 0 | 1\n1 1 | 0\n",
        "# Truth table\n\na b | y\n----+--\nx 1 | 0\n1 0 | 1 # the one\n0 0 | 0\n",
        "| a | b | y |\n|---|:-:|---|\n| 0 | X | 0 |\n| 1 | 0 | 1 |\n| 1 | 1 | 0 |\n",
        "a,b,,y\n0,X,,0\n1,0,,1\n1,1,,0\n",
        CLEAN + "x,x,x\n",
        "Unnamed: 0,a,b,y\n0,0,0,0\n1,0,1,0\n2,1,0,1\n3,1,1,0\n",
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
        (CLEAN.replace("0,0,0", "0,0,z"), "line 2: the value 'z'"),
        (CLEAN + "x,1,1", "line 6: line 3 gives the same inputs another value"),
        (CLEAN.replace("y\n", "y\nin,in2,out\n"), "line 2: this is neither"),
        ("a,,y\n0,,1\n1,1,0", "line 2: the value ''"),
        (",y\n1,0\n0,1", "line 2: the index should be 0"),
        ("A[1..0] | y\n00 | 1\n1 | 0", "line 3: '1' is not the 2 bits"),
        (("x," * 26 + "1\n") * 9, "more than 268,435,456 values"),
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


@pytest.mark.parametrize("index", [True, False])
def test_pandas_default_header_names_nothing(index):
    frame = pd.DataFrame([[0, 0, 0], [0, 1, 0], [1, 0, 1], [1, 1, 0]])
    (table,) = parse_truth_table(frame.to_csv(index=index))
    assert (table.values.tolist(), table.names) == ([0, 1, 0, 0], None)
    points = parse_points(frame.to_csv(index=index), "in", dl.DNF(3, [], ["a", "b", "c"]))
    assert points.tolist() == frame.to_numpy().tolist()


def test_a_bar_or_a_gap_says_where_the_outputs_start():
    circuit = parse_truth_table("A[1..0] | s c\n~~~\n00 | 0 0\n01 | 1 0\n1- | 1 1")
    assert (circuit.names, circuit.output_names) == (("A[1]", "A[0]"), ("s", "c"))
    assert circuit.predict([[0, 1], [1, 0]]).tolist() == [[1, 0], [1, 1]]
    assert parse_truth_table("0,,1,0\n1,,1,1").predict([[0]]).tolist() == [[1, 0]]


def test_a_free_output_is_a_dont_care():
    (f,) = parse_truth_table("p,q,y\n0,0,0\n0,1,x\n1,0,0\n1,1,1")
    assert f.predict({"p": [0, 1], "q": [1, 1]}).tolist() == [False, True]
    assert dl.TruthTable.of(f.care).values.tolist() == [1, 1, 0, 1]


def test_abc_lists_the_highest_index_first():
    assert [f.values.tolist() for f in parse_bit_strings("0010\n0x2")] == [[0, 1, 0, 0]] * 2
    for text in ("0010\n01", "0010\n001F", "0010\n001"):
        with pytest.raises(dl.FormatError, match="line 2"):
            parse_bit_strings(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "0 - | 0\n1 0 | 1\n1 1 | 0"), ("a.truth", "0010"), ("a.txt", "0 | x0 & ~x1\n| 0")],
)
def test_the_command_knows_a_table_from_a_formula(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert main(["convert", str(tmp_path / name), str(tmp_path / "b.pla")]) == 0
    assert dl.read_pla(tmp_path / "b.pla")[0].terms == [{0: 1, 1: 0}]


@pytest.mark.parametrize(
    "text",
    [
        "X2,X1,X0\n0,0,1\n1,0,0",
        "id,x0,x1,x2\n17,1,0,0\n18,0,0,1",
        'who,x0,x1,x2,note\nAda,1,0,0,\n"Boole; G",0,0,1,late',
        "Points\n,,\nx0,x1,x2\n1,0,0\n  \n0,0,1",
        "p,q,r\n1,0,0\n0,0,1",
        "My points\n100\n001",
    ],
)
def test_only_the_variables_columns_are_read(text):
    assert parse_points(text, "in", dl.DNF(3, [])).tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("header", ["", "x0,x1,x2\n", "p,q,r\n"])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("row", ["NA,NA,NA", ",,", "bit,bit,bit", "?,?,?", "x,x,x", "NA", "1,,"])
def test_no_row_of_points_is_dropped(header, place, row):
    rows = ["1,0,0", "0,0,1"]
    rows.insert(place, row)
    with pytest.raises(dl.FormatError, match=f"line {place + 1 + bool(header)}"):
        parse_points(header + "\n".join(rows), "in", dl.DNF(3, []))


def test_a_missing_value_of_one_variable_is_not_a_blank_line():
    with pytest.raises(dl.FormatError, match="line 3"):
        parse_points(pd.DataFrame({"x0": [1, None, 0]}).to_csv(index=False), "in", dl.DNF(1, []))


def test_a_first_row_that_may_be_pandas_header_needs_a_word():
    text, over = "0,1\n1,0\n", dl.DNF(2, [])
    with pytest.raises(dl.FormatError, match=r"line 1: .*--no-header"):
        parse_points(text, "in", over)
    assert parse_points(text, "in", over, header=True).tolist() == [[1, 0]]
    assert parse_points(text, "in", over, header=False).tolist() == [[0, 1], [1, 0]]
