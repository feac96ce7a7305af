"""The options, the pytest decorator and the command."""

import inspect
import json
import subprocess
import sys

import pytest

import dnflearn as dl
import dnflearn_proofs as kit
import specimens
from dnflearn_proofs.conformance.cli import main

drops_the_mean = specimens.BROKEN_FINDERS["drops the mean"][0]


@pytest.mark.parametrize(("min_n", "max_n"), [(1, 1), (1, 2), (4, 7), (13, 13), (64, 64)])
@pytest.mark.parametrize(
    ("check", "implementation"),
    [(kit.check_heavy_finder, specimens.hashing), (kit.check_learner, specimens.junta_learner)],
)
def test_n_stays_in_the_callers_range(check, implementation, min_n, max_n):
    sizes = set()

    def spy(fn, n, *rest):
        sizes.add(n)
        return implementation(fn, n, *rest)

    report = check(spy, min_n=min_n, max_n=max_n, max_queries=100_000)
    assert report.passed, report
    assert (min(sizes), max(sizes)) == (min_n, max_n)


def test_queries_are_counted():
    rows = []

    def find(fn, n, *rest):
        return specimens.table_reader(lambda X: (rows.append(len(X)), fn(X))[1], n, *rest)

    report = kit.check_heavy_finder(find, max_n=5)
    assert sum(outcome.queries for outcome in report.outcomes) == sum(rows)


def test_expected_failures_do_not_count():
    names = list(kit.check_heavy_finder(drops_the_mean, max_n=3).failures)
    assert not kit.check_heavy_finder(drops_the_mean, max_n=3, expected_failures=names[1:])
    report = kit.check_heavy_finder(drops_the_mean, max_n=3, expected_failures=[*names, "cost"])
    statuses = {outcome.name: outcome.status for outcome in report.outcomes}
    assert report.passed
    assert (statuses["constant"], statuses["cost"]) == ("expected failure", "unexpected pass")
    assert statuses["many-variables"] == "skipped"


def test_a_report_of_nothing_does_not_pass():
    assert not kit.run_checks([]).passed


def test_the_seed_option_fixes_the_report():
    first, again, other = (
        kit.check_heavy_finder(drops_the_mean, max_n=2, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_n": 0}, "min_n is 0"),
        ({"min_n": 5, "max_n": 4}, "at least 5"),
        ({"false_alarm": 0}, "false_alarm is 0"),
        ({"max_seconds": 0}, "max_seconds is 0"),
        ({"expected_failures": "constant"}, "give a list"),
        ({"expected_failures": ["constants"]}, "choose from cost, basics, constant"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(dl.ParameterError, match=words):
        kit.check_heavy_finder(specimens.hashing, **options)


CHECKERS = [name for name in kit.__all__ if name.startswith("check_")]


@pytest.mark.parametrize("name", [*CHECKERS, *(f"{name[6:]}_checks" for name in CHECKERS)])
def test_every_kind_takes_the_shared_keywords_and_no_others(name):
    function = getattr(kit, name)
    own, model = (inspect.signature(f).parameters for f in (function, kit.check_learner))
    for option in kit.Options.__annotations__:
        assert own[option] == model[option]
        with pytest.raises(dl.ParameterError, match=f"^{option} "):
            function(print, **{option: "wrong"})
    with pytest.raises(TypeError, match="maxn"):
        function(print, maxn=3)


def test_the_decorator_gives_one_test_for_each_check(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import dnflearn_proofs as kit\n"
        "def find(fn, n, theta, delta, seed):\n"
        "    return {(): (fn.at(0) + fn.at(1)) / 2} if fn.at(0) == fn.at(1) else {}\n"
        "checks = kit.heavy_finder_checks(find, max_n=1, expected_failures=['accuracy'])\n"
        "@kit.parametrize_with_checks(checks)\n"
        "def test_find(check):\n"
        "    check.require()\n"
    )
    command = [sys.executable, "-m", "pytest", "-v", "--disable-plugin-autoload", "test_mine.py"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    for line in "constant] PASSED", "basics] FAILED", "accuracy] XFAIL", "threshold] SKIPPED":
        assert line in out
    assert "(0,) is missing" in out


def test_the_plain_function_needs_no_test_framework_and_no_sympy():
    program = (
        "import sys, dnflearn_proofs as kit\n"
        "assert 'numpy' not in sys.modules\n"
        "assert not kit.check_heavy_finder(lambda *_: {}, max_n=2).passed\n"
        "assert not {'pytest', 'hypothesis', 'sympy'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ("heavy-finder specimens:table_reader --max-n 4 --real", 0, "passed           scale"),
        ("learner specimens:junta_learner --max-n 4 --seed 3", 0, "8 passed, 1 skipped"),
        ("transform specimens:wht --max-n 4 --batches --tolerance 0", 0, "7 passed"),
        ("transform specimens:wht --max-n 4 --normalised", 1, "does not divide by 2^n"),
        ("dnf-to-table specimens:tabulate --expect-failure constant", 0, "1 unexpected pass"),
        ("table-to-dnf specimens:cover", 0, "3 passed"),
    ],
)
def test_the_command(words, status, text, capsys):
    assert main(words.split()) == status
    assert text in capsys.readouterr().out


def test_json_stays_valid_when_the_implementation_prints(capsys):
    assert main(["dnf-to-table", "builtins:print", "--json"]) == 1
    document = json.loads(capsys.readouterr().out)
    assert (document["format"], document["passed"]) == (1, False)
    assert document["checks"][0]["failure"]["call"] == "tabulate([{0: 1}], 1)"


@pytest.mark.parametrize("words", ["learner nowhere:f", "learner math:sqrt --max-n 0"])
def test_the_command_reports_bad_input_in_one_line(words, capsys):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
