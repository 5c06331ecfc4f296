"""An encyclopedia's one template holds the seeds of any class, and with one class seeded no count shows it."""

import re
from collections.abc import Sequence

from streamnem.core.rescoring.brief import Brief
from streamnem.core.rescoring.judgements import Judgement

# A word beside the name, as in "{name} recipe", says what kind of thing it is.
_NAMES_A_KIND = re.compile(r"\{name\} ?[^\W\d_]")
# So does a qualifier, as in "{name} (film)". But it marks just the names that are homonyms, such as
# the films of books, so it must hold this share of the class's seeds.
_QUALIFIER = re.compile(r"\{name\} ?\([^)]*[^\W\d_]")
QUALIFIED_SEEDS = 0.5


def refuse_general(in_unit: Sequence[Judgement], brief: Brief) -> None:
    """If a unit's URLs or titles call it an encyclopedia, refuse its patterns that name no kind."""
    general = {j.candidate.url for j in in_unit if _says(j, brief.settings.encyclopedia_words)}
    for j in in_unit if general else ():
        # The broadest URL pattern takes in its sections' pages.
        is_broadest = j.candidate.pages == max(other.candidate.pages for other in in_unit)
        if j.accepted and (j.candidate.url in general or is_broadest) and not _names_its_kind(j, brief):
            j.verdict = "general"


def _names_its_kind(j: Judgement, brief: Brief) -> bool:
    text, seeds = str(j.candidate.text), brief.guidance.seeds[brief.labels[j.label]]
    is_qualified = _QUALIFIER.search(text) and len(j.seeds) >= QUALIFIED_SEEDS * len(seeds)
    return bool(is_qualified or _NAMES_A_KIND.search(text))


def _says(j: Judgement, words: Sequence[str]) -> bool:
    parts = re.split(r"[./]", j.candidate.url)
    frame = " ".join(text for kind, text in j.candidate.text.cuts if kind in ("head", "tail"))
    return any(word in parts or word in frame for word in words)
