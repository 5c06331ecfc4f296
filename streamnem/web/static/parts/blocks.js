// The pieces that every view is made of.

import { h } from "../dom.js";
import { status } from "../live.js";
import { pageLink } from "./places.js";

const COLOURS = 8;

export const heading = (title, lead, ...actions) =>
  h(
    "header.heading",
    h("div", h("h1", title), lead && h("p", lead)),
    actions.length > 0 && h("div.row", actions),
  );

export const card = (title, ...children) => h("section.card", title && h("h2", title), children);

export const empty = (...children) => h("p.empty", children);

export const badge = (text, kind = "plain") => h(`span.badge.${kind}`, text);

export const saidBadge = (said) => said && badge(`${said} by you`, said === "accepted" ? "good" : "bad");

export const colourOf = (label) =>
  `colour-${
    Math.max(
      status.classes.findIndex((own) => own.class === label),
      0,
    ) % COLOURS
  }`;

export const classTag = (label) => h(`span.class.${colourOf(label)}`, h("bdi", label));

export const meter = (share) =>
  h("span.meter", h("span.bar", h("i", { style: { width: `${share * 100}%` } })), share.toFixed(2));

/** Each figure is `[name, value, meaning]`. */
export const figures = (...items) =>
  h(
    "dl.figures",
    items.map(([name, value, hint]) => h("div", h("dt", name), h("dd", value), hint && h("dd.hint", hint))),
  );

/** Each column is `[title, cell, classes]`. The class `wide` hides it on a narrow screen. */
export function table(rows, ...columns) {
  const head = columns.map(([title, , kind]) => h("th", { class: kind, scope: "col" }, title));
  const line = (row) =>
    h(
      "tr",
      columns.map(([title, cell, kind]) => h("td", { class: kind, "data-title": title }, cell(row))),
    );
  return h("div.sheet", h("table", h("thead", h("tr", head)), h("tbody", rows.map(line))));
}

/** Wrap spans of a text. The service counts code points, where JavaScript's strings count UTF-16 units. */
export function marked(text, spans, wrap = (part) => h("mark", part)) {
  const points = [...text];
  let done = 0;
  const take = (end) => points.slice(done, (done = end ?? points.length)).join("");
  const pieces = spans
    .filter((span) => span.end > span.start)
    .map((span) => [take(span.start), wrap(take(span.end), span)]);
  return h("bdi", pieces, take());
}

export const example = (page) => h("div.example", h("p", marked(page.title, [page])), pageLink(page.url));

export const examples = (pages) =>
  h(
    "ul.lines",
    pages.map((page) => h("li", example(page))),
  );
