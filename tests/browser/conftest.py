import json
import os
import shutil
from contextlib import ExitStack
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.running import mine_example, serve_process

PATIENCE_MILLISECONDS = 30_000


class Visit:
    """A browser tab on a running service."""

    def __init__(self, page, process, url):
        self.page, self.process, self.url = page, process, url

    def open(self, view="", **parameters):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}/#/{view}?{urlencode(parameters)}")
        self.page.wait_for_selector(".view")
        return self.page

    def ask(self, path, body=None, **parameters):
        """Use the HTTP interface behind the page's back."""
        content = None if body is None else json.dumps(body).encode()
        with urlopen(Request(f"{self.url}{path}?{urlencode(parameters)}", content)) as response:
            return json.load(response)

    def settle(self):
        assert self.ask("/status", wait=60)["settled"]

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()


# Playwright holds the thread's event loop, so it must not outlive these modules.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def example(browser, tmp_path_factory):
    """A service on the English example, for the tests that change nothing."""
    with serve_process(mine_example(tmp_path_factory.mktemp("state"))) as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """Visit a service of the test's own on a state folder, or else the shared one.

    Any script error, breach of the content security policy, or request to another host fails the test.
    """
    faults = []
    with ExitStack() as stack:

        def visited(folder=None, token="", **screen):
            if folder:
                process, url = stack.enter_context(serve_process(folder, "--interval", "0.1", token=token))
            else:
                process, url = request.getfixturevalue("example")
            page = stack.enter_context(browser.new_context(**screen)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
            page.on("request", lambda sent: url not in sent.url and faults.append(sent.url))
            return Visit(page, process, url)

        yield visited
    assert not faults


@pytest.fixture
def mined(tmp_path):
    return mine_example(tmp_path / "state")
