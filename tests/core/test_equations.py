"""Each equation on a case that is worked out by hand, and the loop that uses them."""

import numpy as np
from pytest import approx

import streamnem
from streamnem.core.rescoring import equations
from streamnem.core.rescoring.chance import FIRMNESS, homonym_chance, shortfall_chance
from tests.core.crawl import names, site


def test_1_a_pattern_belongs_to_the_class_whose_seeds_generate_it():
    # 30 film seeds and 10 book seeds. 6 films and 2 books generate the pattern.
    inter = equations.pattern_inter(np.array([30 / 40, 10 / 40]), np.array([6 / 30, 2 / 10]))
    assert inter == approx([0.15 / 0.20, 0.05 / 0.20])


def test_2_an_instance_belongs_to_the_class_that_extracts_it_most():
    # "Dune" is 3 of the films' 60 extractions and 1 of the books' 10. "Up" is only a film.
    films, books = equations.instance_inter(
        [(0.75, np.array([3.0, 2.0]), 60.0), (0.25, np.array([1.0]), 10.0)], [np.array([0, 1]), np.array([0])]
    )
    assert (films, books) == (approx([0.0375 / 0.0625, 1]), approx([0.025 / 0.0625]))


def test_3_a_pattern_is_as_good_as_the_share_of_its_instances_that_others_extract_too():
    assert equations.pattern_intra(np.array([1, 2, 3, 5]), agreement=2) == 3 / 4
    assert equations.pattern_intra(np.array([1, 2, 3, 5]), agreement=4) == 1 / 4


def test_4_an_instance_is_as_good_as_the_share_of_patterns_that_extract_it():
    assert equations.instance_intra(np.array([2.0, 8.0]), 8) == approx([0.25, 1])


def test_5_a_patterns_score_mixes_its_two_parts():
    assert equations.combined(0.75, 0.25, balance=0.5) == 0.5
    assert equations.combined(0.75, 0.25, balance=1) == 0.75


def test_6_an_instances_score_mixes_its_two_parts():
    assert equations.combined(np.array([0.6, 1]), np.array([0.25, 1]), balance=0.5) == approx([0.425, 1])


def test_the_published_method_scores_a_whole_crawl_as_worked_out_by_hand():
    # Windows of 2, 3 and 4 words give three patterns on the first site, and of 2 and 3 two on the second.
    films = names("film", 0, 14)
    pages = site("a.example/film/{n}", "{name} - Film Base", films[:12])
    pages += site("b.example/m/{n}", "{name} | Reel", films[:10] + films[12:])
    scores = {e.name: e.score for e in streamnem.mine(pages, {"film": films[:3]}, method="paper")}
    assert scores[films[5]] == approx((1 + 5 / 5) / 2)
    assert scores[films[10]] == approx((1 + 3 / 5) / 2)
    assert scores[films[12]] == approx((1 + 2 / 5) / 2)


def test_the_chance_of_homonyms_is_beta_binomial():
    a, total = 0.1 * FIRMNESS, FIRMNESS
    assert homonym_chance(0, 2, 0.1) == approx(1)
    assert homonym_chance(2, 2, 0.1) == approx(a / total * (a + 1) / (total + 1))


def test_a_large_overlap_at_the_homonym_rate_proves_nothing():
    assert homonym_chance(8_000, 100_000, 0.08) > 0.3
    assert homonym_chance(30_000, 100_000, 0.08) < 0.001


def test_the_chance_of_a_shortfall_is_binomial():
    assert shortfall_chance(1, 5, 0.5) == approx((1 + 5) / 32)
