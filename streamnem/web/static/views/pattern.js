// One hybrid pattern: what it matches, its scores, and its names.

import { get } from "../api.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { verdictButtons } from "../parts/actions.js";
import { card, classTag, empty, examples, heading } from "../parts/blocks.js";
import { listing } from "../parts/listing.js";
import { loadNames, nameTable } from "../parts/names.js";
import {
  patternScores,
  patternYield,
  stakes,
  titleTemplate,
  urlTemplate,
  verdictBadge,
  verdictReason,
  vouchers,
} from "../parts/patterns.js";
import { siteLink } from "../parts/places.js";

export default function pattern({ id = "" }) {
  const load = (_, cursor) => loadNames({ pattern: id }, cursor).catch(noNamesIfGone);
  const draw = (rows) => [
    h("h2", "Its names"),
    rows.length ? nameTable(rows) : empty("It supplies no names now."),
  ];
  return [live(() => details(id)), listing({ view: "pattern", filters: { id }, noun: "name", load, draw })];
}

/** The details already say that there is no such pattern. */
function noNamesIfGone(error) {
  if (error.status !== 404) throw error;
  return { rows: [] };
}

async function details(id) {
  const judged = await get("pattern", { id });
  const { pattern, feedback } = judged;
  return [
    heading(
      titleTemplate(pattern),
      h("span.row", classTag(pattern.class), verdictBadge(judged), siteLink(pattern.site)),
      verdictButtons("pattern", pattern.id, feedback, { called: `the pattern on ${pattern.site}` }),
    ),
    h("p.note", verdictReason(judged), pattern.decides > 0 && ` ${stakes(pattern)}`),
    patternScores(pattern),
    h(
      "div.cards.halves",
      card("What it matches", h("p.hint", patternYield(pattern)), examples(pattern.examples)),
      definition(pattern),
    ),
  ];
}

function definition(pattern) {
  const terms = [
    ["URL pattern", urlTemplate(pattern)],
    ["Text pattern", [h("code", pattern.text), h("p.hint", "* stands for any text, and # for a digit.")]],
    ["Vouched for by", pattern.vouchers.length > 0 && vouchers(pattern)],
    ["Accepted in round", pattern.round],
    ["Id", h("code", pattern.id)],
  ];
  return card(
    "Definition",
    h(
      "dl.terms",
      terms.map(([term, value]) => (value ? [h("dt", term), h("dd", value)] : null)),
    ),
  );
}
