// A paged table of entities.

import { get } from "../api.js";
import { h } from "../dom.js";
import { badge, classTag, meter, table } from "./blocks.js";
import { PAGE_SIZE } from "./listing.js";
import { nameLink } from "./places.js";
import { number } from "./words.js";

export async function loadNames(selection, cursor) {
  const { entities, total, next } = await get("entities", { ...selection, cursor, limit: PAGE_SIZE });
  return { rows: entities, total, next };
}

export const entityBadges = (entity) => [
  entity.seed && [" ", badge("seed", "seed")],
  entity.provisional && [" ", badge("provisional", "warn")],
];

export const nameTable = (entities) =>
  table(
    entities,
    [
      "Name",
      (e) => [nameLink(e.name), entityBadges(e), e.aliases && h("bdi.aliases", e.aliases.join(" · "))],
      "main",
    ],
    ["Class", (e) => classTag(e.class)],
    ["Score", (e) => meter(e.score)],
    ["Patterns", (e) => number(e.supports?.length ?? 0), "number wide"],
    ["Round", (e) => e.round || "–", "number wide"],
  );
