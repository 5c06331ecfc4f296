"""Narrowing a result to what a query names."""

from streamnem.core.results import Pattern
from streamnem.core.urls import site_of
from streamnem.queries.parameters import NotFound, find_class, known_class
from streamnem.tables.results import Results
from streamnem.tables.state import State


def classes_meant(state: State, results: Results, typed: str) -> list[str]:
    """Return the class that was typed, or all if none was. One that has only just been seeded gives none."""
    if not typed:
        return list(results.classes)
    if (label := find_class(typed, results.classes)) is not None:
        return [label]
    known_class(typed, dict.fromkeys([*results.classes, *state.feedback.guidance().seeds]))
    return []


def known_pattern(results: Results, typed: str) -> Pattern:
    if pattern := results.patterns.get(typed.strip().lower()):
        return pattern
    raise NotFound(
        f"There is no pattern {typed!r} in the current result. Take an id from the list of patterns."
    )


def patterns_of(results: Results, labels: list[str], site: str = "") -> list[Pattern]:
    wanted = site and site_of(site)
    return [p for p in results.patterns.values() if p.label in labels and wanted in ("", p.site)]
