"""How a mention is written, and what stands next to it."""

import re

import rjieba
from msgspec import Struct

from streamnem.core.names import HAN
from streamnem.text.mentions.lexicon import CHINESE, word
from streamnem.text.mentions.profiles import Profile
from streamnem.text.mentions.reading import Reading

WINDOW = 24  # Characters kept on each side of a mention.
HEADLINE_CAPITALS = 0.6
EVERYDAY = 1.8  # From this ordinariness up, as with "up", a word in lower case counts as a function word.

_QUOTES = dict(zip("\"'“‘«《〈「『【*_", "\"'”’»》〉」』】*_", strict=True))
_MID_SENTENCE = re.compile(rf"(?:[\w,;&)] |[(/{HAN}])$")
_HANDLE_BEFORE = re.compile(r"@\w+ $")
_CONTRACTION = re.compile(r"['’](?:s|d|ll|re|ve)\b")
_CAPITAL_BEFORE = re.compile(r"([\w,] )?\b([A-Z][A-Za-z]+) (?:of |van |de |& )?$")
_CAPITAL_AFTER = re.compile(r"[ -](?:of )?([A-Z]\w+)")
_NUMBER_AFTER = re.compile(r" \w*\d")
_VERB_AFTER = re.compile(r" (?:is|was|has|had|does|did|will|\w{3,}ed)(?:n.t)?\b|是|这[部本首款个]")
_DETERMINERS = {"a", "an", "the", "my", "your", "his", "her", "our", "their", "this", "that", "some", "no"}
_PREPOSITIONS = {"about", "at", "by", "for", "from", "in", "of", "on", "with"}


class Candidate(Struct, frozen=True, gc=False):
    """A passage, and an entity that it may mean. `mention` is empty if the name is inside a word or link."""

    text: Reading
    profile: Profile
    before: str = ""
    mention: str = ""
    after: str = ""

    @classmethod
    def around(cls, text: Reading, span: tuple[int, int] | None, profile: Profile) -> "Candidate":
        if span is None:
            return cls(text, profile)
        start, end = text.original(*span)
        before, after = text.text[max(start - WINDOW, 0) : start], text.text[end : end + WINDOW]
        return cls(text.passage(start, end), profile, before, text.text[start:end], after)


class Form(Struct, frozen=True, gc=False):
    """The `ordinary_` features are the name's ordinariness, where no capital or quote marks it as a name."""

    hidden: bool = False
    lower_case: bool = False
    upper_case: bool = False
    capitalised: bool = False
    capitalised_phrase: bool = False
    quoted: bool = False
    tagged: bool = False
    cuts_a_word: bool = False
    headline: bool = False
    ordinary_in_lower_case: float = 0
    ordinary_with_idle_capital: float = 0
    ordinary_without_case: float = 0
    function_word: bool = False
    after_capital: bool = False
    after_first_word: bool = False
    before_capital: bool = False
    capitals_in_headline: int = 0
    after_determiner: bool = False
    after_preposition: bool = False
    before_determiner: bool = False
    before_number: bool = False
    before_verb: bool = False
    possessive: bool = False


def form_of(candidate: Candidate) -> Form:
    if not candidate.mention:
        return Form(hidden=True)
    before, mention, after = candidate.before, candidate.mention, candidate.after
    profile, name = candidate.profile, candidate.profile.name
    # A mined name's case is its sites' own. A name without a class may be typed in any case.
    lower = mention.islower() and not (profile.kind and name.spelling.islower())
    capital = mention != mention.lower()
    headline = capital and _is_headline(candidate)
    capitalised = capital and not headline and _needless_capital(before, mention)
    capitalised = capitalised and not _opens_a_remark(candidate)
    quoted = _QUOTES.get(before[-1:]) == after.lstrip(",.!?")[:1]
    unmarked = 0 if capitalised or quoted else name.ordinariness
    previous = before[:-1].rpartition(" ")[2].lower() if before.endswith(" ") else ""
    joined = capital and before != before.lower() and _CAPITAL_BEFORE.search(before)
    after_capital = bool(joined and joined[1])
    following = _CAPITAL_AFTER.match(after)
    before_capital = following is not None and following[1].lower() not in profile.full_name
    return Form(
        lower_case=lower,
        upper_case=mention.isupper() and not (profile.kind and name.spelling.isupper()),
        capitalised=capitalised,
        capitalised_phrase=capitalised and len(name.words) > 1,
        quoted=quoted,
        tagged=before.endswith(("#", "@")),
        cuts_a_word=not mention.isascii() and _cuts_a_word(before, mention, after),
        headline=headline,
        ordinary_in_lower_case=unmarked * lower,
        ordinary_with_idle_capital=unmarked * capital,
        ordinary_without_case=unmarked * (not lower and not capital),
        function_word=(unmarked > 0 and name.is_function_word) or unmarked * lower >= EVERYDAY,
        after_capital=after_capital,
        after_first_word=bool(joined and not joined[1] and word(joined[2].lower()).weight > 0.5),
        before_capital=before_capital,
        capitals_in_headline=headline * (after_capital + before_capital),
        after_determiner=previous in _DETERMINERS,
        after_preposition=previous in _PREPOSITIONS,
        before_determiner=after[1:].partition(" ")[0].lower() in _DETERMINERS,
        before_number=bool(_NUMBER_AFTER.match(after)),
        before_verb=bool(_VERB_AFTER.match(after)),
        possessive=after[:2] in ("'s", "’s"),
    )


def _is_headline(candidate: Candidate) -> bool:
    """Tell whether most of the other words start with a capital too."""
    own = candidate.mention.split(" ")[not candidate.before :]
    others = candidate.text.text.count(" ") - len(own)
    capitals = candidate.text.content.capitals - sum([part[:1].isupper() for part in own])
    return others >= 2 and capitals >= HEADLINE_CAPITALS * others


def _needless_capital(before: str, mention: str) -> bool:
    """Tell whether the mention has a capital that the start of a sentence does not explain."""
    inner = mention[1:] != mention[1:].lower() and not mention.isupper()
    return inner or (mention != "I" and bool(_MID_SENTENCE.search(before[-2:])))


def _opens_a_remark(candidate: Candidate) -> bool:
    """Tell whether an everyday word has its capital as in "@ann Up early" or "Look, It's here"."""
    name = candidate.profile.name
    if name.is_function_word and _CONTRACTION.match(candidate.after):
        return True
    return name.ordinariness >= EVERYDAY and bool(_HANDLE_BEFORE.search(candidate.before))


def _cuts_a_word(before: str, mention: str, after: str) -> bool:
    """Tell whether Chinese segmentation runs a word across an end of the mention."""
    if not CHINESE.search(mention):
        return False
    before, after = before[-4:], after[:4]
    ends = {0, *(end for _, _, end in rjieba.tokenize(before + mention + after, hmm=False))}
    return not ends >= {len(before), len(before) + len(mention)}
