"""The bad records that a state keeps."""

from streamnem.core.feedback import Edit
from streamnem.feeds import Reject
from streamnem.tables.rejects import RECORDS, RECORDS_KEPT
from streamnem.tables.state import open_state


def bad(*texts):
    return [Reject("no title", "feed", line, text) for line, text in enumerate(texts)]


def test_the_latest_are_kept_oldest_first(tmp_path):
    rejects = bad(*["https://films.example/"] * (RECORDS_KEPT + 300))
    with open_state(tmp_path, create=True) as state:
        state.rejects.add(rejects[:500])
        state.rejects.add(rejects[500:])
        assert state.rejects.latest() == rejects[300:]


def test_those_of_a_forgotten_site_are_counted_and_not_kept(tmp_path):
    rejects = bad(
        '{"url": "http://Ann.Private.example/1', "http://notprivate.example/", "private.example/2 | "
    )
    with open_state(tmp_path, create=True) as state:
        state.rejects.add(rejects[:2])
        state.feedback.append([Edit("forget_site", ("private.example",))])
        state.rejects.add(rejects[2:])
        assert state.rejects.latest() == [rejects[1]]
        assert state.rejects.counts() == {"no title": 3}
        state.rejects.delete_forgotten()
        assert len(list(state.store.scan(RECORDS))) == 1
