"""The intra-class score by default: how far a pattern's overlap with a class is beyond chance."""

from collections import defaultdict

from streamnem.core.rescoring.chance import homonym_chance, shortfall_chance
from streamnem.core.rescoring.overlaps import Overlap, Share
from streamnem.core.settings import Settings

# The odds, before any name is seen, that a candidate with a few known names lists the class.
PRIOR_ODDS = 0.16
# Mined names make far more candidates worth a test than seeds do, so their overlap needs more proof.
MINED_TRIES = 10
# Seeds need no more proof in a template that has this share of its URL pattern's pages.
MAIN_TEMPLATE = 0.3
# A pattern has few seeds if it has under this share of the leading pattern's. They are sparse if they are
# still few for its size, and chance would make them so less often than this.
FEW, SPARSE_CHANCE = 0.4, 0.05
# A class is close-knit if this share of its leading pattern is known elsewhere, of so many names or more.
CLOSE_KNIT, MEASURABLE = 0.4, 30
NEXT_TO_NONE = 0.02
# Seeds are borrowed if under this share of them is on none of the class's main sites.
OWN_SEEDS = 1 / 3


class Standard:
    """What the patterns that hold a class's seeds are like, to measure the others by."""

    def __init__(self, overlaps: list[Overlap], settings: Settings) -> None:
        self._settings = settings
        self._leader = max(overlaps, key=lambda o: (len(o.seeds.names), -o.size))
        self._main_sites: defaultdict[int, set[int]] = defaultdict(set)
        for o in overlaps:
            for seed in () if self._has_few_seeds(o) else o.seeds.names.tolist():
                self._main_sites[seed].add(o.case.site)

    def intra(self, o: Overlap) -> float:
        """In place of (3): how far the seeds and other sites agree with a pattern, beyond chance."""
        candidates, settings = o.case.evidence.candidates, self._settings
        candidate, broad = candidates[o.place], candidates[candidates[o.place].broad]
        # A URL pattern has room for many rare templates, and one of them may be lucky.
        tries = MINED_TRIES * candidate.pages / len(candidate.readings)
        chance = min(1.0, _chance(o.mined, settings.mined_homonyms) * tries)
        if not self._has_only_homonyms(o):
            tries = max(1.0, MAIN_TEMPLATE * broad.pages / len(broad.readings))
            chance = min(chance, _chance(o.seeds, settings.seed_homonyms) * tries)
        return PRIOR_ODDS / (PRIOR_ODDS + chance)

    def _has_only_homonyms(self, o: Overlap) -> bool:
        """Seeds are famous names, and a book site has a few famous films' names too."""
        if not self._has_few_seeds(o):
            return False
        own = sum(not self._main_sites.get(seed, set()) - {o.case.site} for seed in o.seeds.names.tolist())
        return own < OWN_SEEDS * len(o.seeds.names) and (self._is_sparse(o) or self._is_a_stranger(o))

    def _has_few_seeds(self, o: Overlap) -> bool:
        return len(o.seeds.names) < FEW * len(self._leader.seeds.names)

    def _is_sparse(self, o: Overlap) -> bool:
        found, leading = len(o.seeds.names), len(self._leader.seeds.names)
        size = min(o.size / self._leader.size, 1.0)
        is_few = found < FEW * size * leading
        return is_few and shortfall_chance(found, found + leading, size / (1 + size)) < SPARSE_CHANCE

    def _is_a_stranger(self, o: Overlap) -> bool:
        """It shares next to no other name with the class, or few where the class's own sites share many."""
        leader = self._leader.mined
        close_knit = leader.trials >= MEASURABLE and leader.rate >= CLOSE_KNIT
        least = self._settings.mined_homonyms if close_knit else NEXT_TO_NONE
        return o.mined.trials >= MEASURABLE and o.mined.rate < least


def _chance(share: Share, homonym_rate: float) -> float:
    return homonym_chance(share.weight, share.trials, max(homonym_rate, share.crowding))
