"""The bundled example, mined and served, for the tests of the HTTP interface and of the commands."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from streamnem.cli.main import main
from streamnem.core.feedback import Edit
from streamnem.drivers.settling import settle
from streamnem.feeds import Rejects, read_feeds
from streamnem.feeds.seeds import read_seeds
from streamnem.tables.blocks import pack_pages
from streamnem.tables.state import open_state

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
STREAMNEM = [sys.executable, "-c", "from streamnem.cli.main import main; main()"]


def mine_example(folder, language="en"):
    with open_state(folder, create=True) as state:
        state.feedback.append([Edit("seed_file", seeds=read_seeds(EXAMPLES / language / "seeds.csv"))])
        for pages in read_feeds([EXAMPLES / language / "feed.jsonl"], Rejects()):
            state.sites.add(pack_pages(pages))
        settle(state)
    return folder


def film(title, number=1):
    """A new page in a template that the example has an accepted pattern for."""
    return {"url": f"https://www.reelbase.example/film/{number}", "title": f"{title} (1995) - Reelbase"}


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@contextmanager
def serve_process(folder, *options, token=""):
    """Run `streamnem serve` on a free port, and give the process and its URL."""
    command = [*STREAMNEM, "serve", "--state", folder, "--port", "0", *options]
    environment = {**os.environ, "STREAMNEM_TOKEN": token}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            urls = (found[1] for line in process.stderr if (found := re.match(r"Listening on (\S+)\.", line)))
            yield process, next(urls)
        finally:
            process.terminate()
