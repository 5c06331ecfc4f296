// Searching the stored facts, and walking from concept to concept.

import { get } from "../api.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { classTag, empty, heading } from "../parts/blocks.js";
import { factCards } from "../parts/concepts.js";
import { link, nameLink, place } from "../parts/places.js";
import { joined } from "../parts/words.js";

const HOW = ["Facts come from English text: ", h("code", "streamnem facts extract TEXT --state DIR")];

export default function facts({ name = "" }) {
  const input = h("input", {
    type: "search",
    value: name,
    placeholder: "A name or a concept",
    "aria-label": "Concept",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = place("facts", { name: input.value.trim() });
  };
  return [
    heading("Facts", "What texts say about a concept, the most closely linked first."),
    h("form.filters", { role: "search", onsubmit }, input, h("button.primary", "Search")),
    name ? live(() => results(name)) : empty(HOW),
  ];
}

async function results(name) {
  const [found, { entities }] = await Promise.all([get("facts", { name }), get("lookup", { name })]);
  const suggestions = found.suggestions.map((other) => link("facts", { name: other }, other));
  return [
    entities.length > 0 &&
      h(
        "p.note.row",
        nameLink(entities[0].name),
        "is a mined entity:",
        entities.map((entity) => classTag(entity.class)),
      ),
    found.total
      ? factCards(found)
      : empty(
          `There are no facts about “${name}”. `,
          suggestions.length ? ["Try ", joined(suggestions), "."] : HOW,
        ),
  ];
}
