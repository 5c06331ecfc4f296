import pytest

from streamnem.errors import StreamnemError
from streamnem.feeds import Columns, Rejects, read_feeds


class Reading:
    """All that reading a feed gave."""

    def __init__(self, path, columns):
        self.pages, self.rejected, self.error = [], [], None
        try:
            for batch in read_feeds([path], Rejects(self.rejected.append), columns):
                self.pages += batch
        except StreamnemError as error:
            self.error = str(error)
        self.pairs = [(page.url, page.title) for page in self.pages]
        self.titles = [page.title for page in self.pages]
        self.reasons = [(reject.line, reject.reason) for reject in self.rejected]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes in a file whose name says nothing of its format, and read it."""
    path = tmp_path_factory.mktemp("feeds") / "feed"

    def save_and_read(content, **columns):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Reading(path, Columns(**columns))

    return save_and_read
