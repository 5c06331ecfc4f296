"""Open facts: CaRB scores by kind of pattern and by round, and time beside spaCy's own.

python -m benchmarks.facts [quality] [speed]
"""

import gzip
import runpy
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import msgspec

from streamnem.cli.main import main as streamnem
from streamnem.text.analysis import BATCH, analyse, load_model
from streamnem.text.facts.extraction import Extraction
from streamnem.text.facts.induction import Induced
from streamnem.text.facts.settings import KINDS, Settings

DATA = Path(__file__).resolve().parents[2] / "shared" / "facts"
SIZES = (1500, 15000)


def corpus() -> list[str]:
    return gzip.decompress((DATA / "corpus.txt.gz").read_bytes()).decode().splitlines()


def report(label: str, extraction: Extraction, induced: Induced, scratch: Path) -> None:
    facts = [finding.fact for findings in extraction.findings(induced) for finding in findings]
    (scratch / "facts.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(facts))
    scores = runpy.run_path(str(DATA / "score.py"))["score"](scratch / "facts.jsonl", DATA / "dev-gold.tsv")
    last = induced.rounds[-1]
    figures = " | ".join(f"{100 * value:.1f}" for value in scores.values())
    print(
        f"| {label} | {len(induced.rounds)} | {last.patterns:,} | {last.tuples:,} | {figures} |", flush=True
    )


def quality(scratch: Path) -> None:
    dev = list(analyse((DATA / "dev-sentences.txt").read_text().splitlines(), split=True))
    further = list(analyse(corpus(), split=True))
    print("| Patterns | Rounds | Patterns known | Tuples admitted | Precision | Recall | F1 | AUC |")
    for kinds in (KINDS, *((kind,) for kind in KINDS), KINDS[:3]):
        label, settings = "+".join(kinds), Settings(kinds)
        extraction = Extraction(settings)
        extraction.read(dev)
        if kinds == KINDS:
            report(f"{label}, no corpus", extraction, extraction.induce(), scratch)
        extraction.learn_from(further)
        report(label, extraction, extraction.induce(), scratch)
        for rounds in range(1, 6) if len(kinds) > 1 else ():
            report(
                f"{label}, round {rounds}",
                extraction,
                extraction.induce(replace(settings, rounds=rounds)),
                scratch,
            )


def spacy_seconds(lines: list[str], disable: list[str]) -> float:
    start = process_time()
    for _ in load_model().pipe(lines, batch_size=BATCH, disable=disable):
        pass
    return process_time() - start


def extract_seconds(lines: list[str], scratch: Path) -> float:
    """The whole command, from reading to writing, with its libraries loaded already."""
    (scratch / "text.txt").write_text("\n".join(lines))
    start = process_time()
    streamnem(
        ["facts", "extract", f"{scratch}/text.txt", "--output", f"{scratch}/facts.jsonl"],
        standalone_mode=False,
    )
    return process_time() - start


def speed(scratch: Path) -> None:
    lines = corpus()
    extract_seconds(lines[-500:], scratch)
    print("| Sentences | Extraction | spaCy | Ratio | spaCy without entities | Ratio |")
    for size in SIZES:
        ours = extract_seconds(lines[:size], scratch)
        theirs = [spacy_seconds(lines[:size], disable) for disable in ([], ["ner"])]
        print(f"| {size:,} | {ours:.1f} s |", *(f"{s:.1f} s | {ours / s:.2f} |" for s in theirs), flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for part in (quality, speed):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(folder))
