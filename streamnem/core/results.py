"""What a rescoring publishes: entities, hybrid patterns and a summary of each class."""

from typing import Literal

from msgspec import Struct, field

from streamnem.core.text_patterns import TextPattern

SCORE_SCALE = 10_000  # Scores have four decimals.


class Example(Struct, frozen=True, gc=False):
    """A page that holds a name at `title[start:end]`."""

    url: str
    title: str
    start: int
    end: int

    @property
    def name(self) -> str:
        return self.title[self.start : self.end]


class Support(Struct, frozen=True, gc=False, omit_defaults=True):
    """One accepted pattern that extracts a name, from so many pages. The first few have an example."""

    pattern: str
    pages: int
    example: Example | None = None


class Entity(Struct, frozen=True, gc=False, omit_defaults=True):
    """A name in a class. The class and `name_key(name)` identify it.

    `score` combines `inter` (equation 2) and `intra` (equation 4). `round` is the round that first
    extracted it. `supports` has the earliest pattern first, so following the first support's vouchers
    leads back to the user's seeds. It is empty for a name that only the user's `accept` put here.
    """

    label: str = field(name="class")
    name: str
    score: float
    inter: float = 0.0
    intra: float = 0.0
    round: int = 0
    supports: tuple[Support, ...] = ()
    aliases: tuple[str, ...] = ()
    seed: bool = False
    provisional: bool = False


class Row(Struct, frozen=True, gc=False):
    """An entity as JSON lines, CSV and Parquet hold it. `url` is a page that names it."""

    label: str = field(name="class")
    name: str
    score: float
    round: int = 0
    seed: bool = False
    patterns: int = 0
    pages: int = 0
    aliases: tuple[str, ...] = ()
    url: str = ""


class Voucher(Struct, frozen=True, gc=False):
    """A name whose presence spoke for a pattern: one of the user's seeds, or one mined earlier."""

    name: str
    seed: bool


Verdict = Literal["accepted", "weak", "mixed", "general", "diluted", "outdone", "rejected"]

REASONS: dict[Verdict, str] = {
    "accepted": "it extracts known names of this class",
    "weak": "it extracts too few known names to rule out chance",
    "mixed": "it also extracts the names of another class",
    "general": "it is an encyclopedia's, with pages on every kind of thing",
    "diluted": "its known names all come from a narrower pattern's pages",
    "outdone": "a better-supported pattern reads the same pages",
    "rejected": "the user rejected it, its site, or too many of its names",
}


class Pattern(Struct, frozen=True, kw_only=True):
    """A hybrid pattern, accepted or not.

    `url` shows the slots as `*`, and `url_regex` matches a page's whole address. `score` combines
    `inter` (equation 1) and `intra` (equation 3). It extracts `names` names, of which `seeds` are the
    user's and `known` were mined on other sites. `decides` is how many entities would come or go if its
    verdict were reversed. `round` is when it was accepted, or 0.
    """

    id: str
    label: str = field(name="class")
    site: str
    url: str
    url_regex: str
    text: str
    cuts: TextPattern
    verdict: Verdict
    score: float
    inter: float
    intra: float
    round: int
    pages: int
    names: int
    seeds: int
    known: int
    decides: int
    vouchers: tuple[Voucher, ...]
    examples: tuple[Example, ...]


class ClassSummary(Struct, frozen=True, kw_only=True):
    """`sites` has the sites that supplied most names, and `unmatched` some seeds that no pattern extracts."""

    label: str = field(name="class")
    names: int
    seeds: int
    patterns: int
    site_count: int
    sites: dict[str, int]
    best: tuple[str, ...]
    unmatched_count: int
    unmatched: tuple[str, ...]
    names_by_round: tuple[int, ...]
    advice: str = ""
