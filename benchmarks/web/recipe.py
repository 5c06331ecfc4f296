"""What to simulate."""

from dataclasses import dataclass

CLASSES = ("star", "film", "tv", "song", "game")
# With fewer, a site has too few pages for its template to show.
MIN_PAGES_A_CLASS = 1_000


@dataclass(frozen=True)
class Recipe:
    """The settings of one web. Equal recipes give equal files."""

    pages: int = 50_000
    language: str = "en"
    seed: int = 0
    classes: int = len(CLASSES)
    seeds_a_class: int = 20
    common_seeds: bool = False
    giant_site: bool = False
    one_page_hosts: bool = False

    def __post_init__(self) -> None:
        if self.language not in ("en", "zh"):
            raise ValueError(f"There is no language {self.language!r}. Choose en or zh.")
        if self.classes < len(CLASSES):
            raise ValueError(f"Ask for at least {len(CLASSES)} classes.")
        if self.pages < (least := self.classes * MIN_PAGES_A_CLASS):
            raise ValueError(f"{self.classes} classes need at least {least:,} pages. Ask for more pages.")
        if self.seeds_a_class < 1:
            raise ValueError("Ask for at least one seed a class.")
