"""`streamnem`, with traps: a file `fail-STEP` beside a worker's state folder makes that step raise once."""

import sys
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

STEPS = {
    "route": ("streamnem.agents.router", "Router", "_route"),
    "store": ("streamnem.tables.worker_sites", "PartitionedSites", "fold"),
    "report": ("streamnem.tables.sites", "SiteTables", "acknowledge"),
    "evidence": ("streamnem.tables.evidence", "EvidenceTable", "put"),
    "export": ("streamnem.tables.results", "Results", "changes"),
    "show": ("streamnem.tables.generations", "GenerationTable", "close"),
}


def set_trap(owner: type, method: str, trigger: Path) -> None:
    original = getattr(owner, method)

    @wraps(original)
    def trapped(*arguments: Any, **options: Any) -> Any:
        try:
            trigger.unlink()
        except FileNotFoundError:
            return original(*arguments, **options)
        raise RuntimeError(f"injected by {trigger.name}")

    setattr(owner, method, trapped)


if __name__ == "__main__":
    folder = Path(sys.argv[sys.argv.index("--state") + 1]).parent
    for step, (module, name, method) in STEPS.items():
        set_trap(getattr(import_module(module), name), method, folder / f"fail-{step}")
    import_module("streamnem.cli.main").main(prog_name="streamnem")
