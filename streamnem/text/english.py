"""Telling English from other languages, for which the parser would give nonsense."""

import re
from functools import cache
from typing import Any

from py3langid.langid import MODEL_FILE, LanguageIdentifier

# How many times likelier another language must be. Short English sentences with names look foreign.
FOREIGN_ODDS = 20
# Words that no other widely written language has. They settle most sentences at no cost.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|from|that|this|were|which|have|been|[Hh]is|[Tt]heir|[Tt]hey|[Ss]he|it|born"
    r"|(?:is|was|has) an?)\b"
)


def foreign_language(text: str) -> str | None:
    """Return the language's ISO 639 code if the text is clearly not English."""
    if _ENGLISH.search(text) or not any(map(str.isalpha, text)):
        return None
    ranking = _identifier().rank(text)
    language, probability = ranking[0]
    return str(language) if probability > FOREIGN_ODDS * dict(ranking)["en"] else None


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
