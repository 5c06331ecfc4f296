"""The text methods' libraries are optional, so that the base install stays light."""

from collections.abc import Iterator
from contextlib import contextmanager

from streamnem.errors import StreamnemError


@contextmanager
def text_extra(feature: str) -> Iterator[None]:
    """Import inside this, so that a missing library becomes one line that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "streamnem").partition(".")[0]
        if package == "streamnem":
            raise
        raise StreamnemError(
            f"{feature} needs the extra 'text' ({package} is missing). "
            "In a clone of streamnem, run: pip install '.[text]'"
        ) from error
