"""RocksDB, as the few operations on bytes that the tables need."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from weakref import WeakSet

from rocksdict import (
    AccessType,
    BlockBasedOptions,
    BottommostLevelCompaction,
    Cache,
    CompactOptions,
    DBCompressionType,
    Options,
    Rdict,
    ReadOptions,
    Snapshot,
    WriteBatch,
)

from streamnem.errors import StreamnemError

MEMORY_BYTES = 32 << 20  # For the block cache, and for each write buffer.
FILES_A_COMPACTION = 12  # Writes touch every bucket, so a compaction rewrites a level however few they are.
READ_ONLY_ATTEMPTS = 5
CONFIG_FILE = "rocksdict-config.json"
# Deleted values stay in RocksDB's files until a compaction. While this key is set, closing runs one.
ERASE = b"m/erase"

# A value of `None` deletes its key.
Writes = Mapping[bytes, bytes | None]


class Moment:
    """Reads from one moment of a database, by key only: rocksdict's iterators ignore their snapshot."""

    def __init__(self, source: Rdict | Snapshot, folder: Path) -> None:
        self._source, self._folder = source, folder

    def get(self, key: bytes) -> bytes | None:
        try:
            value: bytes | None = self._source[key]
        except Exception as error:
            if isinstance(error, KeyError) or str(error) == "key not found":
                return None
            raise _failure("read", self._folder, error) from error
        return value

    def release(self) -> None:
        del self._source


class Store:
    """One database. Only one process may write to it; any number may read it as it was when they opened it.

    Sent to another process, a store opens there for reading.
    """

    def __init__(self, folder: Path, write: bool = True) -> None:
        self.folder = folder
        _check_present(folder, write)
        self._db = _open_to_write(folder) if write else _open_to_read(folder)
        self._writable = write
        self._moments: WeakSet[Moment] = WeakSet()

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.folder, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object = None, *_: object) -> None:
        # After a failed write, closing fails too, and its message would hide the cause.
        with suppress(*[StreamnemError] * bool(failure)):
            self.close()

    def get(self, key: bytes) -> bytes | None:
        try:
            value: bytes | None = self._db.get(key)
        except Exception as error:
            raise _failure("read", self.folder, error) from error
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
        try:
            cursor.status()  # An iterator that fails merely stops.
        except Exception as error:
            raise _failure("read", self.folder, error) from error

    def is_locked(self) -> bool:
        """Tell a reader whether another process has the database open for writing."""
        with (self.folder / "LOCK").open("rb") as lock:
            try:
                os.lockf(lock.fileno(), os.F_TEST, 0)
            except OSError:
                return True
        return False

    def snapshot(self) -> Moment:
        moment = Moment(self._db.snapshot() if self._writable else self._db, self.folder)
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
            if self._writable and ERASE in self._db:
                self._erase_deleted()
            self._db.close()
        except Exception as error:
            # Closing flushes. A reader has nothing to flush, and says so with an error.
            if self._writable:
                raise _failure("write to", self.folder, error) from error

    def _erase_deleted(self) -> None:
        everything = CompactOptions()
        everything.set_bottommost_level_compaction(BottommostLevelCompaction.force())
        self._db.compact_range(None, None, everything)
        self._db.delete(ERASE)


def _end_of(prefix: bytes) -> bytes:
    """Return the first key past all that begin with `prefix`."""
    stem = prefix.rstrip(b"\xff")
    return stem[:-1] + bytes([stem[-1] + 1])


def _options() -> Options:
    options = Options(raw_mode=True)
    options.create_if_missing(True)
    options.set_compression_type(DBCompressionType.none())  # Large values arrive compressed.
    options.set_write_buffer_size(MEMORY_BYTES)
    options.set_level_zero_file_num_compaction_trigger(FILES_A_COMPACTION)
    options.set_keep_log_file_num(2)
    table = BlockBasedOptions()
    table.set_block_cache(Cache(MEMORY_BYTES))
    table.set_bloom_filter(10, False)
    options.set_block_based_table_factory(table)
    return options


def _check_present(folder: Path, write: bool) -> None:
    if (folder / "CURRENT").exists():
        return
    if any(folder.glob("*.sst")) or any(folder.glob("*.log")):  # RocksDB would start afresh over them.
        raise _failure("open", folder, FileNotFoundError(f"No such file: {folder / 'CURRENT'}"))
    if not write:
        raise StreamnemError(
            f"The state in {folder.parent} is empty: the run that made it stopped early. Run that command again."
        )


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
        with _openable(folder) as path:
            return Rdict(str(path), _options(), access_type=AccessType.read_only(False))
    except Exception as error:
        if attempts == 1:
            raise _failure("read", folder, error) from error
    time.sleep(0.05)  # A writer's compaction may have removed a file while it was being opened.
    return _open_to_read(folder, attempts - 1)


@contextmanager
def _openable(folder: Path) -> Iterator[Path]:
    """Give the folder, or links to its files if it is read-only: rocksdict writes a file even to read.

    RocksDB opens all its files at the start, so the links are not needed for long.
    """
    if os.access(folder / CONFIG_FILE, os.W_OK):
        yield folder
        return
    with TemporaryDirectory(prefix="streamnem-") as links:
        for file in folder.resolve().iterdir():
            if file.name != CONFIG_FILE:
                Path(links, file.name).symlink_to(file)
        yield Path(links)


def _failure(verb: str, folder: Path, error: Exception) -> StreamnemError:
    cause = str(error).strip().replace("\n", " ")
    if "Corruption" in cause or "No such file" in cause:
        return StreamnemError(
            f"The state in {folder.parent} is damaged ({cause}). "
            "Restore it from a copy, or mine the feeds again into a new folder."
        )
    return StreamnemError(
        f"Cannot {verb} the state in {folder.parent} ({cause}). "
        "Check the free space and the permissions there, then run the command again."
    )
