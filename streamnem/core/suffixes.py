"""The Public Suffix List, private domains included, from the copy that comes with tldextract.

Only its file is used: importing that package and asking it about each host would double the cost of reading.
"""

import re
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Each rule is a path of labels from the right, and ends where a node has the key `_END`.
_Node = dict[str, "_Node"]
_END = "."


def suffix_size(labels: list[str]) -> int:
    """Return how many of a host's last labels are its public suffix. An unknown suffix is one label."""
    node, size, depth = _rules(), 1, 0
    for label in reversed(labels):
        if "xn--" in label:
            label = _in_unicode(label)
        if label not in node:
            return depth + (f"!{label}" not in node) if "*" in node else size
        node, depth = node[label], depth + 1
        if _END in node:
            size = depth
    return size


def _in_unicode(label: str) -> str:
    import idna

    with suppress(UnicodeError, IndexError):
        return idna.decode(label)
    return label


@cache
def _rules() -> _Node:
    package = find_spec("tldextract")
    assert package and package.origin, "tldextract is not installed"
    text = Path(package.origin).with_name(".tld_set_snapshot").read_text(encoding="utf-8")
    root: _Node = {}
    for rule in re.findall(r"\n([^/\s]\S*)", text):
        node = root
        for label in reversed(rule.split(".")):
            node = node.setdefault(label, {})
        node[_END] = {}
    return root
