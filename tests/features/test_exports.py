"""Text, JSON, Python and SQL all give the answers of the rules that they were made from."""

import math
import sqlite3

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.inputs.features import UniformValues
from support import all_points

AWKWARD = ["a b", "it's", 'say "hi"', "", "missing", "x\n}", "1", "'); DROP TABLE t; --", "é\\"]
SPACE = dl.Features(
    {
        'odd "name"; --': AWKWARD,
        "role": ["guest", "admin", "owner", "user", "root", None],
        "level": [1, 2.5, -3],
        "or": range(-6, 9, 3),
        "in": range(5),
        "load": (-1e-7, 1e22),
        "mfa": bool,
        "vpn": bool,
    },
    missing=["or", "load", "vpn"],
)
ENDS = [-math.inf, -3, 0, 3, 0.1 + 0.2, 5e21, math.nextafter(2e21, 0), math.inf]


def random_rules(seed):
    rng = np.random.default_rng(seed)

    def condition(feature):
        if hasattr(feature, "values"):
            return {value for value in feature.values if rng.random() < 0.6}
        ends = rng.choice(ENDS, 2).tolist()
        return dl.Interval(*(sorted(ends) if rng.random() < 0.9 else ends), rng.random() < 0.5)

    terms = [{f.name: condition(f) for f in SPACE if rng.random() < 0.3} for _ in range(seed % 4)]
    return dl.Rules(SPACE, terms)


COLUMNS = SPACE.decode(UniformValues(SPACE).draw(np.random.default_rng(0), 300))
ROWS = [
    dict(zip(COLUMNS, row, strict=True))
    for row in zip(*(column.tolist() for column in COLUMNS.values()), strict=True)
]


def in_sqlite(condition, names, rows):
    database = sqlite3.connect(":memory:")
    columns = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
    database.execute(f"CREATE TABLE t ({columns})")
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
    answers = [answer for (answer,) in database.execute(f"SELECT {condition} FROM t")]
    database.close()
    return answers


def in_python(source, rows):
    names = {}
    exec(source, names)
    return [names["rule"](row) for row in rows]


@pytest.mark.parametrize("seed", range(80))
def test_every_export_agrees_with_the_rules(seed, tmp_path):
    made = random_rules(seed)
    truth, text = made.predict(ROWS).tolist(), str(made)
    assert dl.parse_formula(f"~({text})", SPACE).predict(ROWS).tolist() == [not t for t in truth]
    for rules in (made, dl.parse_formula(text, SPACE), dl.parse_formula(text)):
        if isinstance(rules, dl.Rules):  # Flags alone are read as a DNF.
            dl.save(rules, tmp_path / "r.json")
            assert dl.load(tmp_path / "r.json").predict(ROWS).tolist() == truth
            assert dl.parse_formula(str(rules), SPACE).predict(COLUMNS).tolist() == truth
            assert in_python(dl.to_python(rules), ROWS) == truth
            assert in_sqlite(dl.to_sql(rules), SPACE.names, [[*r.values()] for r in ROWS]) == truth


def test_text_is_read_back_as_the_same_rules():
    text = "role in {admin, owner} & (0.5 < load <= 0.75 | load is missing) | level == -3 & ~mfa"
    assert str(dl.parse_formula(text, SPACE)) == text
    rows = [{"role": "anyone", "n": 7, "id": 1}, {"role": "guest", "n": 7, "id": 2}]
    assert dl.parse_formula("role != guest and n > 5").predict(rows).tolist() == [True, False]


def test_a_dnf_over_bits_exports_however_many_terms_it_has():
    X = all_points(11)
    dnf = dl.DNF(11, [dict(enumerate(row)) for row in X[:1500].tolist()])
    truth = dnf.predict(X[::41]).tolist()
    assert in_python(dl.to_python(dnf), X[::41]) == truth
    assert in_sqlite(dl.to_sql(dnf), [f"x{i}" for i in range(11)], X[::41].tolist()) == truth


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rol == admin", "did you mean 'role'"),
        ("role == boss", "has no value 'boss'"),
        ("role <= 3", "not a number"),
        ("role", "not a flag"),
        ("load & mfa", "is a number"),
        ("load == high", "is a number"),
        ("role in {admin owner}", "put commas"),
        ("1 < load > 5", "not an interval"),
        ("load <= 5 mfa", "expected an operator"),
        ("", "no formula"),
    ],
)
def test_bad_text_is_refused(text, message):
    with pytest.raises(dl.FormatError, match=message):
        dl.parse_formula(text, SPACE)


def test_what_cannot_be_exported_is_refused(tmp_path):
    pair = dl.Rules(dl.Features({"p": [(1, 2), (3, 4)]}), [{"p": {(1, 2)}}])
    assert dl.parse_formula(str(pair), pair.features) == pair
    for call, message in [
        (lambda: dl.to_sql(pair), "cannot spell"),
        (lambda: dl.to_sql([pair, pair]), "several outputs"),
        (lambda: dl.to_python(pair, "a(): pass\ndef b"), "Python name"),
        (lambda: dl.write_pla(pair, tmp_path / "a.pla"), "not a DNF over bits"),
        (lambda: dl.exact.probability(pair), "functions of bits"),
    ]:
        with pytest.raises(dl.ParameterError, match=message):
            call()


def test_a_text_file_of_rules_reads_back(tmp_path):
    space = dl.Features({"role": ["guest", "admin"], "amount": range(10)})
    dl.write_formulas(dl.parse_formula("role == admin & amount <= 5", space), tmp_path / "r.txt")
    (rules,) = dl.read_formulas(tmp_path / "r.txt")
    rows = {"role": ["admin", "admin", "guest"], "amount": [5, 6, 5]}
    assert rules.predict(rows).tolist() == [True, False, False]
    (tmp_path / "r.txt").write_text("role == admin &\namount <= 5_000")
    with pytest.raises(dl.FormatError, match=r"r.txt, line 2: .* found '_000'; write conditions"):
        dl.read_formulas(tmp_path / "r.txt")
