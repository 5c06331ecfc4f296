"""Every query that only reads a state, and where the HTTP interface has it."""

from collections.abc import Callable
from typing import Any, get_type_hints

from streamnem.queries import entities, explanations, feedback, overview, patterns, sites
from streamnem.tables.state import State

TOKEN_VARIABLE = "STREAMNEM_TOKEN"  # Holds the secret that a service asks for, and that commands send.

Query = Callable[[State, Any], Any]

QUERIES: dict[Query, tuple[str, str]] = {
    entities.list_entities: ("GET", "/entities"),
    entities.look_up: ("GET", "/lookup"),
    entities.look_up_many: ("POST", "/lookup"),
    explanations.explain: ("GET", "/explain"),
    patterns.list_patterns: ("GET", "/patterns"),
    patterns.show_pattern: ("GET", "/pattern"),
    patterns.review_queue: ("GET", "/review"),
    sites.list_sites: ("GET", "/sites"),
    feedback.list_seeds: ("GET", "/seeds"),
    feedback.feedback_log: ("GET", "/feedback"),
    overview.growth: ("GET", "/history"),
    overview.bad_records: ("GET", "/rejected"),
}


def types_of(query: Query) -> tuple[Any, Any]:
    """Return the type of a query's parameters, and that of its answer."""
    *_, parameters, answer = get_type_hints(query).values()
    return parameters, answer
