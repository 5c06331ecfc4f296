"""An encyclopedia's one template holds the seeds of any class, and with one class seeded no count shows it."""

import re
from collections.abc import Sequence

from streamnem.core.rescoring.judgements import Judgement

# A word beside the name, as in "{name} recipe" or "{name} (#### film)", says what kind of thing it is.
_NAMES_A_KIND = re.compile(r"\{name\} ?(?:\([^)]*)?[^\W\d_]")


def refuse_general(in_unit: Sequence[Judgement], words: Sequence[str]) -> None:
    """If a unit's URLs or titles call it an encyclopedia, refuse its patterns that name no kind."""
    general = {j.candidate.url for j in in_unit if _says(j, words)}
    for j in in_unit if general else ():
        # The broadest URL pattern takes in its sections' pages.
        has_such_pages = j.candidate.url in general or j.candidate.pages == max(
            k.candidate.pages for k in in_unit
        )
        if j.accepted and has_such_pages and not _NAMES_A_KIND.search(str(j.candidate.text)):
            j.verdict = "general"


def _says(j: Judgement, words: Sequence[str]) -> bool:
    parts = re.split(r"[./]", j.candidate.url)
    frame = " ".join(text for kind, text in j.candidate.text.cuts if kind in ("head", "tail"))
    return any(word in parts or word in frame for word in words)
