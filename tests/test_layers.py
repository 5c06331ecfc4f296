"""Imports point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A part may import only the parts on the lines below its own.
LAYERS = [
    {"__init__", "__main__"},
    {"cli", "miner", "scrapy"},
    {"web"},
    {"queries", "agents"},
    {"drivers", "exports"},
    {"tables"},
    {"text"},
    {"feeds"},
    {"core"},
    {"errors", "zstd"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
SOURCES = sorted(
    file for folder in ("streamnem", "agents", "tables") for file in (ROOT / folder).rglob("*.py")
)


def part_of(file):
    first, second = file.relative_to(ROOT).with_suffix("").parts[:2]
    return second if first == "streamnem" else first


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_no_part_imports_one_above_or_beside_it():
    upward = {
        f"{file.relative_to(ROOT)} imports {name[1]}"
        for file in SOURCES
        for name in imports(file)
        if name[0] == "streamnem" and name[1] != part_of(file) and DEPTH[name[1]] <= DEPTH[part_of(file)]
    }
    assert upward == set()


def test_the_core_knows_no_broker_database_or_server():
    used = {name[0] for file in SOURCES if part_of(file) == "core" for name in imports(file)}
    assert "numpy" in used
    assert not used & {"faust", "aiokafka", "rocksdict", "aiohttp", "http", "socket", "asyncio"}


@pytest.mark.parametrize("library", ["numpy", "faust", "aiohttp", "rocksdict", "sklearn"])
def test_help_loads_no_heavy_library(library):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "streamnem", "--help"], capture_output=True
    )
    assert b"Mine named entities" in run.stdout
    assert f" {library}\n".encode() not in run.stderr
