"""The slots of a URL pattern: the regular expressions that fit their fillers, and the names that they spell."""

import re

from streamnem.core.sites.url_parts import by_depth, paths_of

# From the narrowest to the widest.
_SHAPES = [re.compile(shape) for shape in (r"\d+", r"[a-z]+", r"[a-z\d]+", r"[a-z\d-]+", r"[\w-]+")]
_NOT_LETTERS = bytes(b for b in range(128) if not chr(b).isalpha() and chr(b) not in "/.=?&\n")
_PARTS = bytes.maketrans(b".=?&", b"////")


class Slugs:
    """The letters in each part of some pages' addresses: `/film/17-up.html` spells "Up"."""

    def __init__(self, addresses: list[str]) -> None:
        joined = "/\n/".join(addresses).lower().encode()
        self._letters = (b"/%b/" % joined.translate(_PARTS, _NOT_LETTERS)).split(b"\n")

    def spell(self, rows: list[int], names: list[str]) -> list[bool]:
        joined = "\n".join(names).encode().translate(None, _NOT_LETTERS + b"/.=?&")
        parts, letters = (b"/%b/" % joined.replace(b"\n", b"/\n/")).split(b"\n"), self._letters
        return [part in letters[row] for row, part in zip(rows, parts, strict=False)]


def url_regex(url: str, addresses: list[str]) -> str:
    """Return an expression that matches the whole address of pages like these."""
    if url.endswith("/**"):
        return ".+"
    path, _, query = url.partition("?")
    levels = [columns for _, columns in by_depth(paths_of(addresses))] if "*" in path else []
    parts = [
        _slot([filler for columns in levels if at < len(columns) for filler in columns[at]])
        if part == "*"
        else _literal(part)
        for at, part in enumerate(path.split("/"))
    ]
    wanted = "".join(rf"(?=.*[?&]{_literal(parameter)}(?:&|$))" for parameter in query.split("&") if query)
    return rf"{wanted}{'/'.join(parts)}(?:\?.*)?"


def _slot(fillers: list[str]) -> str:
    extension = "".join(fillers[0].rpartition(".")[1:]) if fillers and "." in fillers[0] else ""
    joined = "\n".join(fillers) + "\n"
    extension = extension if joined.count(f"{extension}\n") == len(fillers) else ""
    stems = joined.replace(f"{extension}\n", "")
    return next((s.pattern for s in _SHAPES if s.fullmatch(stems)), "[^/?]+") + re.escape(extension)


def _literal(part: str) -> str:
    # Possessive, so that no address can make the expression backtrack.
    return (
        re.escape(part).replace(r"\#", r"\d++").replace(r"\*\.", r"(?:[^/]*\.)?").replace(r"\*", "[^&/?]*+")
    )
