"""An argument of the wrong kind gets an error that names it, before any query."""

import pytest

import dnflearn as dl
from dnflearn import figures


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: figures.figure1(f, 0.5, backend="exact"), "give the module dnflearn.exact"),
        (lambda f: figures.figure2(f, [()], 0.5, backend=None), "backend is None"),
        (lambda f: figures.estimate(f, [()], 0.5, backend="fast"), "backend is 'fast'"),
        (lambda f: figures.figure4(f, 0.5, constants=(4, 18, 0.01, 0.04)), "constants must be a"),
        (lambda f: figures.figure5(f, 0.5, code="justesen"), "code must be a LinearCode"),
        (lambda f: figures.figure5(f, 0.5, code=figures.JustesenCode), r"JustesenCode\(n\)"),
        (lambda f: figures.Sample.draw(dl.Coins(0), -1, f.n), "size is -1"),
        (lambda f: figures.Sample.draw(dl.Coins(0), 1, 0), "number of variables"),
    ],
)
def test_refused(call, message):
    f = dl.Oracle.boolean(lambda X: X[:, 0], 3)
    with pytest.raises(dl.ParameterError, match=message):
        call(f)
    assert f.queries == 0
