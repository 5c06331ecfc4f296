"""How to reach the brokers. TLS and SASL come from the environment, so no secret is on a command line."""

import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from streamnem.errors import StreamnemError

PREFIX = "STREAMNEM_KAFKA_"
MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
SWITCHES = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}

_SERVER = re.compile(r"(?:kafka://)?([\w.-]+|\[[0-9a-fA-F:]+\])(?::([0-9]{1,5}))?/?", re.ASCII)


@dataclass(frozen=True)
class Connection:
    """`servers` are HOST:PORT. An empty `username` means no SASL."""

    servers: tuple[str, ...]
    tls: ssl.SSLContext | None = None
    mechanism: str = "PLAIN"
    username: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return ",".join(self.servers)

    def client_options(self) -> dict[str, Any]:
        """Return the keyword arguments for any aiokafka client."""
        return {
            "bootstrap_servers": list(self.servers),
            "security_protocol": "SASL_" * bool(self.username) + ("SSL" if self.tls else "PLAINTEXT"),
            "ssl_context": self.tls,
            "sasl_mechanism": self.mechanism,
            "sasl_plain_username": self.username or None,
            "sasl_plain_password": self.password or None,
        }


def connection_to(brokers: str, environment: Mapping[str, str] = os.environ) -> Connection:
    """Describe a connection to `HOST:PORT[,HOST:PORT...]`.

    A user name or a certificate turns TLS on, so that a password travels in the clear only on request.
    """
    given = {
        k.removeprefix(PREFIX): value for k, value in environment.items() if k.startswith(PREFIX) and value
    }
    if ("USERNAME" in given) != ("PASSWORD" in given):
        raise StreamnemError(f"SASL needs both {PREFIX}USERNAME and {PREFIX}PASSWORD. Set both, or neither.")
    mechanism = given.get("MECHANISM", "PLAIN").upper()
    if mechanism not in MECHANISMS:
        raise StreamnemError(f"{PREFIX}MECHANISM must be one of {', '.join(MECHANISMS)}.")
    switch = given.get("TLS", "on" if given.keys() & {"USERNAME", "CA_FILE", "CERT_FILE"} else "off").lower()
    if switch not in SWITCHES:
        raise StreamnemError(f"{PREFIX}TLS must be on or off.")
    return Connection(
        tuple(map(_server, brokers.split(","))),
        _tls(given) if SWITCHES[switch] else None,
        mechanism,
        given.get("USERNAME", ""),
        given.get("PASSWORD", ""),
    )


def _server(address: str) -> str:
    # The message leaves the address out, since a wrong one may hold a password.
    if not (found := _SERVER.fullmatch(address.strip())) or int(found[2] or 0) > 65535:
        raise StreamnemError(
            "A broker's address must be HOST:PORT, such as 127.0.0.1:9092. "
            f"Credentials go in {PREFIX}USERNAME and {PREFIX}PASSWORD."
        )
    return f"{found[1]}:{found[2] or 9092}"


def _tls(given: Mapping[str, str]) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=given.get("CA_FILE"))
        if "CERT_FILE" in given:
            context.load_cert_chain(given["CERT_FILE"], given.get("KEY_FILE"), given.get("KEY_PASSWORD", ""))
    except OSError as error:
        files = ", ".join(f"{PREFIX}{name}={given[name]}" for name in sorted(given) if name.endswith("_FILE"))
        raise StreamnemError(
            f"Cannot load the TLS files ({error.strerror}). Check that they are PEM: {files}"
        ) from error
    return context
