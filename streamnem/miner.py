"""The Python interface: mine an iterable of pages, and query the result."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from streamnem.core.results import Entity, Pattern
from streamnem.core.settings import change_settings
from streamnem.drivers.settling import settle
from streamnem.errors import StreamnemError
from streamnem.feeds import Reject, Rejects, read_records
from streamnem.queries.entities import Lookup, Selected, Selection, look_up
from streamnem.queries.explanations import Explain, Explanation, explain
from streamnem.queries.feedback import Feedback, edits_for
from streamnem.tables.blocks import pack_pages
from streamnem.tables.state import State, open_state

Seeds = Mapping[str, Iterable[str]]


class Miner:
    """A miner on a state folder, or on temporary state. Close it, or use it in a `with` statement.

    `seeds` maps each class to some of its names, and replaces the folder's seed file. Other keyword
    arguments are settings. Each query first brings the result up to date.
    """

    def __init__(
        self, seeds: Seeds | None = None, state: str | Path | None = None, **settings: object
    ) -> None:
        if not seeds and not state:
            raise StreamnemError("A miner needs seeds, or the state folder of an earlier one.")
        with ExitStack() as stack:
            folder = state or stack.enter_context(TemporaryDirectory(prefix="streamnem-"))
            self._state = stack.enter_context(open_state(folder, write=True, create=bool(seeds)))
            self._state.settings = change_settings(self._state.settings, settings)
            if seeds:
                self._give(Feedback("seed_file", seeds={label: _listed(seeds[label]) for label in seeds}))
            self._opened = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def add(self, pages: Iterable[Mapping[str, Any] | tuple[str, str]]) -> dict[str, int]:
        """Store `(url, title)` pairs, or records as a feed has them. Return how many were bad, by reason."""
        bad: list[Reject] = []
        rejects = Rejects(bad.append)
        for batch in read_records(pages, rejects):
            self._state.sites.add(pack_pages(batch))
            self._state.rejects.add(bad)
            bad.clear()
        self._state.rejects.add(bad)
        return dict(rejects.counts)

    def entities(self, label: str = "", min_score: float = 0.0) -> Iterator[Entity]:
        """Yield the entities of one class or of all, best first."""
        return iter(Selected(self._settled(), Selection(label, min_score=min_score)))

    def lookup(self, name: str) -> list[Entity]:
        """Return the entity of this name in each class that has it."""
        return look_up(self._settled(), Lookup(name)).entities

    def patterns(self) -> list[Pattern]:
        """Return the accepted patterns and the nearest misses. Each has its `verdict`."""
        return list(self._settled().generations.current().patterns.values())

    def explain(self, name: str) -> Explanation:
        """Return the evidence for a name and its chain back to the seeds, or why it is missing."""
        return explain(self._settled(), Explain(name))

    def accept(self, subject: Entity | Pattern) -> None:
        self._judge(subject, True)

    def reject(self, subject: Entity | Pattern) -> None:
        self._judge(subject, False)

    def _judge(self, subject: Entity | Pattern, right: bool) -> None:
        if isinstance(subject, Pattern):
            self._give(Feedback("accept_pattern" if right else "reject_pattern", [subject.id]))
        else:
            self._give(Feedback("accept_name" if right else "reject_name", [subject.name], subject.label))

    def _give(self, feedback: Feedback) -> None:
        self._state.feedback.append(edits_for(self._state, feedback))

    def _settled(self) -> State:
        settle(self._state)
        return self._state


def mine(pages: Iterable[Mapping[str, Any] | tuple[str, str]], seeds: Seeds, **settings: Any) -> list[Entity]:
    """Return the entities that these seeds lead to in these pages, best first. Nothing is kept."""
    with Miner(seeds, **settings) as miner:
        miner.add(pages)
        return list(miner.entities())


def _listed(names: Iterable[str]) -> list[str]:
    if isinstance(names, str):
        raise StreamnemError(f"The seeds of a class are a list of names, not one string: {names[:50]!r}.")
    return list(names)
