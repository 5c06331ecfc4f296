"""A possible fact in one sentence, with the patterns that it stands in."""

from dataclasses import dataclass, replace

from streamnem.text.analysis import Word
from streamnem.text.facts.phrases import NOUNS, Phrase, text_of

# A kind, then four parts. Surface kinds: the contexts before, between, between and after.
# Paths: the route to the subject, the verb's role, the link to the object, and the other complements.
Pattern = tuple[str, str, str, str, str]


@dataclass(frozen=True, slots=True)
class Argument:
    words: Phrase
    concept: Phrase  # The part that says what it is about.

    @property
    def key(self) -> str:
        return text_of(self.concept).lower()

    @property
    def is_concept(self) -> bool:
        """False for pronouns, adjectives, clauses and "no vaccine", which name nothing to look up."""
        denied = any(word.text.lower() in ("no", "neither") for word in self.words[:1])
        return not denied and any(map(_names_something, self.concept))


@dataclass(frozen=True, slots=True)
class Candidate:
    subject: Argument
    relation: Phrase
    object: Argument
    patterns: tuple[Pattern, ...]
    copula: str = ""  # The "is" that an apposition or a participle leaves unsaid.
    prior: float | None = None  # How far the grammar alone vouches for it. None without a parse path.

    @property
    def relation_text(self) -> str:
        words = self.relation
        # The preposition that opened the sentence loses its capital: "In 1962, he won" gives "won in".
        words = words[:1] + [replace(w, text=w.text.lower()) if not w.index else w for w in words[1:]]
        return f"{self.copula} {text_of(words)}".strip()

    @property
    def relation_key(self) -> str:
        """The same for "has often caused" and "causes"."""
        return " ".join(word.lemma for word in self.relation if _carries_meaning(word)) or "be"


def _carries_meaning(word: Word) -> bool:
    return word.dep not in ("aux", "auxpass", "advmod", "det")


def _names_something(word: Word) -> bool:
    return word.pos in NOUNS or word.text.isdigit() or (word.pos == "ADJ" and bool(word.below("det")))
