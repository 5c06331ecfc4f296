"""Gzip and zstd, in pieces of bounded size, up to the very byte at which a file is cut off."""

from collections.abc import Callable, Iterator
from typing import Any

from streamnem.errors import StreamnemError
from streamnem.feeds.limits import PIECE_BYTES
from streamnem.zstd import zstd

# The end of each member copies the input that is left, and an archive has a member for each record.
_INPUT_BYTES = 64 * 1024


def decompressed(head: bytes, pieces: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Return the content of `pieces`, which begin with `head` and need not be compressed."""
    if head.startswith(b"\x1f\x8b"):
        from isal.igzip_lib import DECOMP_GZIP, IgzipDecompressor, IsalError

        return _members(pieces, lambda: IgzipDecompressor(flag=DECOMP_GZIP), IsalError, name)
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return _members(pieces, zstd.ZstdDecompressor, zstd.ZstdError, name)
    return pieces


def _members(
    pieces: Iterator[bytes], begin_member: Callable[[], Any], damage: Any, name: str
) -> Iterator[bytes]:
    # The libraries' file objects drop what they have decompressed when they meet a cut.
    member: Any = None
    inputs = (piece[at : at + _INPUT_BYTES] for piece in pieces for at in range(0, len(piece), _INPUT_BYTES))
    for data in inputs:
        while member or (data := data.lstrip(b"\0")):
            member = member or begin_member()
            try:
                content, data = member.decompress(data, PIECE_BYTES), b""
            except damage as error:
                raise StreamnemError(f"{name} is damaged ({error}). Copy or download it again.") from None
            if content:
                yield content
            if member.eof:
                data, member = member.unused_data, None
            elif member.needs_input and len(content) < PIECE_BYTES:
                break
    if member:
        raise StreamnemError(f"{name} is cut off before its end. Copy or download it again.")
