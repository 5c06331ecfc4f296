"""A seeded, simulated web with known truth: `generate(folder, Recipe(pages=50_000, language="zh"))`."""

from benchmarks.web.crawl import generate
from benchmarks.web.recipe import Recipe

__all__ = ["Recipe", "generate"]
