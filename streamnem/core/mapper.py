"""How the core lets its caller spread work, while it knows nothing of threads or processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Mapper(Protocol):
    """The built-in `map`, or one that uses other threads or processes."""

    def __call__(self, function: Callable[[Any], T], jobs: Iterable[Any], /) -> Iterator[T]: ...
