import csv
import shutil
import subprocess

import pytest

import dnflearn as dl
from dnflearn.formats import pla
from dnflearn.formats.pla import parse_pla, pla_text
from dnflearn.functions import covers
from support import PLA, needs_circuits

CLEAN = ".i 3\n.o 2\n.ilb a b c\n.ob f g\n.p 2\n1-0 10\n-11 11\n.e\n"


def tables(circuit):
    return [dl.TruthTable.of(output).values.astype(int).tolist() for output in circuit]


@needs_circuits
def test_every_benchmark_circuit_has_its_expected_size_and_true_points():
    rows = list(csv.DictReader((PLA / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert {row["file"] for row in rows} == {path.name for path in PLA.glob("*.pla")}
    for row in rows:
        circuit = dl.read_pla(PLA / row["file"])
        assert (circuit.n, len(circuit)) == (int(row["inputs"]), int(row["outputs"])), row
        assert max(output.size for output in circuit) <= int(row["rows"]), row
        if row["true_points"]:
            total = sum(dl.TruthTable.of(output).values.sum() for output in circuit)
            assert total == int(row["true_points"]), row


@needs_circuits
@pytest.mark.skipif(not shutil.which("berkeley-abc"), reason="berkeley-abc is not installed")
def test_berkeley_abc_finds_what_we_write_equivalent(tmp_path):
    def equivalent(first, second):
        shutil.copy(first, tmp_path / "a.pla")
        shutil.copy(second, tmp_path / "b.pla")
        script = "read_pla a.pla; cec -n b.pla"
        done = subprocess.run(["berkeley-abc", "-q", script], cwd=tmp_path, capture_output=True)
        return b"Networks are equivalent" in done.stdout

    ours, confirmed = tmp_path / "ours.pla", 0
    for path in sorted(PLA.glob("*.pla")):
        dl.write_pla(dl.read_pla(path), ours)
        if equivalent(path, ours):
            confirmed += 1
        else:  # It must be the original that cannot be read, and never ours.
            assert not equivalent(path, path) and equivalent(ours, ours), path.name
    assert confirmed >= 120
    dl.write_pla(dl.DNF(5, [{0: 1}]), ours)
    assert not equivalent(PLA / "xor5.pla", ours)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("\n", " \n\n"),
        "A 3-input circuit, v1.0\n" + CLEAN,
        "2024\n" + CLEAN,
        CLEAN.replace(".i", ".I").replace(".o", ".O").replace(".e", ".END"),
        CLEAN.rstrip(),
        CLEAN.replace(".p 2\n", "").replace("\n.e\n", ""),
        CLEAN.replace("1-0 10", "1 2\n0|4~ # wrapped"),
        CLEAN.replace("10\n-11", "10 -11"),
        CLEAN.replace("a b c", "a b\n c"),
        CLEAN + "Written by a tool\n",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(text, tmp_path):
    (tmp_path / "a.pla").write_bytes(text.encode())
    circuit = dl.read_pla(tmp_path / "a.pla")
    assert [d.terms for d in circuit] == [[{0: 1, 2: 0}, {1: 1, 2: 1}], [{1: 1, 2: 1}]]
    assert (circuit.names, circuit.output_names) == (("a", "b", "c"), ("f", "g"))


@pytest.mark.parametrize("kind", ["f", "fd", "fr", "fdr", "r", "dr"])
def test_dont_cares_are_false(kind):
    expected = {"r": [1, 0, 1, 1], "dr": [1, 0, 0, 1]}.get(kind, [1, 0, 0, 0])
    assert tables(parse_pla(f".i 2\n.o 1\n.type {kind}\n00 1\n10 0\n01 -")) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".mv 3 2 4", "line 1: '.mv' is not supported"),
        (".i 2\n.o 1\n.phase 0", "line 3: '.phase' is not supported"),
        (".i 2\n.o 1\n11 1\n10", "line 4: the cube is cut off after 2 of its 3"),
        (".i 2\n.o 1\n11\n10 1\n00 1\n.e", "line 3: the cube is cut off"),
        (".i 2\n.o 1\n11\n10\n00\n.e", "line 3: the cube is cut off"),
        (".i 2\n.o 1\n11 11", "line 3: the cube has 4 symbols"),
        (".i 2\n.o 1\n.p 3\n11 1", "line 3: .p promises 3"),
        (".i 2\n.o 1\n1x 1", "line 3: 'x' is not a symbol"),
        (".i 2\n.o 3\n.ob f\n1x 111", "line 4: 'x' is not a symbol"),
        (".i 2\n.o 1\n1~ 1", "line 3: an input is '~'"),
        ("11 1\n.i 2\n.o 1", "line 1: a cube comes before"),
        (".i 2\n.o 1\n.e\n11 1", "line 4: the file goes on"),
        (".i 2\n.i 3", "line 2: .i was already given"),
        (".i 99999999999", "line 1: .i is 99,999,999,999"),
        (".i 2\n.o 1\n.ilb a a", "line 3: the name 'a' is given twice"),
        (".i 1\n.o 1\n.ilb a b", "line 3: 2 names"),
        (".i 1\n.o 1\n.type r\n1 3", "line 4: .*output 3"),
        ("", "no .i"),
    ],
)
def test_a_refusal_gives_file_line_and_cause(text, message):
    with pytest.raises(dl.FormatError, match=f"^in.pla.*{message}"):
        parse_pla(text, "in.pla")


def test_missing_names_are_numbered():
    assert parse_pla(".i 1\n.o 3\n.ob y2").output_names == ("y2", "y1", "y2_")


def test_constants_are_written_with_a_cube():
    assert tables(parse_pla(pla_text([dl.DNF(1, [])]))) == [[0, 0]]
    assert tables(parse_pla(pla_text(dl.DNF(1, [{}])))) == [[1, 1]]


def test_a_hash_inside_a_name_starts_no_comment():
    assert parse_pla(".i 2#two\n.o 1\n.ilb cs# d#1 # pins\n11 1#on").names == ("cs#", "d#1")


def test_outputs_share_one_tuple_of_names():
    circuit = parse_pla(".i 50000\n.o 20000\n.ilb first")
    assert all(output.names is circuit.names for output in circuit)


def test_too_many_literals_and_too_large_a_file_are_refused():
    with pytest.raises(dl.FormatError, match="20,000,000 literals"):
        parse_pla(".i 5000\n.o 5000\n" + "1" * 10_000)
    with pytest.raises(dl.LimitError, match="256 MiB"):
        pla_text(dl.DNF(1_000_000, [{i: 1} for i in range(300)]))


def test_a_long_file_is_counted_in_bulk_to_the_same_limit(monkeypatch):
    rows = "1-0 10 # .type r\n.unknown 111 11\n0\n11|-1\n" * 50  # Each four lines have 3 + 8.
    text = "a title 1\n .I 3\n.o 2\n" + rows
    monkeypatch.setattr(pla, "_CHUNK", 40)
    monkeypatch.setattr(covers, "MAX_LITERALS", 550)
    assert parse_pla(text)[1].size == 50
    with pytest.raises(dl.FormatError, match="550 literals"):
        parse_pla(text + "--- 10\nno cube, which is never reached")


def test_a_complement_past_the_limit_is_refused_before_it_is_listed():
    rows = "".join("--" * i + "11" + "--" * (59 - i) + " 0\n" for i in range(60))
    with pytest.raises(dl.FormatError, match="20,000,000 literals"):
        parse_pla(".i 120\n.o 1\n.type r\n" + rows)


def test_a_result_is_written_as_its_hypothesis():
    circuit = parse_pla(CLEAN)
    result = dl.learn_outputs(circuit, 0.01)
    assert tables(parse_pla(pla_text(result))) == tables(circuit)
    assert tables(parse_pla(pla_text(result["g"]))) == tables(circuit)[1:]


def test_utf_16_is_refused_with_the_remedy(tmp_path):
    (tmp_path / "a.pla").write_bytes(CLEAN.encode("utf-16"))
    with pytest.raises(dl.FormatError, match="save the file as UTF-8"):
        dl.read_pla(tmp_path / "a.pla")
