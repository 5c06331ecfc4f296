// How the miner stands: its counts, its classes and their growth.

import { get } from "../api.js";
import { h } from "../dom.js";
import { live, status } from "../live.js";
import { card, colourOf, empty, figures, heading, table } from "../parts/blocks.js";
import { chart } from "../parts/chart.js";
import { link, nameLink } from "../parts/places.js";
import { count, joined, moment, number } from "../parts/words.js";

const BEST_SHOWN = 5;
const ROUNDS_LABELLED = 6;
const BAD_RECORDS_SHOWN = 5;
const DAY_SECONDS = 86_400;

export default () => [
  live(activity, { eager: true }),
  live(classes),
  live(growth),
  live(badRecords, { eager: true }),
];

function activity() {
  const rescored = status.rescored_at
    ? `Last rescored ${moment(status.rescored_at)}.`
    : "Nothing has been scored yet.";
  return [
    heading("Overview", [rescored, status.workers > 1 && ` ${status.workers} workers.`]),
    figures(
      [
        "Names",
        number(status.classes.reduce((sum, own) => sum + own.names, 0)),
        `in ${count(status.classes.length, "class", "classes")}`,
      ],
      ["Pages", number(status.pages), `from ${count(status.sites, "site")}`],
      ["Pages a second", number(Math.round(status.pages_per_second)), "recent average"],
      ["Lag", number(status.lag), "waiting to be scored"],
      [
        "Result",
        status.settled ? "Settled" : "Working",
        status.settled ? "covers every page" : "a rescoring is due",
      ],
    ),
  ];
}

function classes() {
  if (!status.classes.length)
    return empty("There are no classes yet. ", link("add", {}, "Add seeds and a feed"), ".");
  return h("div.cards", status.classes.map(classCard));
}

function classCard(own) {
  const only = { class: own.class };
  const unmatched = own.unmatched_count > 0 && ` (${number(own.unmatched_count)} not found)`;
  return h(
    `section.card.summary.${colourOf(own.class)}`,
    h("h2", link("entities", only, h("bdi", own.class), h("strong", number(own.names)))),
    h(
      "p.hint",
      joined([
        link("patterns", only, count(own.patterns, "pattern")),
        link("sites", only, count(own.site_count, "site")),
        link("seeds", {}, count(own.seeds, "seed"), unmatched),
      ]),
    ),
    h("p", joined(own.best.slice(0, BEST_SHOWN).map(nameLink))),
    status.pages > 0 && own.advice && h("p.note.warn", own.advice),
  );
}

async function growth() {
  if (!status.classes.some((own) => own.names)) return null;
  const { points } = await get("history");
  return h(
    "div.cards.halves",
    card("Growth by round", byRound()),
    points.length > 1 && card("Growth over time", overTime(points)),
  );
}

function byRound() {
  const rounds = Math.max(...status.classes.map((own) => own.names_by_round.length));
  const series = status.classes.map(({ class: label, seeds, names_by_round: sizes }) => ({
    label,
    points: [
      [0, seeds],
      ...Array.from({ length: rounds }, (_, index) => [index + 1, sizes[index] ?? sizes.at(-1) ?? 0]),
    ],
  }));
  const every = Math.ceil(rounds / ROUNDS_LABELLED);
  const ticks = series[0].points.map(([round]) => [round, round % every ? "" : round || "seeds"]);
  return chart("Names in each class after each round", series, ticks);
}

function overTime(points) {
  const series = status.classes.map(({ class: label }) => ({
    label,
    points: points.map(({ at, names }) => [at, Object.hasOwn(names, label) ? names[label] : 0]),
  }));
  const [first, last] = [points[0].at, points.at(-1).at];
  const style =
    last - first > DAY_SECONDS
      ? { month: "short", day: "numeric" }
      : { timeStyle: "medium", hourCycle: "h23" };
  const ticks = [first, (first + last) / 2, last].map((at) => [
    at,
    new Date(at * 1000).toLocaleString("en", style),
  ]);
  return chart("Names in each class after each rescoring", series, ticks);
}

async function badRecords() {
  if (!Object.keys(status.rejected).length) return null;
  const { counts, records } = await get("rejected", { limit: BAD_RECORDS_SHOWN });
  return card(
    "Skipped records",
    h(
      "p.hint",
      Object.entries(counts)
        .map(([reason, times]) => `${reason}: ${number(times)}`)
        .join(" · "),
    ),
    records.length > 0 &&
      table(
        records.toReversed(),
        ["Reason", (record) => record.reason],
        ["Where", (record) => `${record.source}, line ${record.line}`, "wide"],
        ["Record", (record) => h("code", record.text), "main"],
      ),
  );
}
