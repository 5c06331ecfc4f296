"""What a URL stands for: a site, and the address that all spellings of one page share."""

import re
from functools import cache
from ipaddress import IPv6Address
from itertools import filterfalse
from urllib.parse import quote, unquote

from publicsuffixlist import PublicSuffixList

from streamnem.errors import StreamnemError

HOSTS_REMEMBERED = 100_000
LONGEST_HOST = 254

_URL = re.compile(
    r"(?:https?:[/\\]++|//|(?=(?:[\w-]++\.)++[\w-]++(?::\d++)?/|www\.[^/@]*+(?:/|$)))"
    r"(?:[^/\\?#]*@)?(?P<host>\[[^\]]{2,60}\]|[^/\\?#:@]*+)(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>[/\\][^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
# Most URLs have nothing to decode, escape or clean, and saying so takes a tenth of the time.
_PLAIN_SEGMENT = r"/[A-Za-z0-9_~,+@:!'()=&-][A-Za-z0-9_~,+@:!'()=&.-]*+"
_PLAIN_PARAMETER = r"[A-Za-z0-9_.-]++(?:=[A-Za-z0-9_~,+:/.-]++)?+"
_PLAIN_URL_OR_LINE = re.compile(
    rf"https?://([a-z0-9.-]++)((?:{_PLAIN_SEGMENT})*+)/?+"
    rf"(?:\n|(?:\?({_PLAIN_PARAMETER}(?:&{_PLAIN_PARAMETER})*+))?+(?:#(?![!/])[!-?A-~]*+)?+\n)|.*+\n"
)
_HOST = re.compile(r"[a-z0-9_-]{1,63}+(?:\.[a-z0-9_-]{1,63}+)*+")
_HOST_IN_TEXT = re.compile(r"(?<![\w-])[\w-]++(?:\.[\w-]++)++|(?<=//)(?:\[[^\]]++\]|[\w-]++)")
_MIRRORS = frozenset({"m", "www", *(f"www{digit}" for digit in range(10))})
_CREDENTIALS = re.compile(r"(^(?:[A-Za-z]+:)?[/\\]++|://)[^/\\?#]*@")
_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/;]*", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:utm_.*|spm|spm_id_from|scm|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|ttclid|igshid"
    r"|srsltid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_|ref_src|vd_source"
    r"|jsessionid|phpsessid|aspsessionid.*|cfid|cftoken)(?:=|\Z)",
    re.IGNORECASE,
)
_KEPT_ESCAPED_IN_PATH = re.compile(r"[%/\\?#;\"<>{}]|[^!-~\w]")
_KEPT_ESCAPED_IN_QUERY = re.compile(r"[%&=+#\"<>{}]|[^ -~\w]")


class _Hosts(dict[str, tuple[str, str]]):
    """Each host as it is spelt, with its site and its uniform name. Both are empty if it is no host."""

    def __missing__(self, spelt: str) -> tuple[str, str]:
        try:
            found = _site_and_host(spelt)
        except ValueError:
            return "", ""
        if len(self) >= HOSTS_REMEMBERED:
            self.clear()
        self[spelt] = found
        return found


_hosts = _Hosts()


def locate(url: str) -> tuple[str, str]:
    """Return the site and the address of a web URL, or raise `ValueError`.

    >>> locate("HTTP://www.Films.example:80/film/17/?utm_source=x&tab=cast#top")
    ('films.example', 'films.example/film/17?tab=cast')
    """
    parts = _URL.fullmatch(url)
    if not parts:
        raise ValueError("not a web URL")
    host, port, path, query, fragment = parts.groups("")
    site, host = _hosts[host]
    if not site:
        raise ValueError("not a host name")
    if port and int(port) not in (80, 443):
        host = f"{host}:{int(port)}"
    if fragment.startswith(("!", "/")):
        route, _, route_query = fragment.removeprefix("!").partition("?")
        path, query = f"{path}/{route}", f"{query}&{route_query}"
    return site, host + _uniform_path(path) + (query and _uniform_query(query))


def locate_plain(urls: list[str]) -> list[tuple[str, str]]:
    """Do what `locate` does for each URL that is plain ASCII with no credentials. Any other gets no site."""
    found = _PLAIN_URL_OR_LINE.findall("\n".join([*urls, ""]))
    if len(found) > len(urls):
        return locate_plain(["" if "\n" in url else url for url in urls])
    return [
        (site, host + path + _query_of(query.split("&")) if query else host + path)
        for spelt, path, query in found
        for site, host in [_hosts[spelt]]
    ]


def site_of(typed: str) -> str:
    """Return the site of a host or a URL, as a user types it."""
    text = typed.strip()
    try:
        return locate(text if "://" in text or text.startswith("//") else f"//{text}")[0]
    except ValueError:
        raise StreamnemError(
            f"{without_credentials(text)!r} is not a site. Give a host name such as example.com, or a URL."
        ) from None


def sites_in(text: str) -> set[str]:
    """Return the site of all that looks like a host in a text, which may be a broken record."""
    return {_hosts[host][0] for host in _HOST_IN_TEXT.findall(text)} - {""}


def without_credentials(url: str) -> str:
    """Remove the user name and password from a URL, and from any URL inside it."""
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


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
        if name or value:
            parameters.append(f"{name}={value}" if value else name)
    return _query_of(parameters).replace(" ", "+")


def _query_of(parameters: list[str]) -> str:
    kept = sorted(filterfalse(_TRACKING.match, parameters))
    return "?" + "&".join(kept) if kept else ""


def _uniform(part: str, kept_escaped: re.Pattern[str]) -> str:
    """Decode the escapes that are UTF-8 letters or harmless ASCII, and write the rest in upper case."""
    if "%" in part:
        part = unquote(part, errors="surrogateescape")
    return kept_escaped.sub(_escape, part)


def _escape(character: re.Match[str]) -> str:
    return quote(character[0], safe="", errors="surrogateescape")


def _site_and_host(spelt: str) -> tuple[str, str]:
    if spelt.startswith("["):
        host = f"[{IPv6Address(spelt[1:-1].partition('%')[0])}]"
        return host, host
    host = _ascii_host(spelt)
    is_whole = host.count(".") < 2 or host.rpartition(".")[2].isdigit()
    site = host if is_whole else _suffixes().privatesuffix(host) or host
    if site == host:
        return host, host
    below = host[: -len(site) - 1].split(".")
    return site, ".".join([*filterfalse(_MIRRORS.__contains__, below), site])


@cache
def _suffixes() -> PublicSuffixList:
    """It has the private domains too, and takes an unknown suffix to be one label."""
    return PublicSuffixList()


def _ascii_host(spelt: str) -> str:
    if len(spelt) > LONGEST_HOST:  # Punycode takes quadratic time.
        raise ValueError("not a host name")
    host = (unquote(spelt) if "%" in spelt else spelt).lower()
    if not host.isascii():
        import idna

        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        host = ".".join(x if x.isascii() else "xn--" + x.encode("punycode").decode() for x in labels)
    host = host.removesuffix(".")
    if len(host) > LONGEST_HOST or not _HOST.fullmatch(host):
        raise ValueError("not a host name")
    return host
