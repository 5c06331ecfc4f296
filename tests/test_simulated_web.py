import csv
import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from benchmarks.web import Recipe, generate
from benchmarks.web.__main__ import main
from benchmarks.web.catalogue import OVERLAP
from benchmarks.web.world import World

EXAMPLES = Path(__file__).parent.parent / "examples"


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def rows(path):
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def site(record):
    return ".".join(urlsplit(record["url"]).hostname.split(".")[-2:])


def live_titles(feed):
    latest = {
        each["url"].replace("//m.", "//www."): each for each in sorted(feed, key=lambda r: r["fetched_at"])
    }
    titles = defaultdict(str)
    for record in latest.values():
        titles[site(record)] += record["title"] + "\n"
    return titles


@pytest.fixture(scope="module", params=["en", "zh"])
def web(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    generate(folder, Recipe(20_000, request.param), later=True)
    return folder


def test_every_gold_name_is_in_a_live_title_of_its_site(web):
    feed = records(web / "feed.jsonl")
    for gold, pages in (("gold.tsv", feed), ("gold-later.tsv", feed + records(web / "later.jsonl"))):
        titles = live_titles(pages)
        assert [row for row in rows(web / gold) if row["name"] not in titles[row["site"]]] == []


def test_seventy_percent_is_noise_and_sites_are_interleaved(web):
    feed, sites = records(web / "feed.jsonl"), {row["site"] for row in rows(web / "gold.tsv")}
    assert len(feed) == 20_000
    for part in (feed[:4000], feed[-4000:]):
        assert sum(site(record) not in sites for record in part) / 4000 == pytest.approx(0.7, abs=0.02)
        assert sites <= set(map(site, part))


def test_recrawls_withdraw_or_retitle_earlier_pages(web):
    versions = defaultdict(list)
    for record in records(web / "feed.jsonl"):
        versions[record["url"]].append(record)
    twice = [pair for pair in versions.values() if len(pair) == 2]
    assert {second.get("status") for _, second in twice} == {None, 404, 410}
    assert all(first["fetched_at"] < second["fetched_at"] for first, second in twice)


def test_later_pages_are_one_percent_and_bring_new_names(web):
    assert len(records(web / "later.jsonl")) == 200
    before, after = ({row["name"] for row in rows(web / gold)} for gold in ("gold.tsv", "gold-later.tsv"))
    assert before < after


def test_twelve_percent_of_tv_names_are_films(web):
    gold = rows(web / "gold.tsv")
    tv, films = ({row["name"] for row in gold if row["class"] == label} for label in ("tv", "film"))
    assert len(tv & films) / len(tv) == pytest.approx(0.12, abs=0.04)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pages", [5_000, 30_000])
def test_far_sites_are_reached_only_through_the_site_before(pages, seed):
    for entity_class in World(Recipe(pages, seed=seed)).classes.values():
        seeds, holdings = set(entity_class.catalogue.seeds), entity_class.catalogue.holdings
        near = {name for holding in holdings if holding.hops == 1 for name in holding.names}
        assert len(seeds) == 20
        assert {holding.hops for holding in holdings} == {1, 2, 3}
        for holding in holdings:
            names = set(holding.names)
            if holding.hops == 1:
                assert len(names & seeds) >= 3
                continue
            assert not names & (seeds if holding.hops == 2 else near)
            overlap = len(names & set(holdings[holding.before].names)) / len(names)
            assert OVERLAP[0] - 0.03 < overlap < OVERLAP[1] + 0.03


def test_a_seed_gives_one_web_whatever_else_is_written(tmp_path):
    plain = generate(tmp_path / "plain", Recipe(5_000)).read_bytes()
    packed = generate(tmp_path / "packed", Recipe(5_000), compress=True, later=True).read_bytes()
    assert gzip.decompress(packed) == plain
    assert generate(tmp_path / "other", Recipe(5_000, seed=1)).read_bytes() != plain


def test_the_giant_site_has_half_of_all_pages(tmp_path):
    sites = Counter(map(site, records(generate(tmp_path, Recipe(5_000, giant_site=True)))))
    assert max(sites.values()) == pytest.approx(2_500, rel=0.03)


def test_the_noise_can_be_one_page_hosts(tmp_path):
    sites = Counter(map(site, records(generate(tmp_path, Recipe(5_000, one_page_hosts=True)))))
    assert Counter(sites.values())[1] == pytest.approx(3_500, rel=0.03)


def test_many_classes_can_have_everyday_words_as_seeds(tmp_path):
    generate(tmp_path, Recipe(50_000, classes=50, common_seeds=True))
    seeds = rows(tmp_path / "seeds.csv")
    assert list(Counter(row["class"] for row in seeds).values()) == [20] * 50
    assert "Up" in {row["name"] for row in seeds}
    assert max(len(row["name"].split()) for row in seeds) == 1


@pytest.mark.parametrize("options", [["--pages", "100"], ["--pages", "5000", "--seeds-a-class", "2000"]])
def test_a_web_too_small_for_the_request_is_refused(tmp_path, options):
    result = CliRunner().invoke(main, [str(tmp_path), *options])
    assert result.exit_code == 2
    assert "Ask for more pages" in result.output


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bundled_example_holds_its_seeds_and_reference_names(language):
    feed = records(EXAMPLES / language / "feed.jsonl")
    seeds, reference = (rows(EXAMPLES / language / name) for name in ("seeds.csv", "reference.csv"))
    assert all(site(record).endswith(".example") for record in feed)
    assert all(seed in reference for seed in seeds)
    assert all(any(row["name"] in record["title"] for record in feed) for row in reference)
