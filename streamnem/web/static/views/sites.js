// The sites that have patterns, and verdicts on whole sites.

import { get } from "../api.js";
import { h } from "../dom.js";
import { button, confirmed, giveFeedback, verdictButtons } from "../parts/actions.js";
import { badge, classTag, empty, heading, saidBadge, table } from "../parts/blocks.js";
import { byOffset, classFilter, listing, PAGE_SIZE, searchBox } from "../parts/listing.js";
import { link, siteLink } from "../parts/places.js";
import { number } from "../parts/words.js";

export default function sites(filters) {
  const controls = [searchBox("Search sites"), classFilter(filters)];
  return [
    heading("Sites", "Where the names come from. Rejecting a site withdraws all its patterns."),
    listing({ view: "sites", filters, controls, noun: "site", load, draw }),
  ];
}

async function load(filters, offset) {
  const page = await get("sites", { ...filters, offset, limit: PAGE_SIZE });
  return byOffset(page.sites, page.total, offset);
}

function draw(rows) {
  if (!rows.length) return empty("No site fits.");
  return table(
    rows,
    [
      "Site",
      (own) => [siteLink(own.site), " ", own.forgotten ? badge("forgotten") : saidBadge(own.feedback)],
      "main",
    ],
    ["Classes", (own) => h("div.row", own.classes.map(classTag)), "wide"],
    [
      "Accepted patterns",
      (own) => `${number(own.accepted)} of ${number(own.accepted + own.refused)}`,
      "number wide",
    ],
    ["Names", (own) => link("entities", { site: own.site }, number(own.names)), "number"],
    ["Your verdict", (own) => !own.forgotten && actions(own), "number"],
  );
}

const actions = ({ site, feedback }) =>
  h(
    "div.row.small",
    verdictButtons("site", site, feedback),
    button("Forget", () => forget(site)),
  );

async function forget(site) {
  const consequence = "Its stored pages are deleted, and it is kept out from now on. This cannot be undone.";
  if (await confirmed(`Forget ${site}?`, consequence, "Forget it")) {
    await giveFeedback({ action: "forget_site", targets: [site] }, `Forgot ${site}.`);
  }
}
