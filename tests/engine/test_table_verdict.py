import dnflearn as dl


def test_a_whole_table_is_reported_as_free_of_mistakes():
    result = dl.learn(dl.TruthTable([0, 1, 1, 0, 1, 0, 0, 0]), 0.001, seed=0)
    assert result.certified and result.error_bound == 0
    assert result.history[-1][1] == 0
