import json
import unicodedata

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from streamnem.cli.main import main
from streamnem.core.pages import Page
from streamnem.core.results import Entity, Example, Support
from streamnem.errors import StreamnemError
from streamnem.text.mentions.finder import Finder
from streamnem.text.mentions.reading import MAX_TEXT, folded

FILMS = ["Casablanca", "Vertigo", "Rear Window", "Pulp Fiction", "Taxi Driver", "Groundhog Day", "Fargo"]
FILMS += ["Toy Story", "Spirited Away", "Amélie", "Up", "Dune", "Don", "Toy Story 3"]
BOOKS = ["Moby Dick", "Jane Eyre", "Bleak House", "Invisible Cities", "Pale Fire", "Neuromancer", "Ulysses"]
BOOKS += ["White Teeth", "Wolf Hall", "Dune"]
CHINESE_FILMS = [
    "大话西游",
    "重庆森林",
    "卧虎藏龙",
    "阳光灿烂的日子",
    "一代宗师",
    "花样年华",
    "芳华",
    "红高粱",
    "过年",
]
CHINESE_BOOKS = ["平凡的世界", "骆驼祥子", "四世同堂", "尘埃落定", "长恨歌", "边城", "呐喊", "红高粱"]
CHINESE_FILMS += ["甜蜜蜜", "无间道"]
CHINESE_BOOKS += ["白鹿原", "穆斯林的葬礼"]
SITES = {
    "film": (FILMS, "https://reels.example/film/{}", "{} - Movie reviews | Reels"),
    "book": (BOOKS, "https://shelf.example/book/{}", "{} | Shelf Books"),
    "电影": (CHINESE_FILMS, "https://yingku.example/dianying/{}", "{}_电影_高清在线观看_影库"),
    "图书": (CHINESE_BOOKS, "https://shucheng.example/shu/{}", "{}_小说在线阅读_书城"),
}


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawl")
    pages, seeds = [], ["class,name"]
    for label, (names, url, title) in SITES.items():
        pages += [{"url": url.format(100 + n), "title": title.format(name)} for n, name in enumerate(names)]
        seeds += [f"{label},{name}" for name in names[:5]]
    (folder / "feed.jsonl").write_text("\n".join(map(json.dumps, pages)))
    (folder / "seeds.csv").write_text("\n".join(seeds), "utf-8")
    mined = run("mine", folder / "feed.jsonl", "--seeds", folder / "seeds.csv", "--state", folder / "state")
    assert mined.exit_code == 0, mined.output
    return folder / "state"


@pytest.fixture
def find(state):
    def mentions(text, *options):
        result = run("mentions", "find", "-", "--state", state, *options, input=text)
        assert result.exit_code == 0, result.output
        return [mention for line in result.stdout.splitlines() for mention in json.loads(line)["mentions"]]

    return mentions


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("We watched Dune at the cinema on Friday.", "Dune", "film"),
        ("The actors in Dune are excellent.", "Dune", "film"),
        ("Dune was filmed in the desert.", "Dune", "film"),
        ("I read Dune on the train.", "Dune", "book"),
        ("The author of Dune wrote five more novels.", "Dune", "book"),
        ("My paperback of Dune is falling apart.", "Dune", "book"),
        ("我们昨晚去影院看了《红高粱》。", "红高粱", "电影"),
        ("红高粱上映那年我才十岁。", "红高粱", "电影"),
        ("我读完了《红高粱》，很喜欢这位作家。", "红高粱", "图书"),
        ("红高粱这本书是他借给我的。", "红高粱", "图书"),
    ],
)
def test_a_film_and_a_book_of_one_name_are_told_apart(find, text, name, label):
    (mention,) = find(text)
    assert (mention["name"], mention["class"]) == (name, label)
    assert mention["probability"] > 0.5 > mention["alternatives"][0]["probability"]


def test_without_a_clue_the_two_classes_share_the_probability(find):
    (mention,) = find('And then there is "Dune".')
    assert mention["probability"] == pytest.approx(mention["alternatives"][0]["probability"], abs=0.15)


@pytest.mark.parametrize(
    "text",
    [
        "Please pick up some milk on the way home.",
        "Prices are up again.",
        "Up the hill stands an old mill.",
        "Up to ten people can sleep here.",
        "Up next: the weather.",
        "I stayed up late to watch a movie.",
        "We gave up on the film halfway through.",
        "Five Ways To Wake Up Early",
        "HURRY UP, WE ARE LATE",
        "Sign Up for our newsletter.",
        "@ann Up early again",
        "Upstairs, the cups are in the cupboard.",
        "Don't film the movie.",
        "See https://reels.example/film/Up for the movie.",
        "我们全家回老家过年。",
        "通过年度考核的员工有奖金。",
    ],
)
def test_ordinary_words_are_left_alone(find, text):
    assert find(text) == []


@pytest.mark.parametrize(
    "text",
    ["We watched Up with the children.", "Up is my favourite animated movie.", 'She cried during "Up".'],
)
def test_an_ordinary_word_is_found_where_it_is_the_name(find, text):
    assert [(mention["text"], mention["class"]) for mention in find(text)] == [("Up", "film")]


def test_the_longest_of_overlapping_names_wins(find):
    assert [m["name"] for m in find("I liked Toy Story 3 more than Toy Story.")] == [
        "Toy Story 3",
        "Toy Story",
    ]


@pytest.mark.parametrize(
    "written", [unicodedata.normalize("NFD", "Amélie"), "Ｐｕｌｐ　Ｆｉｃｔｉｏｎ", "Taxi \n Driver"]
)
def test_a_span_points_into_the_text_as_it_was_given(find, written):
    text = f"🍿 Straße…  we watched {written} at the cinema"
    (mention,) = find(json.dumps({"id": "a", "text": text}))
    assert text[mention["start"] : mention["end"]] == mention["text"] == written


def test_a_no_break_space_is_a_space(find):
    text = "We watched Up with the children."
    assert find(text.replace(" ", "\N{NO-BREAK SPACE}")) == find(text) != []


def test_in_a_long_text_each_mention_is_judged_by_its_own_sentence(find):
    text = (
        "I read Dune in paperback. " + "The weather stayed dry all week. " * 12 + "We watched the film Dune."
    )
    assert [mention["class"] for mention in find(text)] == ["book", "film"]


@pytest.mark.parametrize("name", ["Dune", "*"])
@pytest.mark.parametrize("label", ["film", "book"])
def test_a_users_profile_text_decides_a_doubtful_mention(find, tmp_path, name, label):
    profiles = tmp_path / "profiles.jsonl"
    profiles.write_text(json.dumps({"name": name, "class": label, "profile": {"own": "Quillon"}}))
    (mention,) = find("Quillon adores Dune.", "--profiles", profiles)
    assert (mention["class"], mention["probability"] > 0.7) == (label, True)


def test_a_profile_of_no_mined_entity_is_reported(state, tmp_path):
    profiles = tmp_path / "profiles.jsonl"
    profiles.write_text('{"name": "Dune", "class": "flim"}')
    result = run("mentions", "find", "-", "--state", state, "--profiles", profiles, input="Hello")
    assert "'Dune' is not a mined entity" in result.stderr


def test_the_adaptive_stage_carries_a_clue_from_some_texts_to_others(find):
    texts = [f"We watched the movie Dune with Quillon on day {day}." for day in range(20)]
    texts += [f"I read the novel Dune to Marlow on day {day}." for day in range(20)]
    texts += ['Quillon and "Dune"', 'Marlow and "Dune"']
    assert [mention["class"] for mention in find("\n".join(texts), "--adaptive")[-2:]] == ["film", "book"]


def entity(label, name, url="https://reels.example/1", rest=""):
    return Entity(label, name, 0.9, supports=(Support("p", 1, Example(url, f"{name} {rest}", 0, len(name))),))


def chance(finder, text):
    return finder.find([text], 0)[0][0].probability


@pytest.mark.parametrize(
    ("site", "title", "speaks_for"),
    [
        ("vertigo.example", "The movie: a message from Quillon", True),
        ("openwiki.example", "Vertigo (film by Quillon)", True),
        ("gazette.example", "Quillon on the movie Vertigo", True),
        ("openwiki.example", "Vertigo (Quillon syndrome)", False),
    ],
)
def test_a_stored_page_speaks_for_or_against_the_entity(site, title, speaks_for):
    films, text = [entity("film", "Vertigo")], "Quillon described Vertigo."
    page = Page(site, f"{site}/a", f"https://{site}/a", title, 1)
    change = chance(Finder(films, [page]), text) - chance(Finder(films), text)
    assert (change if speaks_for else -change) > 0.1


def test_words_from_the_pages_of_other_members_speak_for_a_class_with_no_telling_label():
    text = "We saw Vertigo at the cinema."
    others = [entity("c1", name, rest="- movie") for name in FILMS[2:6]]
    alone = [entity("c1", "Vertigo")]
    assert chance(Finder(alone + others), text) > chance(Finder(alone), text) + 0.1


def test_an_empty_result_finds_nothing():
    assert Finder([]).find(["We watched Up.", ""]) == [[], []]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(StreamnemError, match="Split it"):
        Finder([]).find(["a" * (MAX_TEXT + 1)])


FINDER = Finder([entity("film", name) for name in ("Up", "Toy Story", "Amélie", "过年", "C++", "!!!")])
PIECES = st.sampled_from(
    ["Up", "toy", "Story", "Ame\u0301lie", "过年", "C++", "!!!", " ", "\n", "ß", "…", "《"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=20).map("".join)


@given(st.lists(TEXTS, max_size=4))
def test_mentions_spell_their_names_never_overlap_and_ignore_other_texts(texts):
    found = FINDER.find(texts, 0)
    assert found == [FINDER.find([text], 0)[0] for text in texts]
    for text, mentions in zip(texts, found, strict=True):
        ends = [place for mention in mentions for place in (mention.start, mention.end)]
        assert ends == sorted(ends)
        for mention in mentions:
            assert folded(mention.name) in folded(text[mention.start : mention.end])
            assert 0 <= mention.probability <= 1
