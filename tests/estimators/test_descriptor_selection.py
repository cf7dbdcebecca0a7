from itertools import combinations

import numpy as np

from molgauge_estimators.linear import least_squares
from molgauge_estimators.qspr import genetic, reliability
from molgauge_estimators.qspr.pruning import pruned
from molgauge_estimators.qspr.stepwise import stepwise

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(120, 60))
NOISE = GENERATOR.normal(size=120)
PLANTED = [3, 17, 41]
Y = X[:, PLANTED] @ [3, -2, 0.5] + 0.3 * NOISE


def test_pruning_drops_constants_near_constants_and_the_worse_twin():
    twin, rare = X[:, 3] + 0.3 * X[:, 5], np.arange(120) < 2
    rounding = 0.3 + 1e-16 * (np.arange(120) % 2)
    matrix = np.column_stack([twin, rounding, rare, X[:, 17], X[:, 3]])
    assert pruned(matrix, Y, 0.9).tolist() == [4, 3]
    assert pruned(matrix, Y, 0.99).tolist() == [4, 0, 3]


def test_stepwise_stops_at_the_terms_that_matter():
    found = stepwise(X, Y, 10)
    assert set(found) >= set(PLANTED)
    assert len(found) <= 4  # of 57 noise columns, one may reach |t| = 3 by chance
    assert sorted(stepwise(X, Y, 2)) == PLANTED[:2]


def test_the_papers_screening_loses_a_descriptor_that_is_weak_alone():
    assert sorted(stepwise(X, Y, 10, least_r2=0.1)) == PLANTED[:2]


def test_stepwise_finds_a_pair_whose_members_are_poor_alone():
    one, other = X[:, 0] + 0.45 * X[:, 1], X[:, 0] - 0.45 * X[:, 1]
    matrix = np.column_stack([X[:, 1] + NOISE, one, other])
    assert sorted(stepwise(matrix, X[:, 1], 2)) == [1, 2]
    assert 0 in stepwise(matrix, X[:, 1], 2, collinear=0.5)


def test_evolution_finds_the_set_that_an_exhaustive_search_does():
    def error(columns):
        return np.abs(least_squares(X[:, columns], NOISE).leave_one_out).mean()

    best = min(combinations(range(14), 3), key=lambda columns: error(list(columns)))
    found = genetic.evolve(X[:, :14], NOISE, 3, 20, np.random.default_rng(0))
    assert tuple(found[0]) == best
    assert len({frozenset(columns) for columns in found}) == len(found)


def test_double_cross_validation_ranks_the_planted_set_first():
    generator = np.random.default_rng(0)
    pool = genetic.pooled_winners(X, Y, 3, 2, 20, generator)
    ranked = genetic.double_cross_validation(X[:, pool], Y, 3, np.arange(120) % 5, generator)
    assert sorted(pool[ranked[0]]) == PLANTED


def test_a_consensus_prefers_sets_that_differ_in_two_descriptors():
    ranked = np.array([[0, 1, 2], [0, 1, 3], [0, 4, 5]])
    assert genetic.diverse(ranked, 2).tolist() == [[0, 1, 2], [0, 4, 5]]
    assert len(genetic.diverse(ranked, 4)) == 3


def test_the_three_reliability_criteria():
    errors = np.array([[0.5, 0.5], [1.2, 1.2], [1.6, 1.6], [0.0, 1.2]])
    assert reliability.error_score(errors, span=10).tolist() == [3, 2, 1, 1]
    standard = np.array([[3, 0, 0, 0], [-3.1, 0, 0, 0], [9, 0, 0, 0], [4, 4, 4, 4]])
    assert reliability.descriptor_score(standard).tolist() == [3, 2, 1, 1]
    assert reliability.response_score(np.array([2, -2.5, 3.1])).tolist() == [3, 2, 1]
