// A list with filters and paging. The filters are kept in the address, so that it can be shared.

import { fill, h } from "../dom.js";
import { live, status } from "../live.js";
import { link, place, remember } from "./places.js";
import { count, number } from "./words.js";

export const PAGE_SIZE = 50;

/**
 * `load(filters, start)` gives `{rows, total, next}`, where `next` is the start of the following page.
 * `draw(rows, filters)` shows them. `controls` are named fields, whose values are the filters.
 */
export function listing({ view, filters, controls = [], noun, load, draw, eager }) {
  let starts = history.state?.starts ?? [];
  const turnTo = (following) => {
    remember({ starts: (starts = following) }, place(view, filters));
    return region.refresh();
  };
  // The value makes the button differ when only its destination does, so that it is drawn again.
  const turn = (text, following) => {
    const onclick = () => turnTo(following).then(() => region.scrollIntoView({ block: "start" }));
    return h("button", { disabled: !following, value: following && following.at(-1), onclick }, text);
  };
  const render = async () => {
    const page = await load(filters, starts.at(-1));
    const turns = (page.next || starts.length > 0) && [
      turn("Previous", starts.length > 0 && starts.slice(0, -1)),
      turn("Next", page.next && [...starts, page.next]),
    ];
    const range = page.rows.length > 0 && extent(starts.length * PAGE_SIZE, page, noun);
    return [draw(page.rows, filters), h("footer.pager", h("span", range), turns)];
  };
  const region = live(render, { eager });
  const oninput = ({ target, isComposing }) => {
    if (!target.name || isComposing) return;
    filters[target.name] = target.validity.valid ? target.value.trim() : "";
    turnTo([]);
  };
  for (const control of controls) if (filters[control.name]) control.value = filters[control.name];
  // An input method for Chinese sends its last `input` while it still composes.
  return [
    controls.length > 0 && h("div.filters", { role: "search", oninput, oncompositionend: oninput }, controls),
    region,
  ];
}

/** A page of a list that is paged by offset. */
export const byOffset = (rows, total, offset = 0) => ({
  rows,
  total,
  next: offset + PAGE_SIZE < total ? offset + PAGE_SIZE : null,
});

function extent(before, { rows, total, next }, noun) {
  if (!before && !next) return count(rows.length, noun);
  const last = before + rows.length;
  return `${number(before + 1)}–${number(last)}${total >= last ? ` of ${count(total, noun)}` : ""}`;
}

export const searchBox = (label) =>
  h("input", { type: "search", name: "search", placeholder: label, "aria-label": label });

/** `options` are `[value, text]`. */
export const choice = (name, label, options) =>
  h("select", { name, "aria-label": label }, optionsOf(options));

const optionsOf = (options) => options.map(([value, text]) => h("option", { value }, text));

/** It lists the classes afresh when it is opened, since they can change while a view is shown. */
export function classChoice(chosen, ...first) {
  const options = (kept) => {
    const labels = new Set([...status.classes.map((own) => own.class), kept].filter(Boolean));
    return [...first, ...[...labels].map((label) => [label, label])];
  };
  const select = choice("class", "Class", options(chosen));
  select.onfocus = () => {
    const kept = select.value;
    if (select.length !== options(kept).length) fill(select, optionsOf(options(kept))).value = kept;
  };
  return select;
}

export const classFilter = (filters) => classChoice(filters.class, ["", "All classes"]);

/** Says that a link narrowed the list by something that has no control, and offers to widen it. */
export const narrowed = (view, filters, name) =>
  filters[name] &&
  h("p.note", `Only the ${name} `, h("strong", filters[name]), ". ", link(view, {}, "Show all"));
