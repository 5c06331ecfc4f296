"""What is known about an entity, as the terms of the paper's five sources."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set

from msgspec import Struct, structs

from streamnem.text.mentions.lexicon import CHINESE, Topic, Word, lexicon, split, word, words
from streamnem.text.mentions.reading import Reading, Term, folded, terms_of, words_of

SOURCES = ("own", "encyclopedia", "other_meanings", "related", "linking")
RARE_ZIPF = 2.0  # A name that is rarer than this is never ordinary language.
# What a further word takes from a phrase's frequency: 9 if words were independent, which they are not.
WORD_COST = 7.0
CHINESE_WORD_COST = 8.0
FUNCTION_WORD_ZIPF = 6.05
SMALL_SOURCE = 20  # Terms. A larger source shares more of them with a text by chance.

_PRONOUNS = {"i", "me", "he", "him", "she", "they", "them", "us", "there", "here", "what", "who"}
ENCYCLOPEDIA = re.compile(r"wiki|pedia|baike|encyclop")
_HOST = re.compile(r"(?:[a-z]+://)?(?:www\.)?([^/:?#\s]*)")
_SUFFIX = re.compile(r"(?:\.(?:ac|co|com|edu|gov|net|org))?\.[^.]+$")


class ProfileText(Struct, frozen=True, forbid_unknown_fields=True):
    """Text for each source: one string or several."""

    own: str | list[str] = []
    encyclopedia: str | list[str] = []
    other_meanings: str | list[str] = []
    related: str | list[str] = []
    linking: str | list[str] = []

    def texts(self, source: str) -> list[str]:
        given: str | list[str] = getattr(self, source)
        return [given] if isinstance(given, str) else given


class Description(Struct, frozen=True):
    """An entity as a user describes it."""

    name: str
    kind: str = ""
    full_name: str = ""
    homepage: str = ""
    profile: ProfileText = ProfileText()

    @property
    def is_organisation(self) -> bool:
        """Tell whether it is like the organisations that weights were fitted on. None was Chinese."""
        return bool(self.homepage or (self.full_name and not self.kind)) and not CHINESE.search(self.name)


class Source(Struct, frozen=True, gc=False):
    terms: Set[Term] = frozenset()

    def overlap(self, text: Reading, name: "Name") -> float:
        """Weigh the terms that a text shares with this source. The name itself is no evidence."""
        if not self.terms or self.terms.isdisjoint(text.content.stems):
            return 0.0
        shared = (text.terms.keys() & self.terms) - terms_of(name.words).keys()
        chance = 1 + math.log10(max(len(self.terms) / SMALL_SOURCE, 1)) / 2
        return math.log1p(math.fsum(map(text.terms.__getitem__, shared)) / chance)


_EMPTY = Source()


class Name(Struct, frozen=True, gc=False):
    """A name, and how easily it turns up by chance.

    `ordinariness` is 0 for "Zardoz", about 1 for "Harvest" and about 2 for "Up". `fame` is the same for
    words that are mostly capitalised anyway, such as "Chicago". `rarity` grows as both fall.
    """

    spelling: str
    folded: str
    words: list[Word]
    ordinariness: float
    fame: float
    rarity: float
    is_function_word: bool

    @classmethod
    def of(cls, spelling: str) -> "Name":
        key = folded(spelling)
        phrase = words(key)
        cost = RARE_ZIPF + (WORD_COST if key.isascii() else CHINESE_WORD_COST) * (len(phrase) - 1)
        lower = (sum([each.zipf for each in phrase]) - cost) / 2
        either = (sum([max(each.zipf, each.capital_zipf) for each in phrase]) - cost) / 2
        fame = max(either, 0) if either > lower else 0
        function_word = key in _PRONOUNS or (len(phrase) == 1 and phrase[0].zipf >= FUNCTION_WORD_ZIPF)
        return cls(spelling, key, phrase, max(lower, 0), fame, min(max(1 - either, 0), 2), function_word)


class Profile(Struct, frozen=True, gc=False):
    """`sources` follows `SOURCES`. `full_name` is folded and unspaced, and empty if it adds nothing."""

    name: Name
    kind: str
    sources: tuple[Source, ...]
    topic: Topic
    other_topics: tuple[Topic, ...] = ()
    full_name: str = ""
    host: str = ""


def describe(entity: Description) -> Profile:
    """Build a profile from nothing but a user's description."""
    name = Name.of(entity.name)
    host = host_of(entity.homepage)
    if ENCYCLOPEDIA.search(host) and "".join(split(name.folded)) not in host:
        host = ""
    texts = {source: list(map(words_of, entity.profile.texts(source))) for source in SOURCES}
    qualifier = without(name, words_of(entity.full_name))
    label = [*qualifier, *_host_words(host, name), *words_of(entity.kind)]
    prose = {
        source: Counter(without(name, (w for text in texts[source] for w in text))) for source in SOURCES
    }
    against = prose.pop("other_meanings")
    texts["own"].append(label)
    return Profile(
        name,
        entity.kind,
        sources_of({source: terms_in(found) for source, found in texts.items()}),
        Topic(Counter(label), sum(prose.values(), Counter())),
        (Topic(against),) if against else (),
        "".join(split(folded(entity.full_name))) if qualifier else "",
        host,
    )


def with_namesakes(profiles: list[Profile]) -> list[Profile]:
    """Make each entity's evidence count against the other entities of the same name."""
    if len(profiles) == 1:
        return profiles
    return [_against(own, [other for other in profiles if other is not own]) for own in profiles]


def _against(profile: Profile, others: list[Profile]) -> Profile:
    terms = {source: set(found.terms) for source, found in zip(SOURCES, profile.sources, strict=True)}
    for other in others:
        for source, found in zip(SOURCES, other.sources, strict=True):
            if source != "other_meanings":
                terms["other_meanings"].update(found.terms)
    topics = (*profile.other_topics, *(other.topic for other in others))
    return structs.replace(profile, sources=sources_of(terms), other_topics=topics)


def sources_of(terms: Mapping[str, Set[Term]]) -> tuple[Source, ...]:
    """Make a source of each set of terms, less those that speak both for and against."""
    if not (against := terms.get("other_meanings")):
        return tuple([Source(terms[source]) if source in terms else _EMPTY for source in SOURCES])
    both = set[Term]().union(*(found & against for found in terms.values() if found is not against))
    return tuple(Source(terms.get(source, frozenset()) - both) for source in SOURCES)


def terms_in(texts: Iterable[list[Word]]) -> set[Term]:
    return set[Term]().union(*map(terms_of, texts))


def without(name: Name, text: Iterable[Word]) -> list[Word]:
    return [each for each in text if each not in name.words]


def host_of(url: str) -> str:
    found = _HOST.match(url.strip().lower())
    return found[1] if found else ""


def site_label(host: str) -> str:
    """`shop.blue-fern.co.uk` gives `bluefern`."""
    return _SUFFIX.sub("", host).rpartition(".")[2].replace("-", "")


def _host_words(host: str, name: Name) -> list[Word]:
    """`fernmobilephones.com` says "mobile" and "phones" of Fern."""
    found = []
    known = lexicon().rows
    for rest in site_label(host).split("".join(split(name.folded)) or " "):
        cuts = ([rest[:at], rest[at:]] for at in range(len(rest) - 3, 2, -1))
        parts = [rest] if rest in known else next((c for c in cuts if known.keys() >= set(c)), [rest])
        found += [word(part) for part in parts if len(part) > 2]
    return found
