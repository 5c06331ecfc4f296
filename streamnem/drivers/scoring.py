"""One pass of the rescorer over a state, as a job that any process can do."""

from collections.abc import Iterable

from msgspec import Struct

from streamnem.core.feedback import Guidance
from streamnem.core.mapper import Mapper
from streamnem.core.rescoring.rescorer import expected_watch, rescore
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.tables.parts import Manifest, Part, generation_parts
from streamnem.tables.state import State


class Scoring(Struct):
    """The state's evidence is what the names in `watched` call for. A worker's state lacks others' sites."""

    state: State
    guidance: Guidance
    settings: Settings
    watched: Watch
    manifest: Manifest
    has_all_sites: bool

    def calls_for_more(self, watch: Watch) -> bool:
        """Tell whether a longer watch list may bring more evidence."""
        return not self.has_all_sites or any(
            owed.units for owed in self.state.sites.owed(watch, self.settings)
        )


class Scored(Struct):
    """A generation. Its manifest is complete once the parts have been read."""

    parts: Iterable[Part]
    manifest: Manifest


def score(job: Scoring, each: Mapper = map) -> Scored | Watch:
    """Return the generation, or a longer watch list if that may call for more evidence first."""
    state, evidence = job.state, list(job.state.evidence)
    # New pages bring new names through the patterns accepted before. Asking for them now saves a bootstrap.
    expected = expected_watch(evidence, state.generations.current().patterns.values(), job.settings)
    watched = job.watched | expected
    if watched != job.watched and job.calls_for_more(watched):
        return watched
    outcome = rescore(evidence, job.guidance, job.settings, each)
    if (needed := watched | outcome.watch) != watched and job.calls_for_more(needed):
        return needed
    return Scored(generation_parts(outcome, state.evidence.pages, job.manifest, each), job.manifest)


def score_elsewhere(job: Scoring) -> Scored | Watch:
    """Score in a process that the job was sent to, and return what can be sent back."""
    with job.state:
        done = score(job)
        return Scored(list(done.parts), done.manifest) if isinstance(done, Scored) else done
