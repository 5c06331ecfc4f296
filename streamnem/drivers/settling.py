"""Site miner and rescorer in one process, taking turns until the result has settled."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from streamnem.core.feedback import Guidance
from streamnem.core.mapper import Mapper
from streamnem.core.rescoring.rescorer import basis_of, seed_watch
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.drivers.scoring import Scored, Scoring, score, score_elsewhere
from streamnem.drivers.service import Activity
from streamnem.tables.encoding import number
from streamnem.tables.evidence import evidence_writes
from streamnem.tables.parts import Manifest
from streamnem.tables.state import State
from streamnem.tables.store import ERASE

# Set before the evidence can change, and deleted in the write that closes a generation.
UNSETTLED = b"m/unsettled"
# How many pages `serve` has taken in, which is also the position of the next.
RECEIVED = b"m/received"
# How many forgotten sites have been marked for erasing. None is ever remembered again.
FORGOTTEN = b"m/forgotten"
MAX_THREADS = 4  # Each holds a class in memory, and more would wait for the interpreter.

# Told what is being done, how much of it is done, and how much there is (0 if that is not known).
Progress = Callable[[str, int, int], object]


def is_settled(state: State) -> bool:
    """Tell whether the current generation rests on all that is stored."""
    guidance, settings = state.feedback.guidance(), state.settings
    return _is_current(state, guidance, settings) and not state.sites.dirty(settings, guidance.forgotten)


def pages_received(state: State) -> int:
    return int.from_bytes(state.store.get(RECEIVED) or b"")


def stored_activity(state: State) -> Activity:
    """Return how a state stands, as far as its tables tell."""
    totals, settled = state.sites.totals(), is_settled(state)
    received = pages_received(state)
    return Activity(
        pages=totals.pages,
        sites=totals.sites,
        url_patterns=totals.url_patterns,
        received=received,
        rejected=state.rejects.counts(),
        lag=0 if settled else max(received - state.generations.current().manifest.covers.get(0, 0), 0),
        settled=settled,
    )


def settle(
    state: State,
    mapper: Mapper = map,
    *,
    rescorer: Mapper | None = None,
    threads: int = 1,
    progress: Progress = lambda *_: None,
    covers: Mapping[int, int] | None = None,
) -> bool:
    """Close a generation that covers all that was stored before the call. Tell whether one was needed.

    Pages that change no evidence need none. `mapper` runs the site miner's jobs. `rescorer` runs the rescorings,
    or else they run here, with `threads`. `covers` goes into the manifest. Without it no live miner is running,
    and the provisional names that one left are cleared here.
    """
    if covers is None:
        covers = {0: pages_received(state)}
        state.provisional.clear(covers)
    guidance, settings = state.feedback.guidance(), state.settings
    was_current, dirty = (
        _is_current(state, guidance, settings),
        state.sites.dirty(settings, guidance.forgotten),
    )
    if was_current and not dirty:
        return False
    state.store.write({UNSETTLED: b""})
    for digested, _ in enumerate(state.sites.digest(dirty, settings, guidance.forgotten, mapper), 1):
        progress("Learning templates", digested, len(dirty))

    last = state.generations.current()
    if (
        was_current
        and not state.provisional.listed()
        and not any(state.sites.owed(last.watch, settings, dirty))
    ):
        state.generations.extend(covers, {UNSETTLED: None})
        return False
    manifest = Manifest(
        number=last.manifest.number + 1, basis=basis_of(guidance, settings), covers=dict(covers)
    )
    watch = last.watch | seed_watch(guidance, settings)
    job = Scoring(state, guidance, settings, watch, manifest, has_all_sites=True)
    with _threads(threads) as each:
        scorer = (
            (lambda job: next(rescorer(score_elsewhere, [job]))) if rescorer else partial(score, each=each)
        )
        done = _take_turns(job, mapper, scorer, progress)
        progress("Writing the result", 0, 0)
        state.generations.discard_open()
        state.generations.put(manifest.id, done.parts)
    return state.generations.close(done.manifest, {UNSETTLED: None, **_erasing(state, guidance)})


def _is_current(state: State, guidance: Guidance, settings: Settings) -> bool:
    """Tell whether the current generation rests on all but the pages in the inbox."""
    basis = state.generations.current().manifest.basis
    return state.store.get(UNSETTLED) is None and basis == basis_of(guidance, settings)


def _take_turns(
    job: Scoring, mapper: Mapper, scorer: Callable[[Scoring], Scored | Watch], progress: Progress
) -> Scored:
    """Report what is owed and score it, until no more is called for."""
    sites, passes = job.state.sites, 0
    while True:
        progress("Scoring", passes := passes + 1, 0)
        for reports in sites.reports(sites.owed(job.watched, job.settings), mapper):
            # In one write, since evidence that is stored without its mark would never be retracted.
            sites.acknowledge(reports, evidence_writes(reports))
        if isinstance(done := scorer(job), Scored):
            return done
        job.watched = done


def _erasing(state: State, guidance: Guidance) -> dict[bytes, bytes]:
    """Delete the bad records of newly forgotten sites. Return the writes that have them erased from the files."""
    count = number(len(guidance.forgotten))
    if not guidance.forgotten or state.store.get(FORGOTTEN) == count:
        return {}
    state.rejects.delete_forgotten()
    return {FORGOTTEN: count, ERASE: b""}


@contextmanager
def _threads(threads: int) -> Iterator[Mapper]:
    """Rescoring and publishing are mostly NumPy and Zstandard, which let other threads run."""
    pool = ThreadPoolExecutor(min(threads, MAX_THREADS))
    try:
        yield pool.map if threads > 1 else map
    finally:
        pool.shutdown(cancel_futures=True)
