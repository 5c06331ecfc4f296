"""The user's guidance, in the rescorer's terms. A class is known by its place among the sorted labels."""

from dataclasses import dataclass

from streamnem.core.feedback import Guidance
from streamnem.core.hashes import Hashes, among, distinct, name_hashes
from streamnem.core.settings import Settings


@dataclass(frozen=True)
class Brief:
    """`seeds` has each class's sorted hashes, and `refused` those of the names that the user rejected."""

    guidance: Guidance
    settings: Settings
    labels: list[str]
    seeds: list[Hashes]
    refused: list[Hashes]

    @staticmethod
    def of(guidance: Guidance, settings: Settings) -> "Brief":
        brief = Brief(guidance, settings, list(guidance.seeds), [], [])
        for label, keys in guidance.seeds.items():
            verdicts = guidance.names.get("", {}) | guidance.names.get(label, {})
            seeds = distinct(name_hashes(list(keys), settings.aliases))
            rejected = distinct(
                name_hashes([key for key, ok in verdicts.items() if not ok], settings.aliases)
            )
            brief.seeds.append(seeds)
            brief.refused.append(rejected[~among(rejected, seeds)])
        return brief
