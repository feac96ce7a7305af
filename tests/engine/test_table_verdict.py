from fractions import Fraction

import dnflearn as dl
from dnflearn.certificates.table import repeats_needed
from dnflearn.oracle.queries import Queries


def test_a_whole_table_is_reported_as_free_of_mistakes():
    result = dl.learn(dl.TruthTable([0, 1, 1, 0, 1, 0, 0, 0]), 0.001, seed=0)
    assert result.certified and result.error_bound == 0
    assert result.history[-1][1] == 0


def test_each_output_of_a_table_is_asked_again_enough_for_its_part_of_delta():
    """A change at a share epsilon of the points must escape one output w.p. <= delta / outputs."""
    epsilon, delta, outputs = Fraction(1, 50), Fraction(1, 10), 8
    f = dl.Oracle.multi(lambda X: X[:, :outputs], 12, outputs)
    assert (1 - epsilon) ** repeats_needed(Queries(f), epsilon, delta) <= delta / outputs
