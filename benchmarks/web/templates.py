"""How a site builds its URLs and titles."""

from dataclasses import dataclass
from zlib import crc32

from benchmarks.web.english import ENGLISH
from benchmarks.web.language import Kind
from benchmarks.web.names import Namer, slug

ID_URLS = (
    "https://www.{domain}/{path}/{id}",
    "https://{domain}/{path}/{id}/",
    "http://www.{domain}/{path}/{id}.html",
    "https://{path}.{domain}/detail/x{id:07d}",
    "https://www.{domain}/{path}/{code}.shtml",
    "https://www.{domain}/{path}/{year}/{id}.html",
    "http://www.{domain}/{path}.php?id={id}",
    "https://{domain}/view?type={path}&item={code}",
)
SLUG_URLS = (
    "https://www.{domain}/{path}/{slug}",
    "https://{domain}/{path}/{id}/{slug}",
    "https://www.{domain}/{path}/{slug}-{id}/",
)
SUBDOMAIN_URL = "https://{label}.{domain}/"


@dataclass(frozen=True)
class Site:
    domain: str
    brand: str
    separator: str


@dataclass(frozen=True)
class Template:
    """One section of a site. `url` and `title` hold the fields of `fields`."""

    site: Site
    url: str
    title: str
    tab_title: str
    index_url: str
    section: str
    tabs: tuple[str, ...]
    first_id: int

    def fields(self, number: int, name: str, singers: list[str]) -> dict[str, object]:
        """Return what the page of a name is built from. A name has one year and singer on every site."""
        mark = crc32(name.encode())
        identifier = self.first_id + number * 7 + number * number % 7
        fields: dict[str, object] = {"name": name, "id": identifier, "year": 1965 + mark % 60}
        if "{slug}" in self.url:
            fields["slug"] = slug(name)
        elif "{code}" in self.url:
            fields["code"] = f"{identifier * 2654435761 % 16**10:010x}"
        if "{singer}" in self.title:
            fields["singer"] = singers[int((mark / 2**32) ** 3 * len(singers))]
        return fields


def draw_site(namer: Namer) -> Site:
    language = namer.language
    while not namer.claim(domain := namer.coin(ENGLISH.syllables).lower() + ".example"):
        pass
    word = domain.partition(".")[0].capitalize() if language is ENGLISH else namer.phrase("brand")
    return Site(domain, namer.pick(language.brands).format(word), namer.pick(language.separators))


def url_shapes(namer: Namer) -> list[str]:
    """Return, in random order, the URL shapes with the id in the path or the query."""
    shapes = ID_URLS + SLUG_URLS if namer.language is ENGLISH else ID_URLS
    return namer.rng.sample(shapes, len(shapes))


def draw_template(namer: Namer, site: Site, kind: Kind, shape: str, heading: str) -> Template:
    rng, separator = namer.rng, site.separator
    path, section = rng.choice(kind.paths), rng.choice(kind.sections)
    label = "{slug}" if namer.language is ENGLISH else "z{id}"
    url = shape.replace("{domain}", site.domain).replace("{path}", path).replace("{label}", label)
    layouts = (
        ["{}", site.brand],
        ["{}", site.brand],
        ["{}", section, site.brand],
        ["{}", site.brand, rng.choice(namer.language.slogans)],
        [site.brand, "{}"],
        [site.brand, section, "{}"],
    )
    layout = separator.join(rng.choice(layouts))
    tabbed = heading + rng.choice((separator, namer.language.space)) + "{tab}"
    # The folder, or the script, that the pages hang from.
    before_id = url[: url.index("{")]
    index_url = before_id.partition("?")[0] if "?" in before_id else before_id[: before_id.rindex("/") + 1]
    return Template(
        site=site,
        url=url,
        title=layout.format(heading),
        tab_title=layout.format(tabbed),
        index_url=f"https://www.{site.domain}/" if shape == SUBDOMAIN_URL else index_url,
        section=section,
        tabs=kind.tabs,
        first_id=int(10 ** rng.uniform(1, 6)),
    )
