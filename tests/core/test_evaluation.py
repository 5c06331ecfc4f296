from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.core.evaluation import (
    Change,
    Difference,
    Estimate,
    Measures,
    compare,
    draw_sample,
    estimate_precision,
    evaluate,
    measure,
)

FILMS = [f"Film {number}" for number in range(6000)]


def test_seeds_count_toward_neither_precision_nor_coverage():
    measures = measure(["Up", "Alien", "Login"], ["Up", "Alien", "Jaws", "Heat", "Rocky"], seeds=["UP"])
    assert measures == Measures(0.5, 0.5, 0.5, coverage=0.25, volume=2, right=1, to_find=4)


def test_spellings_of_one_name_count_once():
    measures = measure(["ＷＡＬＬ·Ｅ", "wall·e", "Toy  Story"], ["WALL·E", "Toy Story", "toy story"])
    assert (measures.precision, measures.coverage, measures.volume) == (1, 1, 2)


def test_the_top_is_counted_after_the_seeds_are_left_out():
    measures = measure(["Up", *FILMS], FILMS[:500] + FILMS[4999:5001], seeds=["Up"])
    assert (measures.precision_500, measures.precision_5000) == (1, 501 / 5000)
    assert measures.precision == 502 / 6000


def test_each_class_of_the_reference_is_measured_with_its_own_seeds():
    mined = {"film": ["Emma"], "city": ["Oslo"]}
    assert evaluate(mined, {"film": ["Emma"], "novel": ["Emma"], "song": ["Help"]}, {"novel": ["Emma"]}) == {
        "film": Measures(1, 1, 1, 1, 1, 1, 1),
        "novel": Measures(None, None, None, None, 0, 0, 0),
        "song": Measures(None, None, None, 0, 0, 0, 1),
    }


def test_a_sample_depends_on_the_random_seed_and_not_on_the_ranking():
    sample = draw_sample({"film": FILMS}, {}, 20)
    assert sample == draw_sample({"film": FILMS[::-1]}, {}, 20)
    assert sample != draw_sample({"film": FILMS}, {}, 20, random_seed=1)
    assert sample["film"] == draw_sample({"film": FILMS}, {}, 50)["film"][:20]


def test_a_small_class_is_sampled_whole_without_its_seeds():
    sample = draw_sample({"film": ["Up", "Alien", "ALIEN", "Jaws"]}, {"film": ["up"]}, 10)
    assert sorted(sample["film"]) == ["Alien", "Jaws"]


def test_every_name_is_equally_likely_to_be_drawn():
    draws = Counter(name for seed in range(2000) for name in draw_sample({"f": FILMS[:10]}, {}, 3, seed)["f"])
    assert all(520 < draws[name] < 680 for name in FILMS[:10])


# Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
@pytest.mark.parametrize(
    ("right", "size", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)]
)
def test_the_interval_is_wilsons(right, size, low, high):
    estimate = estimate_precision([True] * right + [False] * (size - right))
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=1e-4)


@settings(derandomize=True)
@given(st.lists(st.booleans(), min_size=1))
def test_the_interval_holds_the_estimate_and_widens_with_confidence(labels):
    usual, wide = estimate_precision(labels), estimate_precision(labels, 0.99)
    assert 0 <= wide.low <= usual.low <= usual.precision <= usual.high <= wide.high <= 1


def test_no_labels_say_nothing():
    assert estimate_precision([]) == Estimate(None, 0, 1, 0)


def test_a_confidence_given_in_percent_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        estimate_precision([True], 95)


def test_a_difference_lists_added_removed_and_rescored_names():
    before = {"film": {"Up": 0.5, "alien": 0.25, "Jaws": 0.8, "Login": 0.1}, "city": {"Oslo": 0.7}}
    after = {"film": {"Up": 0.6, "Alien": 0.75, "JAWS": 0.801, "Heat": 0.3, "Rocky": 0.9}}
    assert compare(before, after, tolerance=0.01) == {
        "city": Difference([], [Change("Oslo", 0.7, None)], []),
        "film": Difference(
            added=[Change("Rocky", None, 0.9), Change("Heat", None, 0.3)],
            removed=[Change("Login", 0.1, None)],
            changed=[Change("Alien", 0.25, 0.75), Change("Up", 0.5, 0.6)],
        ),
    }
