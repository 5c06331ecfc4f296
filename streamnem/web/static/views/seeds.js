// Adding and removing seeds and classes.

import { get } from "../api.js";
import { h } from "../dom.js";
import { live, status } from "../live.js";
import { button, form, giveFeedback } from "../parts/actions.js";
import { card, classTag, empty, heading } from "../parts/blocks.js";
import { link, nameLink } from "../parts/places.js";
import { count } from "../parts/words.js";

const SEEDS_SHOWN = 300;

export default function seeds() {
  const known = h(
    "datalist",
    { id: "classes" },
    status.classes.map((own) => h("option", own.class)),
  );
  const label = h("input", {
    name: "label",
    list: "classes",
    required: true,
    autocomplete: "off",
    placeholder: "An old or a new one",
  });
  const names = h("textarea", { name: "names", rows: 2, required: true });
  const fields = h(
    "div.fields",
    h("label", "Class", label),
    h("label", "Names, one a line", names),
    h("button.primary", "Add seeds"),
  );
  return [
    heading("Seeds", "The names that each class grows from. About twenty well-known ones are enough."),
    card(null, form(add, fields, known)),
    live(classes),
  ];
}

async function add({ label, names }) {
  const targets = names.value.split("\n").filter((name) => name.trim());
  await giveFeedback(
    { action: "add_seed", class: label.value, targets },
    `Added ${count(targets.length, "seed")}.`,
  );
  names.value = "";
}

async function classes() {
  const all = Object.entries((await get("seeds")).seeds);
  return all.length
    ? all.map(classCard)
    : empty("There are no seeds yet. Add some above, or ", link("add", {}, "paste a seed file"), ".");
}

function classCard([label, names]) {
  const summary = status.classes.find((own) => own.class === label);
  const unmatched = new Set(summary?.unmatched);
  const remove = (name) =>
    giveFeedback({ action: "remove_seed", class: label, targets: [name] }, `Removed the seed “${name}”.`);
  const chip = (name) =>
    h(
      "li",
      { class: unmatched.has(name) && "unmatched" },
      nameLink(name),
      button("×", () => remove(name), "close", `Remove ${name}`),
    );
  const removeClass = () =>
    giveFeedback({ action: "remove_class", class: label }, `Removed the class ${label}.`);
  return card(
    null,
    h(
      "div.heading",
      h("h2.row", classTag(label), h("span.hint", count(names.length, "seed"))),
      h("div.small", button("Remove class", removeClass, "bad")),
    ),
    h("ul.chips", names.slice(0, SEEDS_SHOWN).map(chip)),
    names.length > SEEDS_SHOWN &&
      h(
        "p.hint",
        `And ${count(names.length - SEEDS_SHOWN, "more seed")}, which “streamnem seeds list” lists.`,
      ),
    unmatched.size > 0 &&
      h(
        "p.hint",
        `No pattern extracts ${count(summary.unmatched_count, "seed")}. Open a dashed one to see why.`,
      ),
  );
}
