// The list of hybrid patterns.

import { get } from "../api.js";
import { classTag, empty, heading, meter, table } from "../parts/blocks.js";
import { byOffset, choice, classFilter, listing, narrowed, PAGE_SIZE } from "../parts/listing.js";
import { patternLink, verdictBadge } from "../parts/patterns.js";
import { number } from "../parts/words.js";

const VERDICTS = [
  ["", "Accepted"],
  ["refused", "Refused"],
  ["rejected", "Rejected by you"],
  ["all", "Any verdict"],
];

export default function patterns(filters) {
  const controls = [classFilter(filters), choice("verdict", "Verdict", VERDICTS)];
  return [
    heading("Patterns", "Each says which pages of a site to read, and where in their titles the name is."),
    narrowed("patterns", filters, "site"),
    listing({ view: "patterns", filters, controls, noun: "pattern", load, draw }),
  ];
}

async function load(filters, offset) {
  const page = await get("patterns", { ...filters, offset, limit: PAGE_SIZE });
  return byOffset(page.patterns, page.total, offset);
}

function draw(rows) {
  if (!rows.length) return empty("No pattern fits.");
  return table(
    rows,
    ["Pattern", ({ pattern }) => patternLink(pattern), "main"],
    ["Class", ({ pattern }) => classTag(pattern.class)],
    ["Verdict", verdictBadge],
    ["Score", ({ pattern }) => meter(pattern.score), "wide"],
    ["Names", ({ pattern }) => number(pattern.names), "number"],
  );
}
