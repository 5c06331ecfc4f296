from contextlib import AsyncExitStack

import aiohttp
import pytest

from streamnem.drivers.serve import LiveMiner
from streamnem.tables.state import open_state
from streamnem.web.server import listening
from tests.web.running import mine_example

NEVER = 3600  # Rescore only after feedback, or when a test waits for it.


class Client:
    def __init__(self, session, url, miner):
        self.session, self.url, self.miner = session, url, miner

    async def get(self, path, status=200, **parameters):
        return await self._json(self.session.get(path, params=parameters), status)

    async def post(self, path, body, status=200, **parameters):
        content = {"data" if isinstance(body, str | bytes) else "json": body}
        return await self._json(self.session.post(path, params=parameters, **content), status)

    async def settled(self):
        status = await self.get("/status", wait=60)
        assert status["settled"], status["problem"]
        return status

    async def feedback(self, action, *targets, **more):
        recorded = await self.post("/feedback", {"action": action, "targets": targets, **more})
        await self.settled()
        return recorded["edits"]

    async def names(self, **filters):
        return [entity["name"] for entity in (await self.get("/entities", limit=1000, **filters))["entities"]]

    async def _json(self, request, status):
        async with request as response:
            assert response.status == status, await response.text()
            return await response.json()


@pytest.fixture
async def start(tmp_path, monkeypatch):
    """Start a service on the mined example, or with `language=None` on empty state."""
    async with AsyncExitStack() as stack:

        async def started(language="en", token="", **options):
            monkeypatch.setenv("STREAMNEM_TOKEN", token)
            folder = mine_example(tmp_path / "state", language) if language else tmp_path / "state"
            miner = LiveMiner(
                stack.enter_context(open_state(folder, create=True)), **{"interval": NEVER} | options
            )
            await stack.enter_async_context(miner.running())
            await miner.wait_settled()
            url = await stack.enter_async_context(listening(miner, "127.0.0.1", 0))
            return Client(await stack.enter_async_context(aiohttp.ClientSession(url)), url, miner)

        yield started


@pytest.fixture
async def client(start):
    return await start()
