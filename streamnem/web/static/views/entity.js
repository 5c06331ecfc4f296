// One name: the evidence for it in each class, or why it is missing, and its facts.

import { get } from "../api.js";
import { h } from "../dom.js";
import { live, status } from "../live.js";
import { button, giveFeedback, verdictButtons } from "../parts/actions.js";
import {
  badge,
  card,
  classTag,
  example,
  examples,
  figures,
  heading,
  meter,
  saidBadge,
} from "../parts/blocks.js";
import { factCards } from "../parts/concepts.js";
import { entityBadges } from "../parts/names.js";
import { patternLink, vouchers } from "../parts/patterns.js";
import { link, nameLink } from "../parts/places.js";
import { count, joined } from "../parts/words.js";

const FACTS_SHOWN = 20;

export default ({ name = "", class: label }) => [
  live(() => explanation(name, label)),
  live(() => facts(name)),
];

async function explanation(name, label) {
  const { memberships, missing } = await get("explain", { name, class: label });
  if (!memberships.length) return absence(name, missing, label);
  return [heading(h("bdi", memberships[0].entity.name)), memberships.map(membership)];
}

function membership({ entity, extractions, chain, feedback }) {
  const { class: label, name, aliases, supports = [] } = entity;
  return h(
    "section.stack",
    h(
      "div.heading",
      h(
        "div.row",
        classTag(label),
        entityBadges(entity),
        saidBadge(feedback),
        aliases && h("span", "Also called ", joined(aliases.map((alias) => h("bdi", alias)))),
      ),
      h("div.row", verdictButtons("name", name, feedback, { label })),
    ),
    entity.provisional &&
      h("p.note", "An accepted pattern has just matched it. The next rescoring confirms or withdraws it."),
    figures(
      ["Score", meter(entity.score), "The two scores, combined"],
      ["Inter-class", meter(entity.inter ?? 0), "How far its evidence points to this class alone"],
      ["Intra-class", meter(entity.intra ?? 0), "How strongly the class's patterns confirm it"],
    ),
    extractions.length
      ? h(
          "div.cards.halves",
          evidence(extractions, supports.length),
          card("Chain back to the seeds", steps(chain)),
        )
      : h("p.note", "No pattern extracts it. It is here because you said so."),
  );
}

function evidence(extractions, total) {
  const line = ({ pattern, pages, example: page }) =>
    h(
      "li",
      page ? example(page) : patternLink(pattern),
      h(
        "p.hint",
        link("pattern", { id: pattern.id }, "Pattern on ", pattern.site),
        ` · ${count(pages, "page")}`,
      ),
    );
  const rest = total - extractions.length;
  return card(
    "Example titles",
    h("ul.lines", extractions.map(line)),
    rest > 0 && h("p.hint", `And ${count(rest, "more pattern")}.`),
  );
}

function steps(chain) {
  const last = chain.at(-1)?.pattern;
  const step = ({ name, round, pattern }, index) => [
    h("li", index > 0 && h("p.hint", "which was trusted because it extracts"), h("strong", nameLink(name))),
    h("li.via", h("p.hint", round ? `found in round ${round} by` : "matched by"), patternLink(pattern)),
  ];
  const root = last?.vouchers.length
    ? [h("p.hint", "which was trusted because it extracts"), vouchers(last)]
    : badge("accepted by you", "good");
  return last && h("ol.chain", chain.map(step), h("li.root", root));
}

function absence(name, causes, label) {
  const rejected = causes.some((cause) => cause.kind === "rejected");
  const accept = ({ class: own }) =>
    button(`Accept as ${own}`, () =>
      giveFeedback({ action: "accept_name", targets: [name], class: own }, `Accepted “${name}”.`),
    );
  return [
    heading(
      h("bdi", name),
      label ? `This name is not in the class ${label}.` : "This name is in no class.",
      rejected && verdictButtons("name", name, "rejected"),
    ),
    card("Why it is missing", h("ul.lines", causes.map(cause))),
    status.classes.length > 0 &&
      card(
        "Add it yourself",
        h("p.hint", "An accepted name also serves as a seed."),
        h("div.row", status.classes.map(accept)),
      ),
  ];
}

const cause = ({ text, pattern, examples: pages, names }) =>
  h(
    "li.stack",
    h("p", text),
    pattern && patternLink(pattern),
    pages.length > 0 && examples(pages),
    names.length > 0 && h("p", joined(names.map(nameLink))),
  );

async function facts(name) {
  const found = name.trim() && (await get("facts", { name, limit: FACTS_SHOWN }));
  return found.total > 0 && factCards(found);
}
