"""A fact, as it is written and stored. Importing this loads no text library."""

from msgspec import Struct


class Fact(Struct, frozen=True, gc=False, omit_defaults=True):
    """The concepts are what the two arguments are about. A pronoun or a clause has none."""

    sentence: str
    subject: str
    relation: str
    object: str
    confidence: float
    subject_concept: str | None = None
    object_concept: str | None = None
    kind: str | None = None
