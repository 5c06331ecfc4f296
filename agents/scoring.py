"""One rescoring, as a job for another process. It imports neither Faust nor Kafka."""

from msgspec import Struct

from streamnem.core.feedback import Guidance
from streamnem.core.rescoring.publish import Publication
from streamnem.core.rescoring.rescorer import Outcome, rescore
from streamnem.core.settings import Settings
from streamnem.core.watch import Watch
from streamnem.tables.parts import Manifest, Part, generation_parts
from streamnem.tables.state import State

# A longer watch list often brings no more evidence, and then the last outcome only needs publishing.
_unpublished: dict[str, Outcome] = {}


class Scoring(Struct):
    """`inputs` identifies the evidence, the guidance and the settings."""

    state: State
    guidance: Guidance
    settings: Settings
    watched: Watch
    manifest: Manifest
    inputs: str


def score(job: Scoring) -> tuple[Watch, list[Part] | None, Manifest]:
    """Return the names to watch. Only if all of them were watched, return the generation's parts too."""
    with job.state as state:
        outcome = _unpublished.get(job.inputs)
        _unpublished.clear()
        outcome = outcome or rescore(state.evidence, job.guidance, job.settings)
        if not includes(job.watched, outcome.watch):
            _unpublished[job.inputs] = outcome
            return outcome.watch, None, job.manifest
        parts = generation_parts(Publication(outcome, state.evidence.pages), job.manifest)
        return outcome.watch, list(parts), job.manifest


def includes(watch: Watch, other: Watch) -> bool:
    return (watch | other).hashes == watch.hashes
