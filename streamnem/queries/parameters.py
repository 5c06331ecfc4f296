"""What the queries' parameters have in common."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from streamnem.core.names import name_key
from streamnem.errors import StreamnemError
from streamnem.feeds.limits import MAX_TITLE

MAX_LIMIT = 1000
MAX_NAMES = 10_000

Text = Annotated[str, Meta(max_length=MAX_TITLE)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
Label = Annotated[str, Meta(max_length=MAX_TITLE, description="Only this class.")]
Site = Annotated[str, Meta(max_length=MAX_TITLE, description="Only this site: a host name or a URL.")]
Limit = Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="At most so many.")]
Offset = Annotated[int, Meta(ge=0, le=2**31, description="Skip so many.")]


class Parameters(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """No parameters."""


class NotFound(StreamnemError):
    """The class, pattern, seed or edit that was named does not exist."""


def find_class(typed: str, labels: Iterable[str]) -> str | None:
    """Return the class that the user means, whatever its case."""
    return next((label for label in labels if name_key(label) == name_key(typed)), None)


def known_class(typed: str, labels: Iterable[str]) -> str:
    known = list(labels)
    if (label := find_class(typed, known)) is None:
        advice = f"The classes are: {', '.join(known)}." if known else "Add seeds to make one."
        raise NotFound(f"There is no class {typed!r}. {advice}")
    return label
