"""Settings for every test, the doctests in the source included."""

import pytest


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    """Make a run that is given no seed take 0, unless the test is about fresh seeds."""
    if "fresh_seeds" not in request.fixturenames:
        monkeypatch.setattr("dnflearn.engine.run.fresh_seed", lambda: 0)


@pytest.fixture
def fresh_seeds(monkeypatch):
    """Make each run that is given no seed take another one, in a fixed sequence."""
    seeds = iter(range(1000, 10**6))
    monkeypatch.setattr("dnflearn.engine.run.fresh_seed", lambda: next(seeds))


@pytest.fixture(autouse=True)
def scratch_folder(request, monkeypatch):
    """Run each docstring's example in an empty folder, since some write files."""
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
