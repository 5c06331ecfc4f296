"""The settings of fact extraction. Importing this loads no library."""

from dataclasses import dataclass

KINDS = ("lexical", "pos", "mixed", "path")


@dataclass(frozen=True)
class Settings:
    kinds: tuple[str, ...] = KINDS
    rounds: int = 10  # Induction stops earlier when it has settled.
    alpha: int = 3  # A pattern is learnt only if more sentences than this have it.
    beta: int = 1  # A tuple vouches for its patterns only if more sentences than this have it.
    min_confidence: float = 0.0
