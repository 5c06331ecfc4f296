"""Finding mentions with what a state folder holds."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from streamnem.tables.state import State
from streamnem.text.extra import text_extra

if TYPE_CHECKING:
    from streamnem.text.mentions.finder import Finder
    from streamnem.text.mentions.general import Model
    from streamnem.text.mentions.profiles import Description

MAX_PAGES = 500_000  # Stored pages read for profiles, so that a large crawl still starts in seconds.


def build_finder(
    state: State,
    *,
    stored_pages: bool = True,
    added: Iterable["Description"] = (),
    model: "Model | None" = None,
) -> "Finder":
    """Build a finder over the current generation. Leave out stored pages where the state has only a share."""
    with text_extra("Finding mentions"):
        from streamnem.text.mentions.finder import Finder

    pages = (page for _, found in state.sites.pages() for page in found) if stored_pages else ()
    return Finder(state.generations.current().entities(), islice(pages, MAX_PAGES), added, model)
