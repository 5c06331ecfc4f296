"""Where a command finds a result: in a state folder, or at a running service."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import click

if TYPE_CHECKING:
    from streamnem.queries.entities import Export
    from streamnem.queries.feedback import Feedback, Recorded
    from streamnem.queries.overview import Status
    from streamnem.tables.state import State

Asked = TypeVar("Asked")
Answer = TypeVar("Answer")

text_option = partial(click.option, default="", show_default=False)
class_option = text_option("--class", "label", metavar="CLASS", help="Only this class.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class Source(Protocol):
    def ask(self, query: "Callable[[State, Asked], Answer]", asked: Asked) -> Answer: ...

    def export(self, asked: "Export") -> Iterator[bytes]: ...

    def status(self, wait: float = 0) -> "Status":
        """Wait up to so many seconds, which may be infinite, for the result to settle."""

    def give(self, feedback: "Feedback") -> "Recorded":
        """Store feedback. After `status` with a wait, the result shows its effect."""

    def close(self) -> None: ...


def source_options(*, required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add `--state` and `--url`. The command receives one open `source`, or `None` if it may do without."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @click.option("--state", metavar="DIR", help="The state folder of `mine` or `serve`.")
        @click.option(
            "--url", metavar="URL", help="A running `serve` or `worker`, such as http://127.0.0.1:6066."
        )
        @wraps(command)
        def with_source(*arguments: Any, state: str | None, url: str | None, **options: Any) -> Any:
            if not (state or url or required):
                return command(*arguments, source=None, **options)
            if bool(state) == bool(url):
                raise click.UsageError("Give either --state DIR or --url URL.")
            with closing(open_source(state, url)) as source:
                return command(*arguments, source=source, **options)

        return with_source

    return decorate


def open_source(state: str | None, url: str | None) -> Source:
    if url:
        from streamnem.cli.source_url import UrlSource

        return UrlSource(url)
    from streamnem.cli.source_state import StateSource

    return StateSource(state or "")


def checked(asked: Asked) -> Asked:
    """Hold a query's parameters to the limits that they have over HTTP."""
    import msgspec

    try:
        return msgspec.json.decode(msgspec.json.encode(asked), type=type(asked))
    except msgspec.ValidationError as error:
        raise click.UsageError(f"{error}.") from None
    except UnicodeError:
        raise click.UsageError("An argument is not in the terminal's encoding. Use UTF-8.") from None
