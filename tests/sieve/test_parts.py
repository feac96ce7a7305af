"""The Sieve's parts against their definitions."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn.base.design import inner_products, span
from dnflearn.base.points import from_integers, to_integers
from dnflearn.searches.sieve.characters import Characters
from dnflearn.searches.sieve.margins import Margins
from dnflearn.searches.sieve.training import TrainingSet
from dnflearn.searches.sieve.weak import Residual, solve
from support import drive, random_design, random_points, task_of

seeds = st.integers(0, 2**32)


def character_matrix(design, frequencies):
    points = (design.shifts[:, None] ^ span(design.columns)).reshape(design.size, -1)
    signs = 1.0 - 2 * inner_products(points, frequencies)
    return signs.reshape(len(design.shifts), -1, len(frequencies))


def residual_of(design, frequencies, coefficients):
    values = (character_matrix(design, frequencies) @ coefficients).astype(np.float32)
    return Residual(design, dl.fast.walsh_hadamard(values).T.copy())


@given(st.integers(1, 130), st.integers(0, 5), seeds)
def test_characters_multiply_by_their_matrix_and_its_transpose(n, k, seed):
    rng = np.random.default_rng(seed)
    design, frequencies = random_design(rng, n, k, 6), random_points(rng, 40, n)
    characters, matrix = Characters(design, frequencies), character_matrix(design, frequencies)
    weights = rng.integers(-9, 9, 40).astype(np.float32)
    values = rng.integers(-9, 9, (3, 2**k)).astype(np.float32)
    block = slice(2, 5)
    assert (characters.combine(weights, block) == matrix[block] @ weights).all()
    assert (characters.correlate(values, block) == np.tensordot(values, matrix[block])).all()


def test_descent_separates_an_and_and_reports_its_true_loss():
    design = random_design(np.random.default_rng(0), 30, 12, 40)
    frequencies = from_integers(range(8), 30)
    matrix = character_matrix(design, frequencies)
    labels = np.where(matrix.sum(axis=2) == 8, -1, 1).astype(np.int8)
    margins = Margins(Characters(design, frequencies), labels, np.zeros(8, np.float32))
    assert (margins.error(), margins.loss) == (1, design.size)
    margins.descend()
    slack = np.maximum(1 - labels * (matrix @ margins.weights), 0)
    assert margins.error() == 0
    assert np.isclose(margins.loss, (slack**2).sum(), atol=0.01)


@given(st.integers(1, 100), st.integers(1, 100), seeds)
def test_solve_meets_every_equation_of_a_consistent_system(equations, unknowns, seed):
    rng = np.random.default_rng(seed)
    left = rng.integers(0, 2, (equations, unknowns), dtype=np.uint8)
    right = left @ rng.integers(0, 2, (unknowns, 70), dtype=np.uint8) % 2
    solutions, spare = solve(left, right)
    assert (left @ solutions % 2 == right).all()
    assert (~spare).sum() <= unknowns


def test_decoding_finds_lone_frequencies_of_any_degree_and_sign():
    """False alarms: two of the three share a bucket once in 340 designs."""
    rng = np.random.default_rng(0)
    design, frequencies = random_design(rng, 150, 10, 170), random_points(rng, 3, 150)
    found, _ = residual_of(design, frequencies, [0.5, -0.3, 0.2]).decode(170, 150)
    assert sorted(to_integers(found)) == sorted(to_integers(frequencies))


def test_neighbours_finds_the_one_step_that_correlates():
    design = random_design(np.random.default_rng(0), 40, 12, 48)
    parents, steps = from_integers([0, 0b11], 40), from_integers([1 << i for i in range(40)], 40)
    residual = residual_of(design, from_integers([0b100011], 40), [-0.1])
    assert to_integers(residual.neighbours(parents, steps)[0]) == [0b100011]


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 70)), max_size=8), seeds)
def test_growth_keeps_each_label_with_its_point_and_buys_none_twice(purchases, seed):
    oracle = dl.Oracle.boolean(lambda X: X.sum(axis=1) > 35, 70)
    training = TrainingSet(task_of(70, seed))
    for queries, variables in purchases:
        before = oracle.queries
        drive(training.grow(queries, variables), oracle)
        assert oracle.queries - before <= queries
    assert oracle.queries == training.design.size
    answers = [oracle.query(points).tolist() for points in training.design.batches()]
    assert training.labels.ravel().tolist() == [a for batch in answers for a in batch]
