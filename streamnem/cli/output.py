"""Where a command's result goes."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

import click

from streamnem.cli.signals import unwinding_on_signals
from streamnem.errors import StreamnemError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_output(path: str | Path | None) -> Iterator[BinaryIO]:
    """Open standard output (`None` or `-`), or a file that takes the place of `path` only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(path)
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    if target.exists() and _times_named(target) > 1:
        raise StreamnemError(f"{path} is also an input of this command. Choose another output file.")
    draft = target.with_name(f".{target.name}.{token_hex(4)}.tmp")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise StreamnemError(f"Cannot write {path}: {error.strerror}. Choose another output file.") from error
    try:
        with unwinding_on_signals(), file:
            yield file
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        if error.errno not in NO_ROOM or error.filename:
            raise
        raise StreamnemError(
            f"Cannot write {path}: {error.strerror}. It is as it was. Make room, or choose another output file."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _times_named(file: Path) -> int:
    """Count the arguments of the running command that name this file."""
    context = click.get_current_context(silent=True)
    values = context.params.values() if context else ()
    arguments = (one for value in values for one in (value if isinstance(value, tuple) else [value]))
    return sum(isinstance(one, str | Path) and os.path.realpath(one) == str(file) for one in arguments)
