"""Every threshold and switch of the method, each with one default."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from streamnem.errors import StreamnemError

Share = Annotated[float, Meta(ge=0, le=1)]
Rate = Annotated[float, Meta(gt=0, lt=1)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The default method. `docs/reference.md` explains each field."""

    method: Literal["default", "paper"] = "default"
    url_patterns: Literal["home", "one-slot", "none"] = "home"
    url_frequency: Annotated[int, Meta(ge=2)] = 10
    contexts: Literal["repeated", "windows"] = "repeated"
    aliases: bool = True
    witnesses: Literal["sites", "patterns"] = "sites"
    min_seeds: Annotated[int, Meta(ge=2)] = 2
    balance: Share = 0.5
    pattern_score: Share = 0.85
    agreement: Annotated[int, Meta(ge=1)] = 2
    growth: Annotated[float, Meta(ge=1)] = 1.001
    rounds: Annotated[int, Meta(ge=1, le=100)] = 20
    seed_homonyms: Rate = 0.03
    mined_homonyms: Rate = 0.08
    encyclopedia_words: tuple[str, ...] = ("wiki", "encyclopedia", "百科")

    def __post_init__(self) -> None:
        if self.aliases and self.contexts == "windows":
            raise ValueError(
                "windows are cut around exact spellings, so contexts=windows needs aliases=false"
            )

    @property
    def for_sites(self) -> tuple[str, int, str, bool]:
        """The settings that site miners use. When one changes, stored pages are sorted again."""
        return self.url_patterns, self.url_frequency, self.contexts, self.aliases


PAPER = Settings(
    method="paper",
    url_patterns="one-slot",
    contexts="windows",
    aliases=False,
    witnesses="patterns",
    min_seeds=3,
    pattern_score=0.95,
    growth=1.01,
)


def change_settings(base: Settings, changes: Mapping[str, object]) -> Settings:
    """Apply `changes` to `base`. A change of `method` starts again from that method's own settings."""
    if "method" in changes:
        base = PAPER if changes["method"] == "paper" else Settings()
    try:
        return msgspec.convert({**msgspec.structs.asdict(base), **changes}, Settings, strict=False)
    except msgspec.ValidationError as error:
        known = ", ".join(Settings.__struct_fields__)
        raise StreamnemError(f"Bad setting: {error}. The settings are {known}.") from error
