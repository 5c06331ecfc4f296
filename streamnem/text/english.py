"""Telling English from other languages, for which the parser would give nonsense."""

import re
from functools import cache
from typing import Any

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from streamnem.text.mentions.lexicon import UNKNOWN_ZIPF, word

# How many times likelier the identifier must find another language.
FOREIGN_ODDS = 20
# English has rare words too, so a text may have this many unknown words for each known one, and one more.
UNKNOWN_WORDS = 2
# Further unknown words that may be names, where capitals do not mark them.
UNMARKED_NAMES = 4
# Up to this length the lexicon also has other languages' words, and an unknown one counts twice.
SHORT = 3
# Words that no other widely written language has. They settle most sentences at no cost.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|from|that|this|were|which|have|been|[Hh]is|[Tt]heir|[Tt]hey|[Ss]he|it|born"
    r"|(?:is|was|has) an?)\b"
)
_SHORT_ENGLISH = re.compile(
    "i[ns]|o[fr]|a[st]|to|by|up|for|out|not|now|was|has|had|are|met|won|led|ran|ate|hit|got|saw|eat|own|use"
)
_NAME = regex.compile(r"(?:\b(?:d[aeiou]s?|de[lnr]|v[ao]n|l[ae]|[ae]l|bin) ){0,2}\b\p{Ll}?\p{Lu}[\w'’-]*")
# A script without case may have no spaces either, so it is cut into pieces.
_WORD = regex.compile(r"\p{LC}[\p{LC}\p{M}]+|\p{Lo}[\p{Lo}\p{M}]{0,2}")


def foreign_language(text: str) -> str | None:
    """Return the language's ISO 639 code if the text is clearly not English."""
    if _ENGLISH.search(text) or not any(map(str.isalpha, text)):
        return None
    ranking = _identifier().rank(text)
    language, probability = ranking[0]
    is_foreign = probability > FOREIGN_ODDS * dict(ranking)["en"] and _has_foreign_words(text)
    return str(language) if is_foreign else None


def _has_foreign_words(text: str) -> bool:
    """Look past the names, which mislead the identifier: "Kimi Räikkönen won Monaco" is English."""
    outside_names = [] if text.islower() else _WORD.findall(_NAME.sub(" ", text))
    words = outside_names or _WORD.findall(text.lower())
    unknown = [each for each in words if not _is_english(each)]
    known = len(words) - len(unknown)
    if not known and not all(map(str.isascii, unknown)):
        return True
    allowed = 1 + UNKNOWN_WORDS * known + (UNMARKED_NAMES if known and not outside_names else 0)
    return sum(2 if len(each) <= SHORT and each.islower() else 1 for each in unknown) > allowed


def _is_english(spelling: str) -> bool:
    if len(spelling) <= SHORT:
        return bool(_SHORT_ENGLISH.fullmatch(spelling))
    return spelling.isascii() and word(spelling).zipf > UNKNOWN_ZIPF


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
