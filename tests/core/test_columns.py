"""Steps on whole arrays give what the plain step on each item gives."""

from collections import Counter

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from streamnem.core.examples import example_of, locate
from streamnem.core.names import STRAY, fold, name_key
from streamnem.core.rescoring.spellings import Spellings
from streamnem.core.runs import factorize, stable_order
from streamnem.core.texts import Texts, to_lines
from streamnem.feeds.titles import clean_title

# Few letters make long common beginnings. The others fold to more or fewer characters, or are wide.
PIECES = ["a", "A", "abcdefgh", " ", ",", "é", "e\u0301", "ß", "½", "İ", "中", "ᄀ", "ᅡ", "ｶ", "ﾞ", "¨", "😀"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
TITLES = TEXTS.map(clean_title).filter(bool)


def texts_of(strings):
    return Texts.of_lines(to_lines(strings))


def numbered(values):
    ordered = sorted(set(values))
    return [values.index(value) for value in ordered], [ordered.index(value) for value in values]


@given(st.lists(st.integers(0, 9) | st.integers(2**64 - 9, 2**64 - 1)))
def test_values_are_numbered_in_order_though_they_differ_only_in_their_last_bits(values):
    assert tuple(own.tolist() for own in factorize(np.array(values, np.uint64))) == numbered(values)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2**31 - 1)), min_size=1))
def test_rows_are_ordered_by_their_columns(rows):
    assert stable_order(*np.array(rows).T).tolist() == sorted(range(len(rows)), key=rows.__getitem__)


@given(st.lists(TEXTS))
def test_texts_are_numbered_in_sorted_order(strings):
    assert tuple(own.tolist() for own in texts_of(strings).factorize()) == numbered(strings)


@given(st.lists(TEXTS, min_size=1), st.data())
def test_texts_are_gathered_in_any_order(strings, data):
    rows = data.draw(st.lists(st.integers(0, len(strings) - 1)))
    assert texts_of(strings).take(np.array(rows, np.intp)).lines() == to_lines(strings[row] for row in rows)


@given(st.lists(TEXTS))
def test_texts_share_a_hash_only_if_equal(strings):
    hashes = texts_of(strings).hashes().tolist()
    assert len(set(hashes)) == len(set(strings)) == len(set(zip(hashes, strings, strict=True)))


@given(st.lists(TITLES, min_size=1, max_size=4))
def test_names_are_located_in_all_titles_as_in_one(titles):
    spans = [
        (row, start, end)
        for row, folded in enumerate(map(fold, titles))
        for end in range(len(folded) + 1)
        for start in range(end)
        if folded[start:end].strip(STRAY)
    ]
    rows, starts, ends = np.array(spans, np.intp).reshape(-1, 3).T
    examples = [example_of("", titles[row], start, end) for row, start, end in spans]
    assert locate(texts_of(titles), rows, starts, ends).strings() == [e.name for e in examples]
    assert (starts.tolist(), ends.tolist()) == ([e.start for e in examples], [e.end for e in examples])


@given(st.lists(TITLES))
@example(["UP", "up", "Up", "Up", "up"])
def test_a_key_has_its_commonest_spelling_and_else_the_users(spelt):
    given_names = {"up": "uP", "a": "A"}
    commonest = {name_key(name): name for name, _ in reversed(Counter(spelt).most_common())}
    spellings = Spellings(texts_of(spelt), given_names)
    found = zip(spellings.keys.strings(), spellings.names.strings(), strict=True)
    assert list(found) == sorted((given_names | commonest).items())
