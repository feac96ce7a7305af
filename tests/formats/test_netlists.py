"""Netlists: what is read, what is refused, and that ABC finds what we write equivalent."""

import shutil
import subprocess

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.formats import yosys
from dnflearn.formats.netlist import ENDINGS
from dnflearn.functions import gates
from dnflearn.functions.composite import Junta, Majority
from dnflearn.functions.patched import Patched
from support import NETLISTS, all_points, needs_netlists, random_bits, random_dnf, random_tree

needs_abc = pytest.mark.skipif(
    not shutil.which("berkeley-abc"), reason="berkeley-abc is not installed"
)


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return dl.read_netlist(tmp_path / name)

    return read


def equivalent(first, second):
    """Ask ABC, which matches inputs and outputs by name."""
    copy = shutil.copy(first, second.with_name("source" + first.suffix))
    command = ["berkeley-abc", "-q", f"cec {copy.name} {second.name}"]
    done = subprocess.run(command, cwd=second.parent, capture_output=True)
    return b"Networks are equivalent" in done.stdout


@needs_netlists
@needs_abc
@pytest.mark.parametrize("source", sorted(NETLISTS.glob("*.*")), ids=lambda path: path.name)
def test_abc_finds_each_converted_file_equivalent(source, tmp_path):
    """ABC cannot read the ISCAS files' named gates, so it is given their twins in AIGER."""
    netlist = dl.read_netlist(source)
    source = source.with_suffix(".aig") if source.name[0] == "c" else source
    dl.write_netlist(netlist, tmp_path / "a.aag")  # ABC does not read the ASCII form.
    for ending in (".aig", ".blif", ".v"):
        dl.write_netlist(dl.read_netlist(tmp_path / "a.aag"), tmp_path / f"a{ending}")
        assert equivalent(source, tmp_path / f"a{ending}")


@needs_abc
def test_abc_tells_a_formulas_netlist_from_another(tmp_path):
    f = dl.DNF(40, random_dnf(12, 4, 40, 0).terms, [f"v{i}" for i in range(40)])
    dl.write_pla(dl.Circuit([f], ["out"]), tmp_path / "f.pla")
    for ending in (".aig", ".blif", ".v"):
        for g in (f, dl.DNF(40, f.terms[1:], f.names)):
            dl.write_netlist(dl.Circuit([g], ["out"]), tmp_path / f"a{ending}")
            assert equivalent(tmp_path / "f.pla", tmp_path / f"a{ending}") == (g is f)


@needs_netlists
@pytest.mark.parametrize("m", [0, 1, 65, 9000])
def test_the_adder_adds(m):
    adder, X = dl.read_netlist(NETLISTS / "adder.aig"), random_bits(m, 256, 0)
    Y = adder.predict(X)

    def numbers(bits):
        return bits.astype(object) @ [1 << i for i in range(bits.shape[1])]

    assert Y.shape == (m, 129)
    assert (numbers(X[:, :128]) + numbers(X[:, 128:]) == numbers(Y)).all()
    assert (adder["f[7]"].predict(X) == Y[:, 7]).all() and adder[7].size < 100


@needs_netlists
@pytest.mark.parametrize("name", ["c432.v", "router.v", "i2c.blif"])
def test_ports_keep_the_order_of_the_file(name):
    ours, theirs = (
        dl.read_netlist(p) for p in (NETLISTS / name, (NETLISTS / name).with_suffix(".aig"))
    )
    X = random_bits(500, ours.n, 0)
    assert (ours.names, ours.output_names) == (theirs.names, theirs.output_names)
    assert (ours.predict(X) == theirs.predict(X)).all()


class Own(dl.BooleanFunction):
    """A kind that knows nothing of netlists."""

    size = 1

    def evaluate(self, bits):
        return bits.sum(axis=1) % 3 == 0

    def description(self):
        return ()

    def summary(self):
        return "own"


def every_kind():
    rng = np.random.default_rng(0)
    keys = [(), (0,), (1, 4), (2, 3, 5), (0, 5)]
    votes = [
        dict(zip(keys, rng.integers(-k, k + 1, 5).tolist(), strict=True)) for k in (1, 2, 3, 99)
    ]
    return [
        random_dnf(5, 3, 6, 0),
        dl.DNF(6, []),
        dl.DNF(6, [{}]),
        dl.DNF(6, [{4: 0}]),
        random_tree(4, 6, 0),
        dl.TruthTable(rng.integers(0, 2, 64)),
        *(dl.ParityThreshold(6, w) for w in [*votes, {}, {(0,): 1, (1,): 1}, {(2,): -(2**70)}]),
        Majority(random_dnf(2, 2, 6, seed) for seed in range(4)),
        Junta(dl.TruthTable([0, 1, 0, 0]), (5, 2), 6),
        dl.Netlist.of(dl.Circuit([random_dnf(3, 2, 6, 1)]))[0],
        Patched(random_tree(3, 6, 1), random_dnf(2, 6, 6, 1)),
        Own(6),
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_kind_of_hypothesis_is_written(ending, tmp_path):
    circuit, X = dl.Circuit(every_kind()), all_points(6)
    dl.write_netlist(circuit, tmp_path / f"a{ending}")
    assert (dl.read_netlist(tmp_path / f"a{ending}").predict(X) == circuit.predict(X)).all()


@pytest.mark.parametrize("ending", ENDINGS)
def test_names_and_paths_stay_text(ending, tmp_path):
    names = ("wire", "n7", "a[3]", "b;shell", "-top", "x);//", "/*", "!touch")
    circuit = dl.Circuit([dl.DNF(8, random_dnf(3, 3, 8, 0).terms, names)], ["module"])
    path = tmp_path / f"-a b; write_json c\n{ending}"
    dl.write_netlist(circuit, path)
    back, X = dl.read_netlist(path), all_points(8)
    assert (back.names, back.output_names) == (names, ("module",))
    assert (back.predict(X) == circuit.predict(X)).all()
    assert list(tmp_path.iterdir()) == [path]


def test_a_name_that_a_format_cannot_hold_is_refused(tmp_path):
    f = dl.DNF(1, [{0: 1}], ["door open"])
    for ending in (".blif", ".v"):
        with pytest.raises(dl.ParameterError, match="cannot hold the name 'door open'"):
            dl.write_netlist(f, tmp_path / f"a{ending}")
        with pytest.raises(dl.ParameterError, match="both an input and an output"):
            dl.write_netlist(dl.DNF(1, [], ["y0"]), tmp_path / f"a{ending}")
    dl.write_netlist(f, tmp_path / "a.aig")
    assert dl.read_netlist(tmp_path / "a.aig").names == f.names


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_uncertified_result_says_so_in_each_later_file(ending, tmp_path):
    for certified in (True, False):
        result = dl.LearnResult(dl.DNF(2, [{0: 1}]), 0.05, certified, 5, 0.1, 0.01, "terms")
        dl.write_netlist(result, tmp_path / f"a{ending}")
        dl.write_netlist(dl.read_netlist(tmp_path / f"a{ending}"), tmp_path / "b.aag")
        for name in (f"a{ending}", "b.aag"):
            assert (b"NOT certified" in (tmp_path / name).read_bytes()) != certified


def test_a_netlist_is_saved_and_learned(tmp_path):
    netlist = dl.Netlist.of(dl.Circuit([random_dnf(2, 2, 9, j) for j in range(3)], ["a", "b", "c"]))
    for item in (netlist, netlist["b"]):
        dl.save(item, tmp_path / "a.json")
        assert dl.load(tmp_path / "a.json") == item
    result, X = dl.learn_outputs(netlist, 0.001, seed=1), all_points(9)
    assert result.output_names == ("a", "b", "c")
    assert (result.predict(X) == netlist.predict(X)).all()
    text = (tmp_path / "a.json").read_text()
    (tmp_path / "a.json").write_text(text.replace('"gates": [[', '"gates": [[99, 2], ['))
    with pytest.raises(dl.FormatError, match="a wire is 99"):
        dl.load(tmp_path / "a.json")


def test_ascii_aiger_may_number_and_order_its_nodes_freely(read):
    netlist = read("a.aag", "aag 9 2 0 2 2\r\n8\r\n2\r\n6\r\n1\r\n6 18 1\r\n18 8 3\r\ni1 b c\r\n")
    assert netlist.predict(all_points(2)).T.tolist() == [[0, 1, 0, 0], [1, 1, 1, 1]]
    assert netlist.names == ("x0", "b c")


def test_verilog_with_buses_parts_and_operators(read):
    netlist = read(
        "a.v",
        """module add #(parameter W = 1) (input [W-1:0] a, b, output [W:0] s);
             assign s = a + b;
           endmodule
           module top(input [2:1] p, input [0:1] q, output [2:0] s, output reg m, output k);
             add #(2) g(p, q, s);
             xnor (k, p[1], p[2], q[0]);
             always @* case (p) 0: m = q[0]; 1: m = q[1]; 2: m = 0; default: m = 1; endcase
           endmodule""",
    )
    assert netlist.names == ("p[1]", "p[2]", "q[1]", "q[0]")
    for x, y in zip(all_points(4).tolist(), netlist.predict(all_points(4)), strict=True):
        p, q = x[0] + 2 * x[1], x[2] + 2 * x[3]
        assert y[:3] @ [1, 2, 4] == p + q
        assert (y[3], y[4]) == ([x[3], x[2], 0, 1][p], 1 ^ x[0] ^ x[1] ^ x[3])


def test_blif_with_off_sets_wide_covers_and_parts(read):
    wide = [f"w{i}" for i in range(20)]
    netlist = read(
        "a.blif",
        f".model m # top\n.inputs z b \\\n {' '.join(wide)}\n.outputs y one b all\n"
        ".subckt part p=z q=b r=y\n.names one\n1\n"
        f".names {' '.join(wide)} all\n{'1-' * 10} 1\n.end\n"
        ".model part\n.inputs p q\n.outputs r\n.names p q r\n10 0\n.end",
    )
    X = random_bits(5000, 22, 0).astype(bool)
    expected = [~X[:, 0] | X[:, 1], np.ones(5000), X[:, 1], X[:, 2::2].all(axis=1)]
    assert (np.transpose(expected) == netlist.predict(X)).all()


def verilog(body):
    return f"module m(input a, b, output y);\n{body}\nendmodule\n"


def blif(body):
    return f".model m\n.inputs a b\n.outputs y\n{body}\n.end\n"


REFUSED = [
    ("a.aag", "aag 2 1 1 1 0\n2\n4 2\n4\nl0 state\n", "'state' is a latch"),
    ("a.aig", "aig 2 1 1 1 0\n2\n4\n", "'l0' is a latch"),
    ("a.blif", blif(".latch a held 0\n.names held y\n1 1"), "'held' is a latch"),
    ("a.v", verilog("reg r; always @(posedge a) r <= b; assign y = r;"), "'r' is a latch"),
    ("a.v", verilog("reg r; always @* if (a) r = b; assign y = ~r;"), "'r' is a latch"),
    ("a.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 900\n", "900 is neither"),
    ("a.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 7\n", "feeds back"),
    ("a.aag", "aag 3 2 0 1 1\n2\n4\n6\n4 2 2\n", "of its own"),
    ("a.aag", "aag 3 2 0 1 1\n2\n4\n6\n", "end of the file"),
    ("a.aag", "aag 1 1 0 1 0\n2\n2\ni7 x\n", "does not fit"),
    ("a.aag", "aag 1 1 0 0 0 1\n2\n2\n", "properties"),
    ("a.aag", "aag 0 0 0 1 0\n1\n", "at least one input"),
    ("a.aig", "aig 999999999 1 0 1 999999998\n", "past the limit"),
    ("a.aig", "", "not AIGER"),
    ("a.v", verilog("assign y = a &;"), "line 2: syntax error"),
    ("a.v", verilog("wire open; assign y = a & open;"), "nothing gives 'open'"),
    ("a.v", verilog("assign y = a; assign y = b;"), "'y' is driven twice"),
    ("a.v", verilog("assign y = a ? b : 1'bx;"), "may be x or z"),
    ("a.v", verilog("wire w; nand (w, a, y); nand (y, b, w);"), "feeds back"),
    ("a.v", verilog("NAND2X1 g(.A(a), .B(b), .Y(y));"), "NAND2X1"),
    ("a.v", verilog("") + verilog("").replace(" m(", " k("), "one top module"),
    ("a.v", "module m(inout a, output y); assign y = a; endmodule", "'a' is an inout"),
    ("a.v", "", "one top module"),
    ("a.blif", blif(".names a c y\n11 1"), "nothing gives 'c'"),
    ("a.blif", blif(".names a y\n1 1\n.names b y\n1 1"), "'y' is driven twice"),
    ("a.blif", blif(".names a b y\n1 1"), "line 5"),
    ("a.blif", blif(".names a b y\n1x 1"), "line 5"),
    ("a.blif", blif(".names a b y\n11 1\n00 0"), "line 6"),
    ("a.blif", blif(".names a b y\n11 1")[:-5], "a.blif"),
]


@pytest.mark.parametrize(("name", "text", "cause"), REFUSED, ids=[row[2] for row in REFUSED])
def test_what_is_no_combinational_netlist_is_refused(read, name, text, cause):
    with pytest.raises(dl.FormatError, match=cause):
        read(name, text)


@pytest.mark.parametrize("ending", [".aig", ".aag"])
def test_damaged_aiger_is_read_or_refused(read, ending, tmp_path):
    dl.write_netlist(
        dl.DNF(3, random_dnf(3, 2, 3, 0).terms, ["a", "b", "c"]), tmp_path / f"a{ending}"
    )
    data, rng, refused = (tmp_path / f"a{ending}").read_bytes(), np.random.default_rng(0), 0
    for k in range(len(data)):
        for rest in (b"", *(bytes([byte]) + data[k + 1 :] for byte in rng.integers(0, 256, 2))):
            try:
                netlist = read(f"b{ending}", data[:k] + rest)
                assert netlist.predict(random_bits(3, netlist.n, 0)).shape == (3, len(netlist))
            except dl.FormatError:
                refused += 1
    assert refused > len(data)


def test_the_limits_and_the_missing_extra(read, monkeypatch, tmp_path):
    monkeypatch.setattr(yosys, "MAX_SECONDS", 0.5)
    with pytest.raises(dl.FormatError, match="within the limit"):
        read("a.v", verilog("integer i; initial for (i = 0; i < 1; i = i) begin end"))
    monkeypatch.setattr(yosys, "find_spec", lambda name: None)
    with pytest.raises(dl.DnflearnError, match=r"dnflearn\[netlists\]"):
        read("a.v", verilog(""))
    monkeypatch.setattr(gates, "MAX_GATES", 10)
    with pytest.raises(dl.LimitError, match="10 gates"):
        dl.write_netlist(random_dnf(9, 4, 20, 0), tmp_path / "a.aig")
    with pytest.raises(dl.ParameterError, match="must end in"):
        dl.write_netlist(dl.DNF(1, []), tmp_path / "a.txt")


def test_gates_are_multiplied_out():
    circuit, X = dl.Circuit(every_kind()), all_points(6)
    dnfs = dl.Circuit([output.to_dnf() for output in dl.Netlist.of(circuit)])
    assert (dnfs.predict(X) == circuit.predict(X)).all() and dnfs[0].size <= circuit[0].size
