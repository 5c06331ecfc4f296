"""Two nominals in a parsed sentence: what every classifier looks at."""

from dataclasses import dataclass

from streamnem.text.analysis import Sentence, Word
from streamnem.text.relations.wordnet import Synset, lexicon

# The WordNet noun that stands in for a name, by spaCy's entity type.
_NAME_CLASSES = {"PERSON": "person", "ORG": "organization", "GPE": "region", "LOC": "location"}


@dataclass(frozen=True, slots=True)
class Nominal:
    words: list[Word]
    head: Word
    senses: list[Synset]  # The given sense alone, or else all that the words can have.

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    def classes(self) -> list[str]:
        """The WordNet classes of the likeliest sense, from the top down."""
        return [synset.name for sense in self.senses[:1] for synset in lexicon("noun").classes(sense)]


@dataclass(frozen=True, slots=True)
class Pair:
    sentence: Sentence
    first: Nominal
    second: Nominal

    def reversed(self) -> "Pair":
        return Pair(self.sentence, self.second, self.first)

    def between(self) -> list[Word]:
        left, right = sorted((self.first.words, self.second.words), key=lambda words: words[0].index)
        return self.sentence.words[left[-1].index + 1 : right[0].index]

    def path(self) -> tuple[list[Word], Word, list[Word]]:
        """The parse path: up from the first nominal, their lowest common head, and down to the second."""
        up, down = self.first.head.ancestry(), self.second.head.ancestry()
        top = next(word for word in up if word in down)
        return up[: up.index(top)], top, down[: down.index(top)][::-1]


def nominal(sentence: Sentence, span: tuple[int, int], sense_key: str | None = None) -> Nominal:
    """The nominal on these characters of the sentence."""
    words = [word for word in sentence.words if word.end > span[0] and word.start < span[1]]
    head = [word for word in words if word.head not in words][-1]
    given = lexicon("noun").sense(sense_key) if sense_key else None
    return Nominal(words, head, [given] if given else _senses(words, head))


def _senses(words: list[Word], head: Word) -> list[Synset]:
    phrase = " ".join([*(word.text for word in words[:-1]), words[-1].lemma])
    name = _NAME_CLASSES.get(head.entity, "") if head.pos == "PROPN" else ""
    spellings = (name, phrase, head.lemma, head.text, head.text.removesuffix("s"))
    return next(filter(None, map(lexicon("noun").senses, spellings)), [])
