"""Reading the seeds and the feedback, and checking new feedback before it enters the log."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct, field

from streamnem.core.feedback import Action, Edit, Guidance, PatternSample, guidance_from, standing
from streamnem.core.names import name_key
from streamnem.core.urls import site_of
from streamnem.errors import StreamnemError
from streamnem.feeds.rejects import BadRecord
from streamnem.feeds.titles import clean_title
from streamnem.queries.entities import entities_named
from streamnem.queries.parameters import (
    MAX_NAMES,
    Label,
    Name,
    NotFound,
    Parameters,
    Text,
    find_class,
    known_class,
)
from streamnem.queries.scope import known_pattern
from streamnem.tables.state import State


class Feedback(Parameters, frozen=True):
    """`targets` are names, pattern ids, sites, or for `undo` the ids of edits: by default, the last.

    `add_seed` makes its class if it is new. `add_seed` and `seed_file` also take `seeds`, names by class.
    """

    action: Action
    targets: Annotated[list[Name], Meta(max_length=MAX_NAMES)] = field(default_factory=list)
    label: Text = field(default="", name="class")
    seeds: dict[Name, Annotated[list[Name], Meta(max_length=MAX_NAMES)]] = field(default_factory=dict)


class Recorded(Struct, frozen=True):
    """The edits are durable. `undo` takes their ids."""

    edits: list[Edit]


class LogEntry(Struct, frozen=True):
    edit: Edit
    undone: bool


class Log(Struct, frozen=True):
    entries: list[LogEntry]


class SeedListing(Parameters, frozen=True):
    label: Label = field(default="", name="class")


class Seeds(Struct, frozen=True):
    seeds: dict[str, list[str]]


def list_seeds(state: State, asked: SeedListing) -> Seeds:
    """List the seeds of each class, accepted names included."""
    seeds = state.feedback.guidance().seeds
    labels = [known_class(asked.label, seeds)] if asked.label else seeds
    return Seeds({label: list(seeds[label].values()) for label in labels})


def feedback_log(state: State, _: Parameters) -> Log:
    """List the edits to seeds and the feedback, oldest first."""
    log = state.feedback.log()
    kept = {edit.id for edit in standing(log)}
    return Log([LogEntry(edit, edit.id not in kept) for edit in log if edit.action != "undo"])


def edits_for(state: State, asked: Feedback) -> list[Edit]:
    """Return the edits that the user means, or refuse feedback that would silently do nothing."""
    log = state.feedback.log()
    guidance = guidance_from(log)
    _check_shape(asked)
    match asked.action:
        case "undo":
            return [Edit("undo", _undoable(asked.targets, log))]
        case "add_seed":
            return [
                Edit("add_seed", tuple(names), label) for label, names in _new_seeds(asked, guidance).items()
            ]
        case "seed_file":
            return [Edit("seed_file", seeds=_new_seeds(asked, guidance))]
        case "remove_class":
            return [Edit("remove_class", label=known_class(asked.label, guidance.seeds))]
        case "remove_seed" | "accept_name" | "reject_name":
            return [_name_edit(state, asked, guidance)]
        case "accept_pattern" | "reject_pattern":
            return [_pattern_edit(state, asked, guidance)]
        case "accept_site" | "reject_site" | "forget_site":
            return [Edit(asked.action, _distinct(map(site_of, asked.targets)))]


def _check_shape(asked: Feedback) -> None:
    action = asked.action
    if asked.seeds and action not in ("add_seed", "seed_file"):
        raise StreamnemError(f"{action} takes no seeds. Give its targets.")
    if asked.label and not action.endswith(("_seed", "_name", "_class", "_file")):
        raise StreamnemError(f"{action} holds for every class. Leave the class out.")
    if action == "remove_class" and asked.targets:
        raise StreamnemError("remove_class takes no targets. Give only the class.")
    if not (asked.targets or any(asked.seeds.values())) and action not in ("undo", "remove_class"):
        raise StreamnemError(f"{action} has nothing to act on. Give at least one target.")


def _new_seeds(asked: Feedback, guidance: Guidance) -> dict[str, list[str]]:
    if asked.targets and not asked.label:
        raise StreamnemError("A seed needs a class. Say which.")
    seeds: dict[str, list[str]] = {}
    for typed, names in [*asked.seeds.items(), (asked.label, asked.targets)]:
        if names:
            label = find_class(_clean(typed), [*guidance.seeds, *seeds]) or _clean(typed)
            seeds[label] = list(_distinct([*seeds.get(label, []), *map(_clean, names)]))
    return seeds


def _pattern_edit(state: State, asked: Feedback, guidance: Guidance) -> Edit:
    results = state.generations.current()
    ids = _distinct(t if t in guidance.patterns else known_pattern(results, t).id for t in asked.targets)
    samples = {
        p.id: PatternSample(p.label, p.site, tuple(example.name for example in p.examples))
        for p in map(results.patterns.get, ids)
        if p
    }
    return Edit(asked.action, ids, samples=samples)


def _name_edit(state: State, asked: Feedback, guidance: Guidance) -> Edit:
    names = _distinct(map(_clean, asked.targets))
    if ids := [name for name in names if name in state.generations.current().patterns]:
        raise StreamnemError(f"{ids[0]} is a pattern's id, not a name. Give it as a pattern.")
    label = asked.label and known_class(asked.label, guidance.seeds)
    if asked.action == "accept_name" and not label:
        label = _only_class(state, names, guidance)
    if asked.action == "remove_seed":
        seeds = {key for own, keys in guidance.seeds.items() if label in ("", own) for key in keys}
        if unknown := [name for name in names if name_key(name) not in seeds]:
            raise NotFound(
                f"{unknown[0]!r} is not a seed{label and f' of {label}'}. To remove a mined name, reject it."
            )
    return Edit(asked.action, names, label)


def _only_class(state: State, names: Iterable[str], guidance: Guidance) -> str:
    results = state.generations.current()
    mined = [{e.label for e in entities_named(state, results, name, list(guidance.seeds))} for name in names]
    labels = set().union(*(own or guidance.seeds for own in mined))
    if len(labels) != 1:
        choices = ", ".join(sorted(labels)) or "there is none yet, so add seeds first"
        raise StreamnemError(f"Say in which class to accept: {choices}.")
    return labels.pop()


def _undoable(ids: list[str], log: list[Edit]) -> tuple[str, ...]:
    edits = {edit.id: edit for edit in standing(log)}
    # A seed file is undone only when it is named, lest one undo too many leave no seeds.
    ids = ids or [edit.id for edit in edits.values() if edit.action != "seed_file"][-1:]
    if not ids:
        raise NotFound("There is no feedback to undo.")
    for wanted in ids:
        if wanted not in edits:
            raise NotFound(f"There is no edit {wanted!r} to undo. Take an id from the log of feedback.")
        if edits[wanted].action == "forget_site":
            raise StreamnemError(
                f"Edit {wanted} forgot a site and deleted its pages, so it cannot be undone. "
                "To undo an earlier edit, give its id."
            )
    return _distinct(ids)


def _clean(typed: str) -> str:
    try:
        if name := clean_title(typed):
            return name
    except BadRecord as error:
        raise StreamnemError(f"No page can have the name {typed[:50]!r} ({error}). Leave it out.") from None
    raise StreamnemError("A name or a class is blank. Leave it out.")


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
