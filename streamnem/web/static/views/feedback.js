// The log of seeds and feedback, where any edit can be undone.

import { get } from "../api.js";
import { h } from "../dom.js";
import { button, confirmed, undo } from "../parts/actions.js";
import { badge, classTag, empty, heading, table } from "../parts/blocks.js";
import { byOffset, listing, PAGE_SIZE } from "../parts/listing.js";
import { link, nameLink, siteLink } from "../parts/places.js";
import { count, joined, moment, number } from "../parts/words.js";

const TARGETS_SHOWN = 6;
const DEEDS = {
  seed_file: "Loaded a seed file",
  add_seed: "Added seeds",
  remove_seed: "Removed a seed",
  remove_class: "Removed a class",
  accept_name: "Accepted a name",
  reject_name: "Rejected a name",
  accept_pattern: "Accepted a pattern",
  reject_pattern: "Rejected a pattern",
  accept_site: "Accepted a site",
  reject_site: "Rejected a site",
  forget_site: "Forgot a site",
};

export default () => [
  heading("Feedback", "Everything that the miner has been told, latest first."),
  listing({ view: "feedback", filters: {}, noun: "edit", load, draw }),
];

async function load(_, offset = 0) {
  const { entries } = await get("feedback");
  return byOffset(entries.reverse().slice(offset, offset + PAGE_SIZE), entries.length, offset);
}

function draw(rows) {
  if (!rows.length) return empty("There is no feedback yet.");
  return table(
    rows,
    [
      "Edit",
      ({ edit }) => [
        h("div.row", h("strong", DEEDS[edit.action]), edit.class && classTag(edit.class)),
        subjects(edit),
      ],
      "main",
    ],
    ["When", ({ edit }) => moment(edit.at), "number wide"],
    ["State", state, "number small"],
  );
}

function subjects({ action, targets = [], seeds }) {
  if (seeds)
    return Object.entries(seeds)
      .map(([label, names]) => `${label}: ${count(names.length, "seed")}`)
      .join(", ");
  const patternLink = (id) => link("pattern", { id }, h("code", id));
  const show = action.endsWith("_site") ? siteLink : action.endsWith("_pattern") ? patternLink : nameLink;
  const rest = targets.length - TARGETS_SHOWN;
  return [joined(targets.slice(0, TARGETS_SHOWN).map(show)), rest > 0 && ` and ${number(rest)} more`];
}

function state({ edit, undone }) {
  if (undone || edit.action === "forget_site") return badge(undone ? "undone" : "final");
  return button("Undo", async () => (await meant(edit)) && undo([edit]));
}

const meant = (edit) =>
  edit.action !== "seed_file" ||
  confirmed("Undo the seed file?", "Its seeds go, and so do the names that rest on them.", "Undo it");
