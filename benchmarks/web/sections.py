"""The records that a crawler brings back from one templated section of a site."""

from array import array
from collections.abc import Collection, Iterator
from random import Random

from msgspec import Struct

from benchmarks.web.names import Namer
from benchmarks.web.templates import Template

PAGE, TAB, MIRROR, SOFT_404, INDEX, DRAFT, GONE = VISITS = range(7)

# Records of each sort for each name. Half of the sites have tabs, and half have a mirror.
TAB_SHARE = 0.24
MIRROR_SHARE = 0.10
SOFT_404_SHARE = 0.03
INDEX_SHARE = 0.01
RETITLED_SHARE = 0.02
GONE_SHARE = 0.02

TAB_PATHS = ("details", "more", "extra")


class Record(Struct, omit_defaults=True, gc=False):
    """One line of the feed."""

    url: str
    title: str
    status: int = 200
    fetched_at: str = ""


class Section:
    """The crawl of a list of names on one site: each name's page, and the clutter around those pages."""

    def __init__(self, template: Template, names: list[str], start: int = 0) -> None:
        self.template, self.names, self.start = template, names, start
        self.gone: set[int] = set()
        self._visits = array("q", _coded(PAGE, range(len(names))))

    def __len__(self) -> int:
        return len(self._visits)

    def live_names(self) -> list[str]:
        return [name for number, name in enumerate(self.names) if number not in self.gone]

    def clutter(self, rng: Random, seeds: Collection[str]) -> None:
        """Add tabs, mirrors, error pages, index pages and second visits. No seed's page disappears."""
        count = len(self.names)
        rng.shuffle(self.names)

        def some(share: float) -> int:
            return int(count * share + rng.random())

        changing = [number for number in range(count // 4) if self.names[number] not in seeds]
        gone, rest = changing[: (cut := some(GONE_SHARE))], changing[cut:]
        retitled = rest[: some(RETITLED_SHARE)]
        self.gone = set(gone)
        stable = sorted(set(range(count)) - self.gone - set(retitled))
        visits = _coded(PAGE, stable)
        if rng.random() < 0.5:
            visits += _coded(TAB, rng.sample(stable, some(TAB_SHARE)))
        if rng.random() < 0.5 and "//www." in self.template.url:
            visits += _coded(MIRROR, rng.sample(stable, some(MIRROR_SHARE)))
        # One error page alone could not be told from a name.
        visits += _coded(SOFT_404, range(max(3, some(SOFT_404_SHARE))))
        visits += _coded(INDEX, range(max(1, some(INDEX_SHARE))))
        rng.shuffle(visits)
        third = len(visits) // 3
        early = visits[:third] + _coded(PAGE, gone) + _coded(DRAFT, retitled)
        late = visits[-third:] + _coded(GONE, gone) + _coded(PAGE, retitled)
        rng.shuffle(early)
        rng.shuffle(late)
        self._visits = array("q", early + visits[third:-third] + late)

    def records(self, namer: Namer, forms: str, singers: list[str]) -> Iterator[Record]:
        template, language = self.template, namer.language
        error = namer.pick(language.errors)
        # Some sites put the error where the name would stand.
        error_title = namer.pick((template.title, "{name}" + template.site.separator + template.site.brand))
        for code in self._visits:
            number, visit = divmod(code, len(VISITS))
            fields = template.fields(self.start + number, self.names[number], singers)
            url, title = template.url.format_map(fields), template.title
            if visit == GONE:
                yield Record(url, "", status=404 if number % 3 else 410)
                continue
            if visit == TAB:
                tab = number % len(template.tabs)
                url, title = _tab_url(url, TAB_PATHS[tab]), template.tab_title
                fields["tab"] = template.tabs[tab]
            elif visit == MIRROR:
                url = url.replace("//www.", "//m.")
            elif visit == DRAFT:
                fields["name"] = namer.fresh(forms)
            elif visit == SOFT_404:
                missing = template.fields(2 * len(self.names) + number, namer.fresh(forms), singers)
                url, title, fields["name"] = template.url.format_map(missing), error_title, error
            elif visit == INDEX:
                url = template.index_url + (f"?page={number + 1}" if number else "")
                fields["name"] = language.indexes[template.first_id % len(language.indexes)].format(
                    template.section
                )
                if "singer" in fields:
                    title = "{name}" + template.site.separator + template.site.brand
            yield Record(url, title.format_map(fields))


def _coded(visit: int, numbers: Collection[int]) -> list[int]:
    """Pack visits into integers, since a large web holds millions."""
    return [number * len(VISITS) + visit for number in numbers]


def _tab_url(url: str, tab: str) -> str:
    if "?" in url:
        return f"{url}&tab={tab}"
    stem, dot, extension = url.rpartition(".")
    return f"{stem}/{tab}{dot}{extension}" if extension.endswith("html") else f"{url.rstrip('/')}/{tab}"
