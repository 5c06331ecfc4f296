"""Do one worker, two workers and a replay give the names and scores of `mine` on the real crawls?

python -m benchmarks.kafka_equality [FOLDER...] [--method paper]
"""

from pathlib import Path

import click

from benchmarks.fleet import ROOT, Fleet, Result, as_result, scratch_broker, streamnem

CRAWLS = ROOT.parent / "shared" / "crawl"


def results(broker: str, folder: Path, feed: Path, *options: object) -> dict[str, Result]:
    streamnem("mine", feed, *options, "--output", folder / "mined.jsonl")
    found = {"mine": as_result((folder / "mined.jsonl").read_bytes().splitlines())}
    for title, names in (("one worker", "a"), ("two workers", "ab")):
        with Fleet(broker, folder / names, f"{folder.name}-{names}", *options) as fleet:
            for name in names:
                fleet.start(name)
            fleet.gather()
            streamnem("ingest", feed, "--broker", broker, "--app", fleet.app)
            found[title] = fleet.result(names[-1])
            found[f"{title}, entities topic"] = fleet.entities_topic()
    state = folder / "replayed"
    streamnem(
        "replay", "--broker", broker, "--app", fleet.app, "--to", f"{fleet.app}-again", "--state", state
    )
    return found | {
        "replay": as_result(streamnem("entities", "--state", state, "--format", "jsonl").splitlines())
    }


@click.command()
@click.argument("crawls", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seeds", default="seeds-20a.csv", help="The seed file in each folder.")
@click.option("--method", default="default")
def main(crawls: tuple[Path, ...], seeds: str, method: str) -> None:
    """Each folder holds a feed.* and the seed file. By default they are ../shared/crawl/zh and en."""
    unequal = 0
    with scratch_broker() as (broker, scratch):
        for number, crawl in enumerate(crawls or (CRAWLS / "zh", CRAWLS / "en")):
            (folder := scratch / f"crawl{number}").mkdir()
            feed, options = (
                min(crawl.resolve().glob("feed.*")),
                ("--seeds", crawl.resolve() / seeds, "--method", method),
            )
            found = results(broker.address, folder, feed, *options)
            for title, own in found.items():
                unequal += own != found["mine"]
                click.echo(
                    f"{crawl.name:4} {title:28} {len(own):8,} names {len(own ^ found['mine']):8,} differ"
                )
    raise SystemExit(unequal > 0)


if __name__ == "__main__":
    main()
