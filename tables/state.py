"""A state folder: its format version, and the tables in it."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from msgspec import json

from streamnem.core.settings import Settings
from streamnem.errors import StreamnemError
from streamnem.tables.evidence import EvidenceTable
from streamnem.tables.feedback import FeedbackTable
from streamnem.tables.generations import GenerationTable
from streamnem.tables.provisional import ProvisionalTable
from streamnem.tables.rejects import RejectTable
from streamnem.tables.sites import SiteTables
from streamnem.tables.store import Store
from streamnem.tables.worker_offsets import APP

FORMAT = 2
FORMAT_FILE = "streamnem-format"
SETTINGS = b"m/settings"


class State:
    """All the tables, in one RocksDB, so that one write can span several."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.folder = store.folder.parent
        self.sites = SiteTables(store)
        self.evidence = EvidenceTable(store)
        self.feedback = FeedbackTable(store)
        self.generations = GenerationTable(store)
        self.provisional = ProvisionalTable(store)
        self.rejects = RejectTable(store)

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to another process, the state opens there for reading."""
        return State, (self.store,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.store.__exit__(*failure)

    def refuse_if_a_workers(self) -> None:
        """A worker's folder is a copy of what is in Kafka, so a change made to it alone would be lost."""
        if self.store.get(APP):
            raise StreamnemError(
                f"{self.folder} belongs to a Kafka worker. Reach a running worker with --url."
            )

    @property
    def settings(self) -> Settings:
        stored = self.store.get(SETTINGS)
        return json.decode(stored, type=Settings) if stored else Settings()

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self.store.write({SETTINGS: json.encode(settings)})


def open_state(
    folder: str | Path, *, write: bool = False, create: bool = False, worker: bool = False
) -> State:
    """Open a state folder to read, or to write, which locks it. `create` makes it if need be, and writes."""
    path = Path(folder)
    if create and not (path / FORMAT_FILE).exists():
        _create(path)
    check_format(path)
    with ExitStack() as on_failure:
        state = on_failure.enter_context(State(Store(path / "tables", write or create)))
        if (write or create) and not worker:
            state.refuse_if_a_workers()
        on_failure.pop_all()
    return state


def check_format(folder: Path) -> None:
    """Refuse a folder that holds no state, or state of another format, without touching it."""
    if not (folder / FORMAT_FILE).is_file():
        raise StreamnemError(
            f"There is no streamnem state in {folder}. "
            f"Check the path, or make it with: streamnem mine FEED --seeds SEEDS.csv --state {folder}"
        )
    version = (folder / FORMAT_FILE).read_text(errors="replace").strip()
    if not version.isdigit():
        raise StreamnemError(
            f"The state in {folder} is damaged: {FORMAT_FILE} holds no number. Restore it from a copy."
        )
    if version != str(FORMAT):
        is_earlier = version in map(str, range(FORMAT))
        raise StreamnemError(
            f"{folder} holds state of format {version[:20]}, and this streamnem reads format {FORMAT}. "
            + (
                "Mine the feeds into a new folder."
                if is_earlier
                else "Upgrade streamnem, or use another folder."
            )
        )


def _create(folder: Path) -> None:
    draft = folder / f"{FORMAT_FILE}.new"
    if folder.is_file() or (
        folder.is_dir() and {p.name for p in folder.iterdir()} - {draft.name, "lost+found"}
    ):
        raise StreamnemError(
            f"{folder} exists and is not a state folder. Give --state a new or empty folder."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with draft.open("w") as file:
            print(FORMAT, file=file, flush=True)
            os.fsync(file.fileno())
        draft.replace(folder / FORMAT_FILE)
    except OSError as error:
        raise StreamnemError(
            f"Cannot make the state in {folder}: {error.strerror}. Mend that, or give another --state."
        ) from error
