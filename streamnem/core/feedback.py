"""Seeds and feedback: one ordered log of edits, and the guidance that it adds up to."""

import time
from collections.abc import Iterable, Mapping
from secrets import token_hex
from typing import Literal

from msgspec import Struct, field

from streamnem.core.names import name_key

Action = Literal[
    "seed_file",
    "add_seed",
    "remove_seed",
    "remove_class",
    "accept_name",
    "reject_name",
    "accept_pattern",
    "reject_pattern",
    "accept_site",
    "reject_site",
    "forget_site",
    "undo",
]


class PatternSample(Struct, frozen=True):
    """What the user saw of a pattern when judging it, by which it is known again if its id changes."""

    label: str = field(name="class")
    site: str
    names: tuple[str, ...]


class Edit(Struct, frozen=True, omit_defaults=True):
    """One entry of the log.

    `targets` are names, pattern ids or sites, as the action says; for `undo`, the ids of edits.
    `seeds` is the content of a seed file. A name that is rejected with no class is rejected in all.
    """

    action: Action
    targets: tuple[str, ...] = ()
    label: str = field(default="", name="class")
    seeds: dict[str, list[str]] = {}
    samples: dict[str, PatternSample] = {}
    id: str = field(default_factory=lambda: token_hex(6))
    at: float = field(default_factory=time.time)


class Guidance(Struct):
    """What the user has said. `seeds` maps a class to its names' keys and spellings.

    A verdict is true for accepted and false for rejected. `names` holds verdicts by class and key.
    An accepted name is also a seed.
    """

    seeds: dict[str, dict[str, str]] = {}
    names: dict[str, dict[str, bool]] = {}
    patterns: dict[str, bool] = {}
    samples: dict[str, PatternSample] = {}
    sites: dict[str, bool] = {}
    forgotten: frozenset[str] = frozenset()


def standing(log: Iterable[Edit]) -> list[Edit]:
    """Return the edits that have not been undone. Forgetting deletes pages, so it cannot be."""
    edits = list(log)
    undone = {target for edit in edits if edit.action == "undo" for target in edit.targets}
    return [e for e in edits if e.action == "forget_site" or (e.action != "undo" and e.id not in undone)]


def file_seeds(log: Iterable[Edit]) -> Mapping[str, list[str]]:
    """Return the seeds of the latest seed file."""
    return next((edit.seeds for edit in reversed(standing(log)) if edit.action == "seed_file"), {})


def guidance_from(log: Iterable[Edit]) -> Guidance:
    """Start from the latest seed file, and apply every other edit on top of it, in order."""
    edits = standing(log)
    seeds = {label: {name_key(name): name for name in names} for label, names in file_seeds(edits).items()}
    guidance = Guidance(seeds)
    for edit in edits:
        _apply(edit, guidance)
    guidance.seeds = {label: dict(sorted(names.items())) for label, names in sorted(seeds.items()) if names}
    return guidance


def _apply(edit: Edit, guidance: Guidance) -> None:
    match edit.action:
        case "add_seed" | "accept_name" | "remove_seed" | "reject_name":
            for label in [edit.label] if edit.label else ["", *guidance.seeds]:
                _edit_names(edit, guidance.seeds.setdefault(label, {}), guidance.names.setdefault(label, {}))
        case "remove_class":
            guidance.seeds.pop(edit.label, None)
            guidance.names.pop(edit.label, None)
        case "accept_pattern" | "reject_pattern":
            guidance.patterns.update(dict.fromkeys(edit.targets, edit.action == "accept_pattern"))
            guidance.samples.update(edit.samples)
        case "accept_site" | "reject_site":
            guidance.sites.update(dict.fromkeys(edit.targets, edit.action == "accept_site"))
        case "forget_site":
            guidance.forgotten |= frozenset(edit.targets)


def _edit_names(edit: Edit, seeds: dict[str, str], verdicts: dict[str, bool]) -> None:
    for name in edit.targets:
        key = name_key(name)
        if edit.action in ("add_seed", "accept_name"):
            seeds[key] = name
        else:
            seeds.pop(key, None)
        if edit.action in ("accept_name", "reject_name"):
            verdicts[key] = edit.action == "accept_name"
        elif verdicts.get(key) == (edit.action == "remove_seed"):  # The edit contradicts a verdict.
            del verdicts[key]
