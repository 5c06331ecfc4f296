"""Mine named entities from a stream of URLs and titles.

The names below are the Python interface. Every module of the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from streamnem.core.results import Entity, Pattern
    from streamnem.errors import StreamnemError
    from streamnem.miner import Miner, mine

__all__ = ["Entity", "Miner", "Pattern", "StreamnemError", "mine"]


def __getattr__(name: str) -> object:
    """Import the miner only when it is asked for, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'streamnem' has no attribute {name!r}")
    return getattr(import_module("streamnem.miner"), name)
