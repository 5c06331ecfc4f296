"""The simulated web: the classes, their sites and the wiki."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from urllib.parse import quote

from benchmarks.web.catalogue import Catalogue, draw_catalogue
from benchmarks.web.chinese import CHINESE
from benchmarks.web.english import ENGLISH
from benchmarks.web.language import Kind
from benchmarks.web.names import Namer, Stock
from benchmarks.web.recipe import CLASSES, Recipe
from benchmarks.web.sections import Record, Section
from benchmarks.web.templates import SUBDOMAIN_URL, draw_site, draw_template, url_shapes

# Shares of all pages. The clutter around the names' pages brings these two to 30%.
ENTRY_SHARE = 0.195
WIKI_SHARE = 0.06
# Shares of the wiki's pages: names that the classes' own sites have too, and names that they lack.
WIKI_KNOWN_SHARE = 0.35
WIKI_ONLY_SHARE = 0.05
# The share of a class's names that are also films.
FILM_HOMONYMS = {"tv": 0.12, "song": 0.03, "game": 0.03}


@dataclass(frozen=True)
class EntityClass:
    label: str
    kind: Kind
    stock: Stock
    catalogue: Catalogue
    sections: list[Section]
    on_wiki: list[str]

    def live_names(self) -> list[str]:
        return list(dict.fromkeys(name for section in self.sections for name in section.live_names()))


class World:
    """Everything that is true of one web, before it is crawled."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.namer = Namer(ENGLISH if recipe.language == "en" else CHINESE, Random(recipe.seed))
        self.wiki = draw_site(self.namer)
        self.wiki_pages = int(recipe.pages * WIKI_SHARE)
        self.classes: dict[str, EntityClass] = {}
        for number in range(recipe.classes):
            label = CLASSES[number] if number < len(CLASSES) else f"class{number + 1}"
            self.classes[label] = self._draw_class(label)
        stars = self.classes["star"].live_names()
        self.singers = self.namer.rng.sample(stars, len(stars) // 3)

    def wiki_records(self) -> Iterator[Record]:
        """Yield one template's pages for every class, and for many things of no class."""
        namer = self.namer
        entries: dict[str, None] = {}
        for entity_class in self.classes.values():
            for name in entity_class.on_wiki:
                entries[f"{name} ({entity_class.kind.sections[0]})" if name in entries else name] = None
        names = [*entries, *(namer.fresh("thing") for _ in range(self.wiki_pages - len(entries)))]
        namer.rng.shuffle(names)
        brand = namer.phrase("brand")
        for name in names:
            url = f"https://www.{self.wiki.domain}/wiki/{quote(name.replace(' ', '_'), safe='():,')}"
            yield Record(url, namer.language.wiki.format(name=name, brand=brand))

    def _draw_class(self, label: str) -> EntityClass:
        namer, recipe = self.namer, self.recipe
        kind = namer.language.kinds[label] if label in CLASSES else self._invent_kind()
        stock = Stock(namer, kind.forms, everyday=not recipe.common_seeds)
        if label in FILM_HOMONYMS:
            stock.borrow(self.classes["film"].live_names(), FILM_HOMONYMS[label])
        catalogue = draw_catalogue(namer, stock, recipe, int(recipe.pages * ENTRY_SHARE / recipe.classes))
        entity_class = EntityClass(
            label, kind, stock, catalogue, self._draw_sections(label, kind, catalogue), []
        )
        # A name on several sites is better known, and so likelier to be on the wiki.
        listed = [name for section in entity_class.sections for name in section.names]
        pages = self.wiki_pages / recipe.classes
        known = dict.fromkeys(namer.rng.sample(listed, int(pages * WIKI_KNOWN_SHARE)))
        return replace(entity_class, on_wiki=[*known, *stock.take(int(pages * WIKI_ONLY_SHARE))])

    def _draw_sections(self, label: str, kind: Kind, catalogue: Catalogue) -> list[Section]:
        namer, rng = self.namer, self.namer.rng
        shapes, headings = url_shapes(namer), rng.sample(kind.headings, len(kind.headings))
        if label in ("star", "game"):
            shapes[rng.randrange(len(catalogue.holdings)) % len(shapes)] = SUBDOMAIN_URL
        sections = []
        for number, holding in enumerate(catalogue.holdings):
            # One site has both films and TV, in sibling sections.
            shared = (label, number) == ("tv", 1)
            film = self.classes["film"].sections[1].template if shared else None
            site = film.site if film else draw_site(namer)
            shape, heading = shapes[number % len(shapes)], headings[number % len(headings)]
            section = Section(draw_template(namer, site, kind, shape, heading), holding.names)
            section.clutter(rng, set(catalogue.seeds))
            sections.append(section)
        return sections

    def _invent_kind(self) -> Kind:
        """Return a class beyond the paper's five, with a word of its own on its sites."""
        namer = self.namer
        word, space = namer.fresh("brand"), namer.language.space
        headings = ("{name}", "{name} ({year})", f"{{name}}{space}{word}", f"{word}: {{name}}")
        model = namer.language.kinds[namer.pick(("star", "film", "game"))]
        return replace(
            model, paths=(namer.coin(ENGLISH.syllables).lower(),), sections=(word,), headings=headings
        )
