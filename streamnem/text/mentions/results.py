"""What the finder returns. It needs none of the text libraries, so the HTTP interface can describe it."""

from msgspec import Struct, field

MIN_PROBABILITY = 0.5  # A less likely mention is reported only on request.


class Alternative(Struct, frozen=True, gc=False):
    label: str = field(name="class")
    probability: float


class Mention(Struct, frozen=True, gc=False, omit_defaults=True):
    """`text` is at `[start:end]`, in code points. `alternatives` are the name's less likely classes."""

    start: int
    end: int
    text: str
    name: str
    label: str = field(name="class")
    probability: float
    alternatives: tuple[Alternative, ...] = ()
