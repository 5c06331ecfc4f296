// A concept's facts, and the graph of its neighbours.

import { h, svg } from "../dom.js";
import { badge, card } from "./blocks.js";
import { link, place } from "./places.js";
import { count, number } from "./words.js";

const NEIGHBOURS_A_SIDE = 8;

export const factCards = (found) => [
  found.neighbours.length > 0 && card("Concept graph", graph(found)),
  card(
    found.total > found.facts.length
      ? `Facts: the best ${found.facts.length} of ${number(found.total)}`
      : "Facts",
    h("ul.lines", found.facts.map(fact)),
  ),
];

function fact({ subject, relation, object, kind, npmi, other, confidence, count: stated, sentences }) {
  const measures = [
    npmi !== null && `NPMI ${npmi.toFixed(2)}`,
    `confidence ${confidence.toFixed(2)}`,
    count(stated, "sentence"),
  ];
  return h(
    "li.fact",
    h(
      "p",
      h("strong", subject),
      " ",
      h("em", relation),
      " ",
      h("strong", object),
      kind && [" ", badge(kind)],
    ),
    sentences.map((text) => h("blockquote", text)),
    h(
      "p.hint",
      measures.filter(Boolean).join(" · "),
      other && [" · ", link("facts", { name: other }, "More on ", other)],
    ),
  );
}

/** Subjects stand on the left and objects on the right, so that each edge reads as a sentence. */
function graph({ name, neighbours }) {
  const [subjects, objects] = [false, true].map((outgoing) =>
    neighbours.filter((neighbour) => neighbour.outgoing === outgoing).slice(0, NEIGHBOURS_A_SIDE),
  );
  return h(
    "div.graph",
    { role: "group", "aria-label": "Concept graph" },
    subjects.length > 0 && h("div.wing.subjects", nodes(subjects), edges(subjects)),
    h("strong.centre", name),
    objects.length > 0 && h("div.wing.objects", nodes(objects), edges(objects)),
  );
}

function nodes(neighbours) {
  const node = ({ name, relation, npmi }) =>
    h(
      "a",
      { href: place("facts", { name }), title: `${name}: NPMI ${npmi.toFixed(2)}` },
      h("em", relation),
      h("bdi", name),
    );
  return h("div.nodes", neighbours.map(node));
}

function edges(neighbours) {
  const middle = neighbours.length / 2;
  const edge = ({ npmi }, index) =>
    svg("path", {
      d: `M0 ${middle} C.5 ${middle} .5 ${index + 0.5} 1 ${index + 0.5}`,
      "stroke-width": 1 + 2.5 * Math.max(npmi, 0),
    });
  const box = { viewBox: `0 0 1 ${neighbours.length}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("div.edges", svg("svg", box, neighbours.map(edge)));
}
