"""What a URL stands for: a site, and the address that all spellings of one page share."""

import re
from functools import cache
from ipaddress import IPv6Address
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from streamnem.errors import StreamnemError

if TYPE_CHECKING:
    from tldextract import TLDExtract

HOSTS_REMEMBERED = 200_000
LONGEST_HOST = 254

_URL = re.compile(
    r"(?:https?:[/\\]++|//|(?=(?:[\w-]++\.)++[\w-]++(?::\d++)?/|www\.[^/@]*+(?:/|$)))"
    r"(?:[^/\\?#]*@)?(?P<host>\[[^\]]{2,60}\]|[^/\\?#:@]*+)(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>[/\\][^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
# Most URLs need nothing done to their path, and saying so takes a tenth of the time.
_PLAIN_URL = re.compile(r"https?://([a-z0-9.-]++)((?:/[\w~,+@:!'()=&-][\w~,+@:!'()=&.-]*+)*+)/?", re.ASCII)
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_MIRROR = re.compile(r"www\d?|m")
_CREDENTIALS = re.compile(r"(^(?:[A-Za-z]+:)?[/\\]++|://)[^/\\?#]*@")
_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/;]*", re.IGNORECASE)
_TRACKING = re.compile(
    r"utm_.*|spm|spm_id_from|scm|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid"
    r"|srsltid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_|ref_src|vd_source"
    r"|jsessionid|phpsessid|aspsessionid.*|cfid|cftoken",
    re.IGNORECASE,
)
_KEPT_ESCAPED_IN_PATH = re.compile(r"[%/\\?#;\"<>{}]|[^!-~\w]")
_KEPT_ESCAPED_IN_QUERY = re.compile(r"[%&=+#\"<>{}]|[^ -~\w]")

_hosts: dict[str, tuple[str, str]] = {}


def locate(url: str) -> tuple[str, str]:
    """Return the site and the address of a web URL, or raise `ValueError`.

    >>> locate("HTTP://www.Films.example:80/film/17/?utm_source=x&tab=cast#top")
    ('films.example', 'films.example/film/17?tab=cast')
    """
    return locate_plain(url) or _locate_thoroughly(url)


def locate_plain(url: str) -> tuple[str, str] | None:
    """Do what `locate` does for a URL that is only a host and a plain path. Return `None` for any other."""
    if plain := _PLAIN_URL.fullmatch(url):
        host, path = plain.groups()
        site, host = _hosts.get(host) or _learn_host(host)
        return site, host + path
    return None


def site_of(typed: str) -> str:
    """Return the site of a host or a URL, as a user types it."""
    text = typed.strip()
    try:
        return locate(text if "://" in text or text.startswith("//") else f"//{text}")[0]
    except ValueError:
        raise StreamnemError(
            f"{without_credentials(text)!r} is not a site. Give a host name such as example.com, or a URL."
        ) from None


def without_credentials(url: str) -> str:
    """Remove the user name and password from a URL, and from any URL inside it."""
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


def _locate_thoroughly(url: str) -> tuple[str, str]:
    parts = _URL.fullmatch(url)
    if not parts:
        raise ValueError("not a web URL")
    host, port, path, query, fragment = parts.groups("")
    site, host = _hosts.get(host) or _learn_host(host)
    if port and int(port) not in (80, 443):
        host = f"{host}:{int(port)}"
    if fragment.startswith(("!", "/")):
        route, _, route_query = fragment.removeprefix("!").partition("?")
        path, query = f"{path}/{route}", f"{query}&{route_query}"
    query = query and _uniform_query(query)
    return site, host + _uniform_path(path) + (query and f"?{query}")


def _uniform_path(path: str) -> str:
    segments = [""]
    for spelt in _SESSION.sub("", path).replace("\\", "/").split("/"):
        segment = _uniform(spelt, _KEPT_ESCAPED_IN_PATH)
        if segment == "..":
            del segments[max(1, len(segments) - 1) :]
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def _uniform_query(query: str) -> str:
    parameters = []
    for parameter in query.replace("+", " ").split("&"):
        name, _, value = parameter.partition("=")
        name, value = _uniform(name, _KEPT_ESCAPED_IN_QUERY), _uniform(value, _KEPT_ESCAPED_IN_QUERY)
        if (name or value) and not _TRACKING.fullmatch(name):
            parameters.append(f"{name}={value}" if value else name)
    return "&".join(sorted(parameters)).replace(" ", "+")


def _uniform(part: str, kept_escaped: re.Pattern[str]) -> str:
    """Decode the escapes that are UTF-8 letters or harmless ASCII, and write the rest in upper case."""
    if "%" in part:
        part = unquote(part, errors="surrogateescape")
    return kept_escaped.sub(_escape, part)


def _escape(character: re.Match[str]) -> str:
    return quote(character[0], safe="", errors="surrogateescape")


def _learn_host(spelt: str) -> tuple[str, str]:
    if len(_hosts) >= HOSTS_REMEMBERED:
        _hosts.clear()
    found = _hosts[spelt] = _site_and_host(spelt)
    return found


def _site_and_host(spelt: str) -> tuple[str, str]:
    if spelt.startswith("["):
        host = f"[{IPv6Address(spelt[1:-1].partition('%')[0])}]"
        return host, host
    host = _ascii_host(spelt)
    labels = host.split(".")
    if labels[-1].isdigit():
        return host, host
    # An unknown suffix, which tldextract gives as empty, is one label.
    size = _extractor().extract_str(host).suffix.count(".") + 2
    site = labels[-size:]
    below = [label for label in labels[:-size] if not _MIRROR.fullmatch(label)]
    return ".".join(site), ".".join(below + site)


def _ascii_host(spelt: str) -> str:
    if len(spelt) > LONGEST_HOST:  # Punycode takes quadratic time.
        raise ValueError("not a host name")
    host = unquote(spelt).lower()
    if not host.isascii():
        import idna

        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        host = ".".join(x if x.isascii() else "xn--" + x.encode("punycode").decode() for x in labels)
    host = host.removesuffix(".")
    if len(host) > LONGEST_HOST or not _HOST.fullmatch(host):
        raise ValueError("not a host name")
    return host


@cache
def _extractor() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
