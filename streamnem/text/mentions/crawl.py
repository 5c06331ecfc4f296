"""Profiles of mined entities, from the crawl's own pages. Each is built when its name is first seen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation
from msgspec import Struct

from streamnem.core.pages import Page
from streamnem.core.results import Entity, Example
from streamnem.text.mentions.lexicon import Topic, Word, split, word
from streamnem.text.mentions.profiles import (
    ENCYCLOPEDIA,
    SOURCES,
    Description,
    Name,
    Profile,
    host_of,
    site_label,
    sources_of,
    terms_in,
    with_namesakes,
    without,
)
from streamnem.text.mentions.reading import Reading, Term, folded, terms_of, words_of

WHOLE_CLASS = "*"  # As the name of a user's profile, it stands for every member of the class.
MEMBERS_SAMPLED = 300
TEMPLATE_SHARE = 0.2  # A word in this share of a site's pages of a class comes from its template.
PAGES_A_NAME = 12
PROFILES_CACHED = 100_000
DISTINCTIVE = 1.8  # From this rarity up, a title that holds the name is taken to mean the entity.
ON_TOPIC = 0.6  # Otherwise one of its words must be this near to the class.


class _Class(Struct, frozen=True):
    """`template` has the stems that its sites repeat, and `related` those that describe the class."""

    topic: Topic
    related: set[Term]
    template: set[str]


class Gazetteer:
    """The mined names, and the profiles of the entities that bear each."""

    def __init__(
        self, entities: Iterable[Entity], pages: Iterable[Page], added: Iterable[Description]
    ) -> None:
        self._members: dict[str, list[Entity]] = defaultdict(list)
        self._bearers: dict[str, dict[str, Entity]] = defaultdict(dict)
        for entity in entities:
            self._members[entity.label].append(entity)
            self._bearers[folded(entity.name)][entity.label] = entity
            for alias in entity.aliases:
                self._bearers[folded(alias)].setdefault(entity.label, entity)
        self._names = [name for name in self._bearers if name]
        self._automaton = AhoCorasick(self._names, implementation=Implementation.ContiguousNFA)
        self._added = {(folded(each.name), each.kind): _added_terms(each) for each in added}
        self._naming = self._pages_by_name(pages)
        self._class = cache(self._build_class)
        self.profiles = lru_cache(PROFILES_CACHED)(self._build_profiles)

    def spans(self, text: Reading) -> Iterator[tuple[str, int, int]]:
        """Yield each folded name that stands in the text, overlapping ones too."""
        for number, start, end in self._automaton.find_matches_as_indexes(text.folded, overlapping=True):
            if text.stands_alone(start, end):
                yield self._names[number], start, end

    def entity(self, name: str, label: str) -> Entity:
        return self._bearers[name][label]

    def knows(self, entity: Description) -> bool:
        labels = self._members if entity.name == WHOLE_CLASS else self._bearers.get(folded(entity.name), {})
        return entity.kind in labels or (bool(labels) and not entity.kind and entity.name != WHOLE_CLASS)

    def _pages_by_name(self, pages: Iterable[Page]) -> dict[str, list[Page]]:
        naming: dict[str, list[Page]] = defaultdict(list)
        unspaced = {name.replace(" ", ""): name for name in self._names}
        for page in pages:
            names = {name for name, _, _ in self.spans(Reading(page.title))}
            if owner := unspaced.get(site_label(page.site)):
                names.add(owner)
            for name in names:
                if len(naming[name]) < PAGES_A_NAME:
                    naming[name].append(page)
        return dict(naming)

    def _build_class(self, label: str) -> _Class:
        members = self._members[label]
        by_host: dict[str, list[set[str]]] = defaultdict(list)
        for member in members[:: -(-len(members) // MEMBERS_SAMPLED)]:
            name = split(folded(member.name))
            for page in _examples(member):
                path = page.url.partition("://")[2].partition("/")[2]
                spellings = split(folded(f"{_around(page)} {path}"))
                by_host[host_of(page.url)].append({s for s in spellings if s.isalpha() and s not in name})
        template: set[str] = set()
        described: Counter[Word] = Counter()
        for host, pages in sorted(by_host.items()):
            for spelling, count in sorted(Counter(s for page in pages for s in page).items()):
                if count >= max(2, TEMPLATE_SHARE * len(pages)):
                    template.add(word(spelling).stem)
                    if len(spelling.encode()) > 3 and spelling not in site_label(host):
                        described[word(spelling)] += count
        named = words_of(label)
        related = terms_in([each] for each in [*named, *described])
        return _Class(
            Topic(Counter(named), Counter(named), described), related, template
        )  # The label counts twice.

    def _build_profiles(self, name: str) -> list[Profile]:
        bearers = sorted(self._bearers[name].values(), key=lambda entity: (-entity.score, entity.label))
        return with_namesakes([self._build_profile(name, entity) for entity in bearers])

    def _build_profile(self, key: str, entity: Entity) -> Profile:
        name = Name.of(entity.name if folded(entity.name) == key else _alias(entity, key))
        own_class = self._class(entity.label)
        terms: dict[str, Set[Term]] = {"related": own_class.related}
        for source, text in self._evidence(name, entity):
            if found := terms_of([each for each in text if each.stem not in own_class.template]):
                terms[source] = found.keys() | terms.get(source, ())
        for about in ((key, entity.label), (key, ""), (WHOLE_CLASS, entity.label)):
            for source, given in self._added.get(about, {}).items():
                terms[source] = given.union(terms.get(source, ()))
        return Profile(name, entity.label, sources_of(terms), own_class.topic)

    def _evidence(self, name: Name, entity: Entity) -> Iterator[tuple[str, list[Word]]]:
        """Yield the words of each page that bears on an entity, with the source that it belongs to."""
        for example in _examples(entity):
            source = "encyclopedia" if ENCYCLOPEDIA.search(host_of(example.url)) else "own"
            yield source, words_of(_around(example))
        if not (pages := self._naming.get(name.folded)):
            return
        bearers = self._bearers[name.folded].values()
        read = {host_of(example.url) for bearer in bearers for example in _examples(bearer)}
        topic = self._class(entity.label).topic
        distinctive = len(bearers) == 1 and name.rarity >= DISTINCTIVE
        for page in pages:
            if (host := host_of(page.url)) not in read:
                text = without(name, words_of(page.title))
                meant = distinctive or any(topic[each.row] >= ON_TOPIC for each in text)
                if found := _source(page, name, meant):
                    yield found, [each for each in text if each.stem not in host]


def _source(page: Page, name: Name, meant: bool) -> str | None:
    """Place a page that supplied no name. `meant` says that its title seems to be about the entity."""
    if ENCYCLOPEDIA.search(host_of(page.url)) and folded(page.title).startswith(name.folded):
        return "encyclopedia" if meant else "other_meanings"
    if not meant:
        return None
    return "own" if site_label(page.site) == name.folded.replace(" ", "") else "linking"


def _added_terms(entity: Description) -> dict[str, set[Term]]:
    return {source: terms_in(map(words_of, entity.profile.texts(source))) for source in SOURCES}


def _examples(entity: Entity) -> list[Example]:
    return [support.example for support in entity.supports if support.example]


def _around(page: Example) -> str:
    return f"{page.title[: page.start]} {page.title[page.end :]}"


def _alias(entity: Entity, key: str) -> str:
    return next(alias for alias in entity.aliases if folded(alias) == key)
