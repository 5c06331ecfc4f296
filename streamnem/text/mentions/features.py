"""What the general classifier sees of a mention. No feature depends on which name it is."""

import re
from collections.abc import Sequence

import numpy as np
import rjieba
from msgspec import Struct
from numpy.typing import NDArray

from streamnem.text.mentions.lexicon import DIMENSIONS, HAN, Topic, centre, split, words
from streamnem.text.mentions.profiles import SOURCES, Profile, site_label, without
from streamnem.text.mentions.reading import Reading, words_of

Matrix = NDArray[np.float64]

NAME_FEATURES = (
    *("several words", "has a longer full name", "owns its domain"),
    *("ordinariness", "fame", "rarity", "name on topic"),
)
FORM_FEATURES = (
    *("hidden", "lower case", "upper case", "capitalised", "quoted", "tagged", "cuts a word", "headline"),
    *("ordinary in lower case", "ordinary with an idle capital", "ordinary without case", "grammar"),
    *("after a capital", "before a capital", "beside a capital in a headline"),
    *("after a determiner", "after a preposition", "before a determiner"),
    *("before a number", "before a verb", "possessive"),
)
CONTEXT_FEATURES = (
    *("full name", "own host", "link"),
    *("topic", "topic nearby", "other topic", "other topic nearby", *SOURCES),
)
FEATURES = (*NAME_FEATURES, *FORM_FEATURES, *CONTEXT_FEATURES)
WORDING_FEATURES = 3 * DIMENSIONS

WINDOW = 24  # Characters kept on each side of a mention.
NEARBY = 3  # Words on each side that count as next to it.
HEADLINE_CAPITALS = 0.6
TOPIC_WORDS = 3  # Only the nearest words count, so that a long text is not near to everything.

_QUOTES = dict(zip("\"'“‘«《〈「『【*_", "\"'”’»》〉」』】*_", strict=True))
_CHINESE = re.compile(f"[{HAN}]")
_MID_SENTENCE = re.compile(rf"(?:[\w,;&)] |[(/{HAN}])$")
_CAPITAL_BEFORE = re.compile(r"[\w,] [A-Z][a-z]+ $")
_CAPITAL_AFTER = re.compile(r"[ -]([A-Z]\w+)")
_NUMBER_AFTER = re.compile(r" \w*\d")
_VERB_AFTER = re.compile(r" (?:is|was|has|had|does|did|will|\w{3,}ed)(?:n.t)?\b|是|这[部本首款个]")
_DETERMINERS = {"a", "an", "the", "my", "your", "his", "her", "our", "their", "this", "that", "some", "no"}
_PREPOSITIONS = {"about", "at", "by", "for", "from", "in", "of", "on", "with"}
_GRAMMAR = FORM_FEATURES.index("grammar")
_NO_CONTEXT = (0.0,) * len(CONTEXT_FEATURES)
_HIDDEN = (1.0, *[0.0] * (len(FORM_FEATURES) - 1))


class Candidate(Struct, frozen=True, gc=False):
    """A passage, and an entity that it may mean. `mention` is empty if the name is inside a word or link."""

    text: Reading
    profile: Profile
    before: str = ""
    mention: str = ""
    after: str = ""

    @classmethod
    def around(cls, text: Reading, span: tuple[int, int] | None, profile: Profile) -> "Candidate":
        if span is None:
            return cls(text, profile)
        start, end = text.original(*span)
        before, after = text.text[max(start - WINDOW, 0) : start], text.text[end : end + WINDOW]
        return cls(text.passage(start, end), profile, before, text.text[start:end], after)


def features(candidates: Sequence[Candidate]) -> Matrix:
    rows = []
    for each in candidates:
        form = _form(each)
        # An unmarked "it" is a pronoun whatever the text is about.
        rows.append(_name(each.profile) + form + (_NO_CONTEXT if form[_GRAMMAR] else _context(each)))
    return np.array(rows, np.float64).reshape(len(rows), len(FEATURES))


def wording(candidates: Sequence[Candidate]) -> Matrix:
    """Return the meanings of the whole text, of the word before the mention and of the word after it."""
    rows = np.zeros((len(candidates), WORDING_FEATURES))
    for row, candidate in zip(rows, candidates, strict=True):
        before, after = candidate.before, candidate.after
        own = candidate.profile.sources[0].terms
        previous = words_of(before)[-1:] if before[-2:-1].isalnum() else []
        following = words_of(after)[:1] if after[1:2].isalnum() else []
        sides = ([each for each in side if each.stem not in own] for side in (previous, following))
        groups = (without(candidate.profile.name, candidate.text.content.words), *sides)
        row[:] = np.concatenate([centre((each, 1) for each in group) for group in groups])
    return rows


def _name(profile: Profile) -> tuple[float, ...]:
    name = profile.name
    owns_domain = bool(profile.host) and site_label(profile.host) == "".join(split(name.folded))
    described = len(name.words) > 1, bool(profile.full_name), owns_domain
    if profile.host or profile.full_name:  # These tell better than a word list how contested the name is.
        return *described, 0, 0, 0, 0
    on_topic = name.fame and name.fame * max(profile.topic[each.row] for each in name.words)
    return *described, name.ordinariness, name.fame, name.rarity, on_topic


def _form(candidate: Candidate) -> tuple[float, ...]:
    """How the name is written, and what stands next to it."""
    if not candidate.mention:
        return _HIDDEN
    before, mention, after = candidate.before, candidate.mention, candidate.after
    profile, name = candidate.profile, candidate.profile.name
    lower = mention.islower() and not (profile.kind and name.spelling.islower())
    capital = mention != mention.lower()
    headline = capital and _is_headline(candidate)
    capitalised = capital and not headline and _needless_capital(before, mention)
    quoted = _is_quoted(before, after)
    unmarked = 0 if capitalised or quoted else name.ordinariness
    previous = before[:-1].rpartition(" ")[2] if before.endswith(" ") else ""
    after_capital = previous.istitle() and bool(_CAPITAL_BEFORE.search(before))
    following = _CAPITAL_AFTER.match(after)
    before_capital = following is not None and following[1].lower() not in profile.full_name
    return (
        *(False, lower, mention.isupper() and not (profile.kind and name.spelling.isupper())),
        *(capitalised, quoted, before.endswith(("#", "@"))),
        *(not mention.isascii() and _cuts_a_word(before, mention, after), headline),
        *(unmarked * lower, unmarked * capital, unmarked * (not lower and not capital)),
        unmarked > 0 and name.is_function_word,
        *(after_capital, before_capital, headline * (after_capital + before_capital)),
        *(previous.lower() in _DETERMINERS, previous.lower() in _PREPOSITIONS),
        after[1:].partition(" ")[0].lower() in _DETERMINERS,
        *(bool(_NUMBER_AFTER.match(after)), bool(_VERB_AFTER.match(after)), after[:2] in ("'s", "’s")),
    )


def _is_quoted(before: str, after: str) -> bool:
    return _QUOTES.get(before[-1:]) == after.lstrip(",.!?")[:1]


def _is_headline(candidate: Candidate) -> bool:
    """Tell whether most of the other words start with a capital too."""
    own = candidate.mention.split(" ")[not candidate.before :]
    others = candidate.text.text.count(" ") - len(own)
    capitals = candidate.text.content.capitals - sum([part[:1].isupper() for part in own])
    return others >= 2 and capitals >= HEADLINE_CAPITALS * others


def _needless_capital(before: str, mention: str) -> bool:
    """Tell whether the mention has a capital that the start of a sentence does not explain."""
    inner = mention[1:] != mention[1:].lower() and not mention.isupper()
    return inner or (mention != "I" and bool(_MID_SENTENCE.search(before[-2:])))


def _cuts_a_word(before: str, mention: str, after: str) -> bool:
    """Tell whether Chinese segmentation runs a word across an end of the mention."""
    if not _CHINESE.search(mention):
        return False
    before, after = before[-4:], after[:4]
    text = (before + mention + after).encode(errors="replace").decode()
    ends = {0, *(end for _, _, end in rjieba.tokenize(text, hmm=False))}
    return not ends >= {len(before), len(before) + len(mention)}


def _context(candidate: Candidate) -> tuple[float, ...]:
    """What the rest of the text shares with the profile."""
    text, profile = candidate.text, candidate.profile
    own = {each.row for each in profile.name.words}
    rows = text.content.rows - own
    beside = words(candidate.before.lower())[-NEARBY:] + words(candidate.after.lower())[:NEARBY]
    nearby = {each.row for each in beside} - own
    others = [_nearness(topic, rows, nearby) for topic in profile.other_topics]
    return (
        bool(profile.full_name) and profile.full_name in "".join(text.content.spellings),
        bool(profile.host) and any(f".{host}".endswith(f".{profile.host}") for host in text.hosts()),
        bool(text.linked),
        *_nearness(profile.topic, rows, nearby),
        *(max(others) if others else (0, 0)),
        *[source.overlap(text, profile.name) if source.terms else 0 for source in profile.sources],
    )


def _nearness(topic: Topic, rows: set[int], nearby: set[int]) -> tuple[float, float]:
    """Return how near the text is to a topic, and how near the words next to the mention are."""
    nearest = sorted(map(topic.__getitem__, rows))[-TOPIC_WORDS:]
    return sum(nearest) ** 0.5, max(map(topic.__getitem__, nearby), default=0)
