import gzip
import io
from base64 import b64encode

import pytest

from streamnem.errors import StreamnemError
from streamnem.web.access import token_for
from streamnem.web.routes import MAX_BODY_BYTES
from streamnem.web.server import listening
from tests.web.running import film


async def status_of(client, method, path, headers, **content):
    async with client.session.request(method, path, headers=headers, **content) as response:
        if response.status >= 400:
            assert (await response.json())["error"]
        assert "Access-Control-Allow-Origin" not in response.headers
        return response.status


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::", "192.0.2.1", "miner.example"])
def test_another_address_needs_a_token(host, monkeypatch):
    monkeypatch.setenv("STREAMNEM_TOKEN", " ")
    with pytest.raises(StreamnemError, match="STREAMNEM_TOKEN"):
        token_for(host)
    monkeypatch.setenv("STREAMNEM_TOKEN", "secret")
    assert token_for(host) == "secret"


async def test_a_token_guards_all_but_the_probes_and_the_page_s_files(start):
    client = await start(token="s3cret")
    basic = "Basic " + b64encode(b"anyone:s3cret").decode()

    for path in ("/entities", "/facts", "/metrics", "/export", "/events", "/openapi.json"):
        assert await status_of(client, "GET", path, {}) == 401
    for path in ("/", "/app.js"):
        assert await status_of(client, "GET", path, {}) == 200
    for headers, scheme in [({}, "Basic"), ({"X-Requested-With": "fetch"}, "Bearer")]:
        async with client.session.get("/status", headers=headers) as response:
            assert response.headers["WWW-Authenticate"].split()[0] == scheme
    for authorization, status in [("Bearer s3cret", 200), (basic, 200), ("Bearer é", 401), ("Basic é", 401)]:
        assert await status_of(client, "GET", "/entities", {"Authorization": authorization}) == status
    assert await client.get("/health") == await client.get("/ready") == {"ok": True}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
async def test_another_sites_page_can_neither_read_nor_write(client, headers):
    assert await status_of(client, "GET", "/entities", headers) == 403
    assert await status_of(client, "POST", "/pages", headers, json=film("Heat")) == 403
    assert (await client.get("/status"))["received"] == 0


async def test_the_services_own_page_may_write_and_runs_no_foreign_script(client):
    assert await status_of(client, "POST", "/pages", {"Origin": client.url}, json=film("Heat")) == 200
    async with client.session.get("/") as response:
        assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]


async def test_a_body_past_the_limit_is_refused_even_if_it_is_compressed(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    zipped = {"Content-Encoding": "gzip"}

    assert await status_of(client, "POST", "/pages", {}, data=io.BytesIO(body)) == 413
    assert await status_of(client, "POST", "/pages", zipped, data=gzip.compress(body, 1)) == 413


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/nowhere", None, 404),
        ("DELETE", "/entities", None, 405),
        ("GET", "/entities?clas=film", None, 400),
        ("GET", "/entities?class=flim", None, 404),
        ("GET", "/entities?class=film&class=city", None, 400),
        ("GET", "/entities?min_score=nan", None, 400),
        ("GET", "/entities?cursor=é", None, 400),
        ("GET", "/entities?cursor=WzFd", None, 400),
        ("GET", "/export?format=xls", None, 400),
        ("GET", "/explain?name=%20", None, 400),
        ("POST", "/lookup", b'{"names": ["\\ud800"]}', 400),
        ("POST", "/lookup", b'{"names": ["\xff"]}', 400),
        ("POST", "/feedback", b"[" * 5000, 400),
        ("POST", "/feeds", b"", 400),
        ("POST", "/seeds", b"Heat", 400),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_request_gets_a_reason(client, method, path, body, status):
    assert await status_of(client, method, path, {}, data=body) == status


async def test_a_port_in_use_is_explained(client):
    with pytest.raises(StreamnemError, match="Change --port"):
        async with listening(client.miner, "127.0.0.1", int(client.url.rpartition(":")[2])):
            pass
