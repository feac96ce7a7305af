"""Where an exact answer changes route, and what room and work each route is given."""

import os
from fractions import Fraction as F

import numpy as np
import pytest

import dnflearn as dl
from dnflearn import exact
from dnflearn.counting import counts as counting
from dnflearn.counting import disjoint, orders, shapes, spaces, spectra, subjects
from dnflearn.counting.shapes import Cover, Listing, Vote
from dnflearn.counting.spaces import TooLargeError
from dnflearn.counting.walks import digits
from dnflearn.counting.work import Work
from dnflearn.functions.table import MAX_TABLE_VARIABLES


def ones(n):
    return (1 << n) - 1


def term(width):
    return Cover([(ones(width), ones(width))])


def charge(job, *arguments):
    work = Work()
    job(*arguments, work)
    assert type(work.left) is type(work._held) is int
    return 10**8 - work.left


@pytest.fixture
def rooms(monkeypatch):
    """Let no diagram fit, and record the wish and the capacity of each attempt."""
    attempts = []

    def full(order, work, capacity):
        attempts.append((order, capacity))
        raise TooLargeError

    monkeypatch.setattr(shapes, "greedy_order", lambda masks, wish, work: wish.__name__)
    monkeypatch.setattr(shapes, "Diagrams", full)
    return attempts


def capacities(rooms, job, *arguments):
    rooms.clear()
    with pytest.raises(TooLargeError):
        job(*arguments, Work())
    return [capacity for _, capacity in rooms[::2]]


@pytest.mark.parametrize(("levels", "divisor"), [(511, 1), (512, 2), (2048, 5), (2049, None)])
def test_room_grows_in_three_steps_and_shrinks_with_the_levels(rooms, levels, divisor):
    expected = [2**bits // divisor for bits in (14, 18, 22)] if divisor else []
    assert capacities(rooms, shapes.on_diagrams, [term(levels)], None) == expected


@pytest.mark.parametrize(("more", "first"), [([], "fewest_open"), ([(1, 1)], "shortest_first")])
def test_past_eight_mentions_a_variable_the_dense_order_comes_first(rooms, more, first):
    capacities(rooms, shapes.on_diagrams, [Cover([*term(20).cubes * 8, *more])], None)
    assert rooms[0][0] == first


def test_only_what_cannot_be_split_gets_the_largest_room(rooms, monkeypatch):
    vote, every = Vote({ones(30): 1}), [2**14, 2**18, 2**22]
    assert capacities(rooms, counting.distance, vote, term(30)) == every
    assert capacities(rooms, counting.influences, vote) == every
    monkeypatch.setattr(counting, "_uncovered", lambda *_: [F(1)])
    for job, *given in [(counting.distance, term(30), term(29)), (counting.influences, term(30))]:
        rooms.clear()
        job(*given, Work())
        assert [capacity for _, capacity in rooms[::2]] == every[:2]


@pytest.mark.parametrize(
    ("width", "room"), [(10, None), (11, 2**14), (21, 2**14)], ids=["always", "least", "most"]
)
def test_a_transform_takes_over_from_a_diagram_that_does_not_fit(rooms, width, room):
    assert spectra._diagram(term(width), 2**18, Work()) is None
    assert {capacity for _, capacity in rooms} == {room} - {None}


def test_past_a_transform_the_diagram_gets_sixteen_times_its_final_size(rooms):
    assert capacities(rooms, spectra.weight_by_degree, term(22)) == [2**22]


def test_a_diagram_is_walked_up_to_its_limit_of_nodes():
    """A term's diagram has a node for each variable and one for the constants."""
    assert len(spectra._diagram(term(30), 31, Work())) == 32
    with pytest.raises(TooLargeError):
        spectra._diagram(term(30), 30, Work())
    assert spectra._diagram(Cover([*term(30).cubes, (0, 0)]), 31, Work()) == []


@pytest.mark.parametrize(("nodes", "walked"), [(64, True), (65, False)])
def test_a_walk_is_preferred_up_to_the_root_of_the_tables_size(monkeypatch, nodes, walked):
    class Root:
        def node_count(self):
            return nodes

    space = spaces.Tables([], Work())
    monkeypatch.setattr(Cover, "build", lambda *_: Root())
    monkeypatch.setattr(spectra.walks, "flatten", lambda *_: ["walk"])
    monkeypatch.setattr(spectra, "on_diagrams", lambda _, question, *rest: question(space))
    assert (spectra._diagram(term(13), 1, Work()) is not None) == walked


@pytest.mark.parametrize(
    ("masks", "at_least", "most"),
    [
        ([0b011, 0b110], F(1, 100), 400),
        ([0b011, 0b110], 0, 2**18),
        ([0b011, 0b110, 0b101], F(1, 100), 2**18),
        ([0b0001, 0b0110, 0b1100], F(1, 100), 400),
        ([0b0001, 0b0010, 0b1100], F(1, 100), 2**18),
    ],
)
def test_few_terms_that_overlap_little_are_soon_left_to_the_search(
    monkeypatch, masks, at_least, most
):
    limits = []
    monkeypatch.setattr(spectra, "_diagram", lambda shape, most, work: limits.append(most))
    spectra.heavy(Cover([(mask, mask) for mask in masks]), at_least, Work())
    assert limits == [most]


def test_a_table_of_22_variables_is_not_refused_for_its_size():
    with pytest.raises(dl.LimitError, match="max_work=1 steps"):
        spectra._transform(Listing(0, 22), Work(1))


def subject(f):
    return subjects.Boolean(f, range(f.n), Work())


def rungs(count, n=20):
    """That many disjoint terms: the first true variable is the i-th."""
    return dl.DNF(n, [{**dict.fromkeys(range(i), 0), i: 1} for i in range(count)])


def test_disjoint_terms_are_summed_only_past_the_size_of_a_table():
    assert subject(rungs(3, 14))._disjoint is None
    assert len(subject(rungs(3, 15))._disjoint) == 3


def test_pairs_of_terms_are_tried_up_to_a_limit_and_a_tree_needs_no_check(monkeypatch):
    monkeypatch.setattr(subjects, "_MAX_PAIRED_TERMS", 3)
    monkeypatch.setattr(disjoint, "distance", lambda *_: "pairs")
    monkeypatch.setattr(disjoint, "weight_by_degree", lambda *_: "pairs")
    root = False
    for i in range(4):
        root = (i, root, True)
    two, three, four, tree = map(subject, [*map(rungs, (2, 3, 4)), dl.DecisionTree(20, root)])
    assert (len(three._disjoint), four._disjoint, len(tree._disjoint)) == (3, None, 4)
    assert three.weight_by_degree() == "pairs" != tree.weight_by_degree()
    assert two.distance(tree) == three.distance(three) == "pairs" != three.distance(tree)


def test_long_terms_are_expanded_only_if_together_they_are_too_light_to_list():
    assert subjects._expands(term(16).cubes, F(0))
    cubes = [*term(17).cubes, *term(18).cubes, *term(2).cubes]
    assert not subjects._expands(cubes, F(3, 2**17))
    assert subjects._expands(cubes, F(3, 2**17) + F(1, 2**40))


def test_any_other_boolean_function_is_tabulated_and_a_table_is_not():
    f = dl.DNF(3, [{0: 1, 2: 0}])
    other = dl.learners.Majority([f])
    assert exact.spectrum(other) == exact.spectrum(f)
    table = dl.TruthTable.of(f)
    assert dl.TruthTable.of(table) is table and exact.probability(table) == F(1, 4)


def test_the_largest_table_is_allowed_for_any_other_function():
    f = dl.learners.Majority([dl.DNF(MAX_TABLE_VARIABLES, [])])
    assert exact.probability(f) == 0


@pytest.mark.parametrize("theirs", [None, "4000000"])
def test_the_stack_size_is_set_only_for_a_moment_and_yields_to_the_users(monkeypatch, theirs):
    monkeypatch.delenv("OXIDD_STACK_SIZE", raising=False)
    if theirs:
        monkeypatch.setenv("OXIDD_STACK_SIZE", theirs)
    with spaces._small_stacks():
        assert os.environ["OXIDD_STACK_SIZE"] == (theirs or str(8 * 2**20))
    assert os.environ.get("OXIDD_STACK_SIZE") == theirs


def test_no_cubes_are_the_constant_false():
    assert (disjoint.coefficient([], 0), disjoint.coefficient([], 1)) == (1, 0)
    assert disjoint.weight_by_degree([], Work()) == [1]
    assert repr(disjoint.distance([], [], Work())) == "Fraction(0, 1)"


def test_a_polynomials_weights_end_at_its_degree():
    assert subjects.Polynomial({}, Work()).weight_by_degree() == [0]
    assert subjects.Polynomial({(4,): 3}, Work()).weight_by_degree() == [0, 9]


def test_digits_use_every_bit_of_their_place():
    assert digits(7 + 5 * 8, degree=1) == [F(7, 4), F(5, 4)]


def test_only_a_boolean_polynomial_has_a_zero_one_view():
    with pytest.raises(dl.ParameterError, match="sign_of"):
        exact.weight_by_degree(dl.SparsePolynomial(1, {(0,): 2}), view="zero_one")


def test_a_threshold_may_be_any_kind_of_number():
    assert exact.spectrum(dl.DNF(1, [{0: 1}]), np.float32(0.5)) == {(0,): 1}


def test_the_wishes():
    assert [orders.shortest_first(40, left) for left in (1, 31, 32, 40)] == [2**31, 2, 1, 1]
    assert [orders.fewest_open(4, left) for left in (4, 3, 2, 1)] == [-56, 24, 27, 96]


def test_a_known_answer_costs_no_count():
    assert charge(counting._uncovered, [(1, 1), (0, 0)], [0]) == 0
    assert charge(counting._uncovered, [(1, 1)], [0b10]) == 8
    assert charge(counting._uncovered, [(1 << 255, 0)], [0b10]) == 9


def test_charges_that_only_long_or_many_terms_show():
    assert charge(disjoint.weight_by_degree, term(64).cubes) == 2 + 4 + 64**3 // 256
    assert charge(counting._flip_distance, [(2, 2), (4, 4), (8, 8)], 1) == 3 * 4
    assert charge(spectra.weight_by_degree, term(100)) == 53_030
    assert charge(spectra._transform, Vote({0b111: 1})) == 64
    assert charge(lambda work: subjects.Polynomial({(0,): 1}, work).is_boolean) == 2


@pytest.mark.parametrize("capacity", [320, 321])
def test_garbage_is_collected_once_half_the_free_room_is_used(capacity):
    class Manager:
        nodes = collections = 0

        def approx_num_inner_nodes(self):
            return self.nodes

        def gc(self):
            self.nodes, self.collections = 100, self.collections + 1

    space = spaces.Diagrams([0], Work(), capacity)
    space._manager = manager = Manager()
    for manager.nodes, collections in [(160, 0), (161, 1), (210, 1), (211, 2)]:
        before, earlier = space.work.left, manager.collections
        space.apply(lambda a, b: a, space.true, space.true)
        assert manager.collections == collections
        assert before - space.work.left == 5 + 20 * (collections - earlier)
