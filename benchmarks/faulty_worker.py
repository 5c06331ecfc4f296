"""`streamnem`, with traps: a file `fail-STEP` beside a worker's state folder makes that step raise once."""

import sys
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

STEPS = {
    "route": ("streamnem.agents.router:Router", "_route"),
    "store": ("streamnem.tables.worker_sites:PartitionedSites", "fold"),
    "report": ("streamnem.tables.sites:SiteTables", "acknowledge"),
    "evidence": ("streamnem.tables.evidence:EvidenceTable", "put"),
    "show": ("streamnem.tables.generations:GenerationTable", "close"),
    "export": ("streamnem.agents.rescorer", "entity_records"),
}


def set_trap(owner: object, method: str, trigger: Path) -> None:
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
    for step, (owner, method) in STEPS.items():
        set_trap(resolve_name(owner), method, folder / f"fail-{step}")
    resolve_name("streamnem.cli.main:main")(prog_name="streamnem")
