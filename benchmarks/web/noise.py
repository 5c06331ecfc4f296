"""Endless streams of pages that hold no entity of a seeded class."""

from collections.abc import Iterator
from itertools import count

from benchmarks.web.english import ENGLISH
from benchmarks.web.names import Namer, slug
from benchmarks.web.sections import Record
from benchmarks.web.templates import Site, Template, draw_site, draw_template, url_shapes

MENTION_SHARE = 0.08
PAGES_A_NEWS_SITE = 400
PAGES_A_SHOP = 5_000
# Books are an unseeded class whose names are drawn as those of films are, and this many are also films.
FILMED_BOOK_SHARE = 0.08

NEWS_URLS = (
    "https://www.{domain}/news/{{0}}.html",
    "https://{domain}/{{2}}/{{3:02d}}/{{1}}-{{0}}/",
    "https://blog.{domain}/posts/{{1}}-{{0:x}}",
    "http://www.{domain}/article.php?id={{0}}",
    "https://news.{domain}/{{2}}-{{3:02d}}/doc-{{0:x}}.shtml?utm_source=feed",
)
GIANT_URLS = ("https://www.{}/video/{}", "https://forum.{}/thread-{}-1.html", "https://www.{}/post?id={}")


class Noise:
    """News, blogs, one-page hosts and the templated sites of other kinds."""

    def __init__(self, namer: Namer, pages: int, mentioned: list[str]) -> None:
        self._namer, self._pages, self._mentioned = namer, pages, mentioned

    def headlines(self) -> Iterator[tuple[str, str]]:
        """Yield headlines, some of which mention a name, each with a URL slug."""
        namer, rng, space = self._namer, self._namer.rng, self._namer.language.space
        # Three ready-made parts give variety at a fraction of the cost of drawing each word.
        size = min(self._pages // 4, 30_000)
        openings, middles, endings = (
            [namer.phrase(part) for _ in range(size)] for part in ("opening", "middle", "ending")
        )
        slugs = [slug(middle) if namer.language is ENGLISH else "a" for middle in middles]
        while True:
            for opening, middle, ending in zip(
                rng.choices(openings, k=256),
                rng.choices(range(size), k=256),
                rng.choices(endings, k=256),
                strict=True,
            ):
                if rng.random() < MENTION_SHARE:
                    name = self._mentioned[int(rng.random() ** 3 * len(self._mentioned))]
                    opening = namer.pick(namer.language.mentions).format(name)
                yield f"{opening}{space}{middles[middle]}{space}{ending}", slugs[middle]

    def news(self) -> Iterator[Record]:
        namer, chance = self._namer, self._namer.rng.random
        sites = [draw_site(namer) for _ in range(10 + self._pages // PAGES_A_NEWS_SITE // 3)]
        urls = [namer.pick(NEWS_URLS).format(domain=site.domain) for site in sites]
        suffixes = [site.separator + site.brand if chance() < 0.7 else "" for site in sites]
        for number, (headline, words) in enumerate(self.headlines(), 10_000):
            site = int(chance() ** 3 * len(sites))
            url = urls[site].format(number, words, 2012 + number % 13, 1 + number % 12)
            yield Record(url, headline + suffixes[site])

    def one_page_hosts(self) -> Iterator[Record]:
        stems = sorted({self._namer.coin(ENGLISH.syllables).lower() for _ in range(1_000)})
        for number, (headline, words) in enumerate(self.headlines()):
            path = ("", words, f"blog/{words}.html")[number % 3]
            yield Record(
                f"https://{stems[number % len(stems)]}{number // len(stems)}.example/{path}", headline
            )

    def giant(self, site: Site) -> Iterator[Record]:
        for number, (headline, _) in enumerate(self.headlines(), 10_000):
            url = GIANT_URLS[number % len(GIANT_URLS)].format(site.domain, number)
            yield Record(url, headline + site.separator + site.brand)

    def shops(self, films: list[str]) -> Iterator[Record]:
        """Yield the pages of sites about books, recipes and products. Sites of one kind share names."""
        namer, chance = self._namer, self._namer.rng.random
        kinds = ("book", "recipe", "product")
        size = min(self._pages // 25, 200_000)
        names = {kind: [namer.fresh(namer.language.kinds[kind].forms) for _ in range(size)] for kind in kinds}
        filmed = namer.rng.sample(films, min(int(size * FILMED_BOOK_SHARE), len(films) // 8))
        names["book"][: len(filmed)] = filmed
        namer.rng.shuffle(names["book"])
        shops = [
            (self._shop(kind), names[kind], count(int(chance() * size)))
            for kind in kinds * (2 + self._pages // PAGES_A_SHOP // 20)
        ]
        while True:
            template, stock, numbers = shops[int(chance() * len(shops))]
            fields = template.fields(number := next(numbers), stock[number % size], [])
            yield Record(template.url.format_map(fields), template.title.format_map(fields))

    def _shop(self, label: str) -> Template:
        namer, kind = self._namer, self._namer.language.kinds[label]
        return draw_template(namer, draw_site(namer), kind, url_shapes(namer)[0], namer.pick(kind.headings))
