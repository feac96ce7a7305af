"""Run the tests on each mutant in a forked process with limits on its time and memory."""

import functools
import gc
import os
import resource
import shutil
import signal
import sys
import time
from collections import Counter, defaultdict
from importlib import import_module
from multiprocessing import RawValue
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, settings

PACKAGE = Path("reference/dnflearn")
OPTIONS = ["-q", "--tb=short", "--assert=plain", "-s", "-pno:cacheprovider", "-pno:faulthandler"]
ADDRESS_SPACE = 4 << 30
SURVIVED, KILLED = 0, 42
VERDICTS = {SURVIVED: "survived", KILLED: "killed", -signal.SIGPROF: "timed out"}


class Session:
    """A pytest plugin that hands the collected tests to a function instead of running them."""

    def __init__(self, action):
        self.action = action

    def pytest_sessionstart(self):
        settings.register_profile("unshrunk", phases=[Phase.explicit, Phase.generate])
        settings.load_profile("unshrunk")

    def pytest_runtestloop(self, session):
        if not session.testsfailed:
            self.action({item.nodeid: item for item in session.items})
        return True


class _StopAtFailure:
    """Leave before pytest spends time on a traceback."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(KILLED)


class Trials:
    """The tests, what each costs and which lines it runs, learned from one unmutated pass."""

    def __init__(self, tests, paths):
        self.tests, self.seconds = tests, {}
        self.modules = {path: import_module(_module_name(path)) for path in paths}
        files = {path: str((PACKAGE / path).resolve()) for path in paths}
        assert all(module.__file__ == files[path] for path, module in self.modules.items())
        tracer = coverage.Coverage(data_file=None, include=list(files.values()), config_file=False)
        with tracer.collect():
            for name, item in tests.items():
                tracer.switch_context(name)
                self._measure(name, item)
        self.runs = {path: tracer.get_data().contexts_by_lineno(files[path]) for path in paths}
        self._kills = defaultdict(Counter)
        gc.collect()
        gc.freeze()

    def _measure(self, name, item):
        start = time.process_time()
        for report in runtestprotocol(item, log=False):
            if report.failed:
                pytest.exit(f"{name} fails without any mutant:\n{report.longrepr}", 2)
        self.seconds[name] = time.process_time() - start
        for module in self.modules.values():
            for value in vars(module).values():
                getattr(value, "cache_clear", tuple)()

    def judge(self, mutants, jobs, most=None):
        """Yield each mutant with its verdict, and the last test that was begun on it."""
        waiting, running = list(reversed(mutants)), {}
        while waiting or running:
            if waiting and len(running) < jobs:
                mutant, last = waiting.pop(), RawValue("i", -1)
                names = self._likeliest_first(mutant)[:most]
                running[self._fork(mutant, names, last)] = mutant, names, last
                continue
            pid, status = os.wait()
            mutant, names, last = running.pop(pid)
            verdict = VERDICTS.get(os.waitstatus_to_exitcode(status), "crashed")
            test = names[last.value] if last.value >= 0 else "the import"
            self._kills[mutant.path, mutant.function][test] += verdict == "killed"
            yield mutant, verdict, test

    def _reaching(self, mutant):
        """Return the tests that run the statement, or for a constant, any line in its folder."""
        if mutant.function:
            groups = [self.runs[mutant.path].get(line, ()) for line in mutant.lines]
        else:
            near = [path for path in self.runs if Path(path).parent == Path(mutant.path).parent]
            groups = [group for path in near for group in self.runs[path].values()]
        return set().union(*groups) & set(self.tests)

    def _likeliest_first(self, mutant):
        names, kills = self._reaching(mutant), self._kills[mutant.path, mutant.function]
        # Of the cases of one parametrised test, the later ones seldom add anything.
        seen, cost = Counter(), {}
        for name in sorted(names, key=self.seconds.get):
            seen[family := name.partition("[")[0]] += self.seconds[name]
            cost[name] = 0 if kills[name] else seen[family]
        return sorted(names, key=lambda name: (cost[name], self.seconds[name]))

    def _fork(self, mutant, names, last):
        if pid := os.fork():
            return pid
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            _allow(5)
            run = functools.partial(self._run, names, last)
            if mutant.function:
                _transplant(mutant, self.modules[mutant.path])
                run(self.tests)
            else:
                _import_afresh(mutant, names, run)
        finally:
            os._exit(KILLED)  # The mutated module could not be imported.

    def _run(self, names, last, tests):
        next(iter(tests.values())).config.pluginmanager.register(_StopAtFailure())
        for last.value, name in enumerate(names):
            _allow(self.seconds[name])
            runtestprotocol(tests[name], log=False)
        os._exit(SURVIVED)


def _allow(seconds):
    """End this process if its next step takes far more processor time than that, or blocks."""
    signal.setitimer(signal.ITIMER_PROF, 1 + 5 * seconds)
    signal.alarm(120)


def _module_name(path):
    return f"dnflearn/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _transplant(mutant, module):
    """Give the loaded function the mutant's code, so that every reference to it is mutated."""
    twin = {"__name__": module.__name__}
    exec(compile(mutant.source, module.__file__, "exec"), twin)
    old, new = (_function(space, mutant.function) for space in (vars(module), twin))
    for part in ("__code__", "__defaults__", "__kwdefaults__"):
        setattr(old, part, getattr(new, part))


def _function(namespace, name):
    owner, _, name = name.rpartition(".")
    found = (vars(namespace[owner]) if owner else namespace)[name]
    for inside in ("fget", "func", "__wrapped__"):
        found = getattr(found, inside, found)
    return found


def _import_afresh(mutant, names, run):
    """Load the package and the tests anew, since a constant is copied wherever it is imported."""
    private = Path(f"private/{os.getpid()}").resolve()
    shutil.copytree(PACKAGE, private / "dnflearn", copy_function=os.link)
    (private / "dnflearn" / mutant.path).unlink()
    (private / "dnflearn" / mutant.path).write_text(mutant.source)
    shutil.rmtree((private / "dnflearn" / mutant.path).with_name("__pycache__"), ignore_errors=True)
    for name, module in list(sys.modules.items()):
        if (vars(module).get("__file__") or "").startswith(os.getcwd()):
            del sys.modules[name]
    sys.path.insert(0, str(private))
    files = sorted({name.partition("::")[0] for name in names})
    pytest.main([*OPTIONS, *files], [Session(run)])
