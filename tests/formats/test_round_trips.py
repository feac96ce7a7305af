"""What is written reads back the same, and no text makes a reader fail in an unplanned way."""

import csv
import json
import os
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.formats import files
from dnflearn.formats.dimacs import dimacs_text, parse_dimacs
from dnflearn.formats.formula import formulas_text, parse_formulas
from dnflearn.formats.pla import parse_pla, pla_text
from dnflearn.formats.tabular import parse_truth_table
from support import ROOT, random_dnf, random_tree

awkward = st.sampled_from(["and", "a b", "%20", "#1", '"', "=A1", "x1", "inputs", "0", "é", ".e"])
name = awkward | st.text(min_size=1, max_size=4).filter(str.isprintable)


@st.composite
def circuits(draw):
    n, outputs = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    names = draw(st.none() | st.lists(name, min_size=n, max_size=n, unique=True))
    terms = st.lists(st.dictionaries(st.integers(0, n - 1), st.integers(0, 1)), max_size=4)
    labels = draw(st.none() | st.lists(name, min_size=outputs, max_size=outputs, unique=True))
    return dl.Circuit([dl.DNF(n, draw(terms), names) for _ in range(outputs)], labels)


def meaning(circuit):
    return (
        [dl.TruthTable.of(output) for output in circuit],
        [circuit.name(i) for i in range(circuit.n)],
        [circuit.output_name(j) for j in range(len(circuit))],
    )


@settings(max_examples=200)
@given(circuits())
def test_functions_and_names_survive_every_conversion(circuit):
    assert meaning(parse_pla(pla_text(circuit))) == meaning(circuit)
    assert meaning(parse_formulas(formulas_text(circuit))) == meaning(circuit)
    back = parse_dimacs(dimacs_text(circuit[0]))
    assert (back, back.names) == (circuit[0], circuit.names)


SAMPLE = dl.Circuit([dl.DNF(3, [{0: 1, 2: 0}, {1: 1}], ["a", "b", "c"])], ["f"])
PIECES = [*"01-~|#\n \t\"',;()=&.%\0²", "9" * 30, ".type r\n", "c name 7 z\n", "not", "inputs:"]
edits = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 5), st.sampled_from(["", *PIECES])))


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (parse_pla, pla_text(SAMPLE)),
        (parse_dimacs, dimacs_text(SAMPLE)),
        (parse_formulas, formulas_text(SAMPLE)),
        (parse_truth_table, "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"),
    ],
    ids=["pla", "dimacs", "formula", "csv"],
)
@settings(max_examples=200)
@given(edits=edits)
def test_damaged_text_is_read_or_refused_with_its_source(parse, text, edits):
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    try:
        assert parse(text, "in").n >= 1
    except dl.FormatError as error:
        assert str(error).startswith("in")


DNF = dl.DNF(3, [{0: 1, 2: 0}, {}], ["a", "b c", "é"])
LEARNED = dl.LearnResult(DNF, 0.1 + 0.2, True, 7, 0.5, 1e-9, "terms", ((3, 1 / 3),))
ITEMS = [
    DNF,
    dl.DecisionTree(3, (0, False, (2, True, False))),
    dl.TruthTable([0, 1]),
    dl.TruthTable([0, 1, 1, 0] * 3 + [1] * 4),
    dl.ParityThreshold(200, {(): -1, (0, 199): 3**200}),
    dl.SparsePolynomial(3, {(): Fraction(1, 3), (1,): 0.1, (0, 2): 5e-324, (2,): 2**70 + 1}),
    SAMPLE,
    LEARNED,
    dl.OutputsResult((LEARNED, LEARNED), 9, ("p", "q")),
    dl.SpectrumResult(dl.SparsePolynomial(2, {(1,): -1 / 3}, ["u", "v"]), False, 5, 0.1, 0.01),
    dl.learners.Majority([DNF, dl.ParityThreshold(3, {(1,): 2})]),
    dl.learners.Junta(dl.TruthTable([0, 1, 0, 0]), (2, 0), 3, ["a", "b", "c"]),
]
THIRD = dl.SparsePolynomial(3, {(1,): Fraction(1, 3)})
SIEVED = dl.learners.SieveResult(dl.ParityThreshold(2, {(1,): 2}), True, 8, 3, 1)
PAPERS_RESULTS = [
    SIEVED,
    dl.learners.KhardonResult(dl.ParityThreshold.sign_of(THIRD), THIRD, Fraction(1, 7), 9),
    dl.learners.ProjectedResult(dl.ParityThreshold(9, {(8,): 2}), (4, 8), SIEVED, 20, 5),
    dl.learners.ProjectedResult(dl.ParityThreshold(9, {}), (), None, 20, 5),
]


@pytest.mark.parametrize("item", ITEMS + PAPERS_RESULTS, ids=lambda item: type(item).__name__)
def test_json_loads_back_exactly(item, tmp_path):
    dl.save(item, tmp_path / "a.json")
    loaded = dl.load(tmp_path / "a.json", type(item))
    dl.save(loaded, tmp_path / "b.json")
    assert loaded == item and repr(loaded) == repr(item)
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()


def test_files_of_format_version_1_still_load(tmp_path):
    saved = (ROOT / "tests/formats/version1.jsonl").read_text().splitlines()
    for line, item in zip(saved, ITEMS, strict=True):
        (tmp_path / "a.json").write_text(line)
        assert dl.load(tmp_path / "a.json") == item
        dl.save(item, tmp_path / "b.json")
        assert (tmp_path / "b.json").read_text().strip() == line


def damaged(data):
    """Every copy of some JSON data with one part replaced or removed."""
    yield from (None, -1, "x", "1/0", [], {}, 1e400)
    for key in data if isinstance(data, dict) else range(len(data)) if type(data) is list else ():
        for part in damaged(data[key]):
            copy = data.copy()
            copy[key] = part
            yield copy
        copy = data.copy()
        del copy[key]
        yield copy


@pytest.mark.parametrize("item", ITEMS + PAPERS_RESULTS, ids=lambda item: type(item).__name__)
def test_damaged_json_gives_a_format_error_or_a_usable_item(item, tmp_path):
    path = tmp_path / "a.json"
    dl.save(item, path)
    for data in damaged(json.loads(path.read_text())):
        path.write_text(json.dumps(data))
        with suppress(dl.FormatError):
            assert repr(dl.load(path, type(item)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": "dnflearn", "version": 2}', "upgrade dnflearn"),
        ('{"format": "dnflearn",\n"vers', "line 2: .*cut off"),
        ("[]", "not saved by dnflearn"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["later", "cut", "foreign", "deep"],
)
def test_other_json_is_refused(text, message, tmp_path):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(dl.FormatError, match=message):
        dl.load(tmp_path / "a.json")


@pytest.mark.parametrize("write", [dl.save, dl.write_pla, dl.write_dimacs, dl.write_formulas])
def test_a_failed_write_leaves_the_old_file_whole(write, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "old").write_text("precious")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        write(random_dnf(3, 2, 5, 0), tmp_path / "old")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_write_follows_a_link_and_keeps_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    tree = random_tree(3, 4, 0)
    dl.write_pla(tree, tmp_path / "link")
    assert dl.read_pla(tmp_path / "real")[0] == tree.to_dnf()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_too_large_a_file_and_other_encodings_are_refused(tmp_path):
    with open(tmp_path / "a.pla", "wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(dl.FormatError, match="limit of 256 MiB"):
        dl.read_pla(tmp_path / "a.pla")
    (tmp_path / "a.pla").write_bytes(".i 1\n# é\n".encode("latin-1"))
    with pytest.raises(dl.FormatError, match=r"line 2: .*UTF-8"):
        dl.read_pla(tmp_path / "a.pla")


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    dl.write_spectrum(dl.SparsePolynomial(2, {(0, 1): 0.1}, ["=A1", "b"]), tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows[1] == ["0.1", "2", "0 1", '"=A1" b']


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "old").write_text("precious")
    monkeypatch.setattr(os, "access", lambda *_: False)  # The superuser may write to any file.
    with pytest.raises(OSError, match="read-only"):
        dl.save(DNF, tmp_path / "old")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_nothing_is_saved_that_is_too_large_to_load(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 50)
    with pytest.raises(dl.FormatError, match="past the limit"):
        dl.save(SAMPLE, tmp_path / "a.json")
    assert not list(tmp_path.iterdir())
