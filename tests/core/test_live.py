"""Live matching applies the accepted patterns to new pages."""

from streamnem import Miner
from streamnem.core.feedback import Guidance
from streamnem.core.sites.live import LiveMatcher
from streamnem.feeds import Rejects, read_records
from tests.core.crawl import names, site

FILMS = names("film", 0, 40)


def test_a_new_page_is_read_as_the_rescorer_would_read_it():
    with Miner({"film": FILMS[:5]}) as miner:
        miner.add(site("a.example/film/{n}", "{name} - Reel", FILMS))
        miner.add(site("a.example/film/{n}?tab=cast", "{name} - Cast - Reel", FILMS[:15]))
        matcher = LiveMatcher(miner.patterns(), Guidance(names={"": {"jaws": False}}))
    (pages,) = read_records(
        [
            ("https://a.example/film/900", "Heat - Reel"),
            ("https://a.example/film/901?tab=cast", "Up - Cast - Reel"),
            ("https://a.example/film/902", "Jaws - Reel"),
            ("https://a.example/news/903", "Ten Best - Reel"),
        ],
        Rejects(),
    )
    assert {(entity.name, entity.provisional) for entity in matcher.match(pages)} == {
        ("Heat", True),
        ("Up", True),
    }
