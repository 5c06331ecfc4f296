"""How a site's pages are stored: a settled part that is seldom rewritten, and the pages that came since."""

from msgspec import Struct

from streamnem.core.sites.listing import Listing, take
from streamnem.tables.encoding import pack, unpack

# The recent pages join the others once they are this share of them.
RECENT_SHARE = 1 / 8


class Shelf(Struct, frozen=True):
    older: bytes = b""
    recent: bytes = b""

    def pages(self) -> Listing:
        return _listing(self.older).updated(_listing(self.recent))[0]

    def added(self, new: Listing) -> tuple["Shelf", Listing, list[int]]:
        """Return the shelf with these pages on it, all its pages, and the rows of those that it lacked."""
        recent, unseen = _listing(self.recent).updated(new)
        pages, beyond = _listing(self.older).updated(recent)
        addresses = set(take(recent.addresses, unseen))
        rows = [row for row in beyond if pages.addresses[row] in addresses]
        is_due = len(recent) > RECENT_SHARE * len(pages)
        return Shelf(pack(pages)) if is_due else Shelf(self.older, pack(recent)), pages, rows


def _listing(stored: bytes) -> Listing:
    return unpack(stored, Listing) if stored else Listing()
