"""RocksDB, as the few operations on bytes that the tables need."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

from rocksdict import (
    AccessType,
    BlockBasedOptions,
    Cache,
    DBCompressionType,
    Options,
    Rdict,
    ReadOptions,
    Snapshot,
    WriteBatch,
)

from streamnem.errors import StreamnemError

MEMORY_BYTES = 32 << 20  # For the block cache, and for each write buffer.
READ_ONLY_ATTEMPTS = 5

# A value of `None` deletes its key.
Writes = Mapping[bytes, bytes | None]


class Moment:
    """Reads from one moment of a database, by key only: rocksdict's iterators ignore their snapshot."""

    def __init__(self, source: Rdict | Snapshot) -> None:
        self._source = source

    def get(self, key: bytes) -> bytes | None:
        try:
            value: bytes | None = self._source[key]
        except Exception as error:
            if isinstance(error, KeyError) or str(error) == "key not found":
                return None
            raise
        return value

    def release(self) -> None:
        del self._source


class Store:
    """One database. Only one process may write to it; any number may read it as it was when they opened it.

    Sent to another process, a store opens there for reading.
    """

    def __init__(self, folder: Path, write: bool = True) -> None:
        self.folder = folder
        self._db = _open_to_write(folder) if write else _open_to_read(folder)
        self._writable = write
        self._moments: WeakSet[Moment] = WeakSet()

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.folder, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get(self, key: bytes) -> bytes | None:
        value: bytes | None = self._db.get(key)
        return value

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        """Yield the keys that begin with `prefix`, and their values, in order from `prefix + start`."""
        bounds = ReadOptions()
        if prefix:  # With no bound, it would step over every deleted key that follows.
            bounds.set_iterate_upper_bound(_end_of(prefix))
        cursor = self._db.iter(bounds)
        cursor.seek(prefix + start)
        while cursor.valid():
            yield cursor.key(), cursor.value()
            cursor.next()
        cursor.status()  # An iterator that fails merely stops.

    def is_locked(self) -> bool:
        """Tell a reader whether another process has the database open for writing."""
        with (self.folder / "LOCK").open("rb") as lock:
            try:
                os.lockf(lock.fileno(), os.F_TEST, 0)
            except OSError:
                return True
        return False

    def snapshot(self) -> Moment:
        moment = Moment(self._db.snapshot() if self._writable else self._db)
        self._moments.add(moment)
        return moment

    def write(self, writes: Writes, *, clear: Iterable[bytes] = (), sync: bool = False) -> None:
        """Delete the keys under each prefix in `clear`, then apply `writes`: all of it or none.

        A write outlives the process. With `sync`, it and all before it outlive a power cut too.
        """
        batch = WriteBatch(raw_mode=True)
        for prefix in clear:
            batch.delete_range(prefix, _end_of(prefix))
        for key, value in writes.items():
            if value is None:
                batch.delete(key)
            else:
                batch.put(key, value)
        try:
            self._db.write(batch)
            if sync:
                self._db.flush_wal(sync=True)  # Unlike a synced write, this lets other threads run meanwhile.
        except Exception as error:  # rocksdict raises nothing narrower.
            raise _failure("write to", self.folder, error) from error

    def close(self) -> None:
        while self._moments:  # A snapshot would keep the database open and locked.
            self._moments.pop().release()
        try:
            self._db.close()
        except Exception as error:
            # Closing flushes. A reader has nothing to flush, and says so with an error.
            if self._writable:
                raise _failure("write to", self.folder, error) from error


def _end_of(prefix: bytes) -> bytes:
    """Return the first key past all that begin with `prefix`."""
    stem = prefix.rstrip(b"\xff")
    return stem[:-1] + bytes([stem[-1] + 1])


def _options() -> Options:
    options = Options(raw_mode=True)
    options.create_if_missing(True)
    options.set_compression_type(DBCompressionType.none())  # Large values arrive compressed.
    options.set_write_buffer_size(MEMORY_BYTES)
    options.set_keep_log_file_num(2)
    table = BlockBasedOptions()
    table.set_block_cache(Cache(MEMORY_BYTES))
    table.set_bloom_filter(10, False)
    options.set_block_based_table_factory(table)
    return options


def _open_to_write(folder: Path) -> Rdict:
    try:
        return Rdict(str(folder), _options())
    except Exception as error:
        if "LOCK" in str(error) and "Permission denied" not in str(error) and "Read-only" not in str(error):
            raise StreamnemError(
                f"{folder.parent} is locked: another streamnem is using it. "
                "Stop that one, or reach it with --url."
            ) from error
        raise _failure("open", folder, error) from error


def _open_to_read(folder: Path, attempts: int = READ_ONLY_ATTEMPTS) -> Rdict:
    try:
        return Rdict(str(folder), _options(), access_type=AccessType.read_only(False))
    except Exception as error:
        if attempts == 1:
            raise _failure("read", folder, error) from error
    time.sleep(0.05)  # A writer's compaction may have removed a file while it was being opened.
    return _open_to_read(folder, attempts - 1)


def _failure(verb: str, folder: Path, error: Exception) -> StreamnemError:
    cause = str(error).strip().replace("\n", " ")
    return StreamnemError(
        f"Cannot {verb} the state in {folder.parent} ({cause}). "
        "Check the free space and the permissions there, then run the command again."
    )
