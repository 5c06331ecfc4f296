// Finding the mined names in a text that the user pastes.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { form } from "../parts/actions.js";
import { card, classTag, empty, heading, marked, meter, table } from "../parts/blocks.js";
import { nameLink } from "../parts/places.js";

export default function mentions() {
  const input = h("textarea", {
    rows: 6,
    required: true,
    "aria-label": "Text",
    placeholder: "Paste English or Chinese text",
  });
  const results = h("div.stack");
  const find = async () => {
    const text = input.value.toWellFormed();
    const answer = await post("mentions", { texts: [text] });
    fill(results, found(text, answer.results[0].mentions));
  };
  return [
    heading("Mentions", "Find the mined names in a text, where it really means them."),
    card(null, form(find, input, h("button.primary", "Find mentions"))),
    results,
  ];
}

function found(text, mentions) {
  if (!mentions.length) return empty("This text mentions no mined name.");
  return [
    card(null, h("p.passage", marked(text, mentions))),
    table(
      mentions,
      ["Name", (mention) => nameLink(mention.name), "main"],
      ["Class", (mention) => classTag(mention.class)],
      ["Probability", (mention) => meter(mention.probability)],
    ),
  ];
}
