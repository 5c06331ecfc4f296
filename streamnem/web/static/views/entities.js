// The searchable list of entities, and its exports.

import { download } from "../api.js";
import { h } from "../dom.js";
import { button } from "../parts/actions.js";
import { empty, heading } from "../parts/blocks.js";
import { choice, classFilter, listing, narrowed, searchBox } from "../parts/listing.js";
import { loadNames, nameTable } from "../parts/names.js";
import { link } from "../parts/places.js";

const FORMATS = [
  ["csv", "CSV"],
  ["jsonl", "JSON lines"],
  ["txt", "Plain text"],
  ["parquet", "Parquet"],
  ["spacy", "spaCy patterns"],
  ["jieba", "jieba dictionary"],
  ["ik", "IK word list"],
];

export default function entities(filters) {
  const format = choice("format", "Export format", FORMATS);
  const save = button("Export", () => download("export", { ...filters, format: format.value }));
  const least = { type: "number", name: "min_score", min: 0, max: 1, step: "any" };
  const controls = [
    searchBox("Search names"),
    classFilter(filters),
    h("input", { ...least, placeholder: "Least score", "aria-label": "Least score" }),
  ];
  return [
    heading(
      "Entities",
      "The mined names, best first. An export takes all that the filters let through.",
      format,
      save,
    ),
    narrowed("entities", filters, "site"),
    listing({ view: "entities", filters, controls, noun: "name", load: loadNames, draw, eager: true }),
  ];
}

function draw(rows, { search, class: label }) {
  const why = search && link("entity", { name: search, class: label }, `Why is “${search}” missing?`);
  if (!rows.length) return empty("No name fits. ", why);
  const listed = rows.some((entity) => entity.name.toLowerCase() === search?.toLowerCase());
  return [nameTable(rows), why && !listed && h("p.hint", why)];
}
