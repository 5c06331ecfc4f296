"""The commands that need a broker: `worker`, `ingest`, `replay` and `drop`."""

import gc
import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from streamnem.cli.feed_options import column_options, report_rejects
from streamnem.cli.mining_options import seeds_option, settings_options
from streamnem.cli.serve import listen_options

if TYPE_CHECKING:
    from streamnem.feeds import Columns, Reject

Command = Callable[..., Any]

broker_option = click.option(
    "--broker",
    required=True,
    envvar="STREAMNEM_BROKER",
    show_envvar=True,
    metavar="HOST:PORT",
    help="Kafka brokers, with commas between them. TLS and SASL are set in STREAMNEM_KAFKA_* variables.",
)
app_option = click.option(
    "--app", default="streamnem", metavar="NAME", help="The app. Its topics are NAME.*."
)
expiry_option = click.option(
    "--allow-expiry", is_flag=True, help="Accept a pages topic that expires, and so cannot be replayed whole."
)


def worker_options(command: Command) -> Command:
    for option in (
        settings_options,
        click.option(
            "--session-timeout",
            default=15.0,
            type=click.FloatRange(1, 1800),
            metavar="SECONDS",
            help="How long a silent worker keeps its partitions.",
        ),
        click.option(
            "--processes",
            type=click.IntRange(1, 64),
            metavar="N",
            help="Processes that mine. By default, one fewer than the cores.",
        ),
        click.option(
            "--partitions",
            type=click.IntRange(1, 256),
            metavar="N",
            help="For a new app: the most workers that can share its sites. By default, 8.",
        ),
        click.option(
            "--interval",
            default=10.0,
            type=click.FloatRange(0, 86_400),
            metavar="SECONDS",
            help="The least rest between rescorings while pages arrive. Feedback does not wait for it.",
        ),
        listen_options,
        seeds_option,
    ):
        command = option(command)
    return command


@click.command()
@broker_option
@click.option(
    "--state", "folder", required=True, metavar="DIR", help="This worker's own folder. It is made if need be."
)
@app_option
@expiry_option
@worker_options
def worker(app: str, partitions: int | None, allow_expiry: bool, **options: Any) -> None:
    """Mine the pages topic continuously, with HTTP and a web page.

    Start more workers, each with a folder of its own, to share the work. Seeds and settings are kept in
    Kafka, so only the first worker needs them.

    \b
    Example:
      streamnem worker --broker 127.0.0.1:9092 --state worker1.state --seeds seeds.csv
      streamnem status --url http://127.0.0.1:6066 --wait
    """
    gc.set_threshold(0)  # Importing makes no garbage. `work` sets its own.
    from streamnem.agents.apps import open_app
    from streamnem.agents.topics import Topics
    from streamnem.cli.working import work

    topics = Topics(app)
    work(topics, lambda cluster: open_app(cluster, topics, partitions, allow_expiry), follow=True, **options)


@click.command()
@click.argument("feeds", metavar="FEED...", nargs=-1, required=True)
@broker_option
@app_option
@expiry_option
@column_options
def ingest(feeds: tuple[str, ...], broker: str, app: str, allow_expiry: bool, columns: "Columns") -> None:
    """Send feeds to the pages topic. Exits with 0 once the broker has every page.

    \b
    Example:
      streamnem ingest crawl.warc.gz --broker 127.0.0.1:9092
    """
    from streamnem.agents import intake
    from streamnem.agents.cluster import with_cluster
    from streamnem.agents.topics import Topics
    from streamnem.feeds import Rejects, read_feeds

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # There is nothing to tidy, and Python would wait for the thread that reads a silent standard input.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    topics, unsent = Topics(app), list["Reject"]()
    rejects = Rejects(unsent.append)
    batches = read_feeds(feeds, rejects, columns)
    try:
        sent, topic = with_cluster(
            broker, lambda cluster: intake.ingest(cluster, topics, batches, unsent, allow_expiry)
        )
    finally:
        report_rejects(rejects)
    click.echo(f"Sent {sent:,} pages to {topic}.", err=True)


@click.command()
@broker_option
@app_option
@click.option(
    "--to", "new", required=True, metavar="NAME", help="The new app. If it exists, its replay goes on."
)
@click.option(
    "--from", "since", metavar="TIME", help="Skip what reached Kafka before this, as 2024-05-17T09:30:00Z."
)
@click.option(
    "--state", "folder", metavar="DIR", help="Keep the new tables here, for queries, diff or a worker."
)
@click.option(
    "--follow", is_flag=True, help="Go on as a worker, with the HTTP interface, once it has settled."
)
@worker_options
def replay(app: str, new: str, since: str | None, partitions: int | None, **options: Any) -> None:
    """Mine an app's pages again, under a new name. The app keeps serving.

    The new app starts from a copy of the seeds, feedback and settings, which --seeds and --set then
    change. To switch to it, start workers with --app NEW.

    \b
    Example:
      streamnem replay --broker 127.0.0.1:9092 --to trial --seeds other.csv --state trial.state
      streamnem diff http://127.0.0.1:6066 trial.state
    """
    from streamnem.agents.apps import open_replay
    from streamnem.agents.topics import Topics
    from streamnem.cli.working import work
    from streamnem.feeds.rejects import BadRecord
    from streamnem.feeds.times import nanoseconds

    if new == app:
        raise click.BadParameter("must differ from --app.", param_hint="--to")
    try:
        since_ms = (nanoseconds(since or "") or 0) // 1_000_000
    except BadRecord as error:
        raise click.BadParameter(f"{error}.", param_hint="--from") from error
    old, topics = Topics(app), Topics(new)
    work(topics, lambda cluster: open_replay(cluster, old, topics, since_ms, partitions), **options)


@click.command()
@broker_option
@click.option("--app", required=True, metavar="NAME", help="The app to remove.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def drop(broker: str, app: str, yes: bool) -> None:
    """Delete an app's own topics. They hold its tables, results, seeds and feedback. A pages topic always stays.

    \b
    Example:
      streamnem drop --broker 127.0.0.1:9092 --app trial
    """
    from streamnem.agents import apps
    from streamnem.agents.cluster import with_cluster
    from streamnem.agents.topics import Topics

    topics = Topics(app)
    if not yes:
        names = with_cluster(broker, lambda cluster: apps.droppable(cluster, topics))
        click.confirm(f"Delete {', '.join(names)}?", abort=True, err=True)
    names = with_cluster(broker, lambda cluster: apps.drop(cluster, topics))
    click.echo(f"Deleted {len(names)} topics of {app}. Its workers' state folders can go too.", err=True)
