"""Site miner and rescorer in one process, taking turns until the result has settled."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from streamnem.core.feedback import Guidance
from streamnem.core.rescoring.publish import Publication
from streamnem.core.rescoring.rescorer import basis_of, rescore, seed_watch
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.tables.encoding import number
from streamnem.tables.parts import Manifest, Part, generation_parts
from streamnem.tables.sites import Mapper
from streamnem.tables.state import State
from streamnem.tables.store import ERASE

# Set before the evidence can change, and deleted in the write that closes a generation.
UNSETTLED = b"m/unsettled"
# How many pages `serve` has taken in, which is also the position of the next.
RECEIVED = b"m/received"
# How many forgotten sites have been marked for erasing. None is ever remembered again.
FORGOTTEN = b"m/forgotten"

# Told what is being done, how much of it is done, and how much there is (0 if that is not known).
Progress = Callable[[str, int, int], object]


class Rescoring(Struct):
    """A rescoring to be run here or in another process."""

    state: State
    guidance: Guidance
    settings: Settings
    manifest: Manifest
    elsewhere: bool


def is_settled(state: State) -> bool:
    """Tell whether the current generation rests on all that is stored."""
    guidance, settings = state.feedback.guidance(), state.settings
    return (
        state.store.get(UNSETTLED) is None
        and state.generations.current().manifest.basis == basis_of(guidance, settings)
        and not state.sites.dirty(settings, guidance.forgotten)
    )


def pages_received(state: State) -> int:
    return int.from_bytes(state.store.get(RECEIVED) or b"")


def settle(
    state: State,
    mapper: Mapper = map,
    *,
    rescorer: Mapper = map,
    progress: Progress = lambda *_: None,
    covers: Mapping[int, int] | None = None,
) -> bool:
    """Close a generation that covers all that was stored before the call. Tell whether one was needed.

    `mapper` runs the site miner's jobs, and `rescorer` the rescorings. `covers` goes into the manifest.
    Without it no live miner is running, and the provisional names that one left are cleared here.
    """
    if covers is None:
        covers = {0: pages_received(state)}
        state.provisional.clear(covers)
    if is_settled(state):
        return False
    state.store.write({UNSETTLED: b""})
    guidance, settings = state.feedback.guidance(), state.settings
    dirty = state.sites.dirty(settings, guidance.forgotten)
    for done, _ in enumerate(state.sites.digest(dirty, settings, guidance.forgotten, mapper), 1):
        progress("Learning templates", done, len(dirty))

    last = state.generations.current()
    manifest = Manifest(
        number=last.manifest.number + 1, basis=basis_of(guidance, settings), covers=dict(covers)
    )
    job = Rescoring(state, guidance, settings, manifest, rescorer is not map)
    watch, parts, passes = last.watch | seed_watch(guidance, settings), None, 0
    while parts is None:
        progress("Scoring", passes := passes + 1, 0)
        for reports in state.sites.reports(state.sites.owed(watch, settings), mapper):
            state.evidence.put(reports)
            state.sites.acknowledge(reports)
        watch, parts, manifest = next(rescorer(_rescore, [job]))

    progress("Writing the result", 0, 0)
    state.generations.discard_open()
    state.generations.put(manifest.id, parts)
    return state.generations.close(manifest, {UNSETTLED: None, **_erasing(state, guidance)})


def _erasing(state: State, guidance: Guidance) -> dict[bytes, bytes]:
    """Return the writes that have newly forgotten sites erased from the files."""
    count = number(len(guidance.forgotten))
    return (
        {FORGOTTEN: count, ERASE: b""} if guidance.forgotten and state.store.get(FORGOTTEN) != count else {}
    )


def _rescore(job: Rescoring) -> tuple[Watch, Iterable[Part] | None, Manifest]:
    """Rescore, and return the new watch list. Only if it calls for no more evidence, return the parts too."""
    outcome = rescore(job.state.evidence, job.guidance, job.settings)
    if any(owed.units for owed in job.state.sites.owed(outcome.watch, job.settings)):
        return outcome.watch, None, job.manifest
    parts = generation_parts(Publication(outcome, job.state.evidence.pages), job.manifest)
    return outcome.watch, list(parts) if job.elsewhere else parts, job.manifest
