// Where a new user starts: paste seeds, upload a feed, and see names arrive.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { live, status } from "../live.js";
import { announce, form } from "../parts/actions.js";
import { card, classTag, heading } from "../parts/blocks.js";
import { link, place } from "../parts/places.js";
import { count, number } from "../parts/words.js";

const SAMPLE = "film,Casablanca\nfilm,The Godfather\ncity,Lisbon\ncity,杭州";
const BAD_RECORDS_SHOWN = 3;

export default () => [
  status.classes.length && status.pages
    ? heading("Add data", "More seeds and more pages add to what the miner already has.")
    : heading(
        "Welcome to streamnem",
        "Give it a few names of each class and a crawl's titles. It mines the rest.",
      ),
  h("div.cards.halves", card(step(1, "Paste seeds"), seedForm()), card(step(2, "Upload a feed"), feedForm())),
  card(step(3, "See the names"), live(progress, { eager: true })),
];

const step = (index, title) => [h("span.step", index), title];

function seedForm() {
  const text = h("textarea", { rows: 7, placeholder: SAMPLE, "aria-label": "Seeds", spellcheck: "false" });
  const file = h("input", { type: "file" });
  const send = async (_, element) => {
    const given = [text.value.trim(), ...file.files].filter(Boolean);
    if (!given.length) throw new Error("Paste some seeds, or choose a file.");
    const edits = [];
    for (const content of given) edits.push(...(await post("seeds", content)).edits);
    element.reset();
    const added = edits.reduce((sum, edit) => sum + edit.targets.length, 0);
    await announce({ edits }, `Added ${count(added, "seed")}.`);
  };
  return form(
    send,
    h(
      "p.hint",
      "One ",
      h("code", "class,name"),
      " a line, or two columns from a spreadsheet. Give about twenty well-known names a class.",
    ),
    text,
    h("label", "Or a seed file", file),
    h("button.primary", "Add seeds"),
  );
}

function feedForm() {
  const files = h("input.drop", { type: "file", multiple: true, required: true, "aria-label": "Feed files" });
  const receipts = h("div.stack", { role: "status" });
  const send = async ({ url, title }, element) => {
    fill(receipts);
    for (const file of [...files.files]) {
      const waiting = receipts.appendChild(h("label", `Reading ${file.name}…`, h("progress")));
      const columns = { url_column: url.value.trim(), title_column: title.value.trim() };
      const answer = await post("feeds", file, { name: file.name, ...columns }).finally(() =>
        waiting.remove(),
      );
      receipts.append(receipt(file.name, answer));
    }
    element.reset();
  };
  const column = (name, text) => h("label", text, h("input", { name }));
  return form(
    send,
    h(
      "p.hint",
      "A URL and a title for each page: JSON lines, CSV, TSV, WARC or WAT, compressed or not. A crawler can also send them to ",
      h("code", "POST /pages"),
      ".",
    ),
    files,
    h(
      "details",
      h("summary", "My columns have unusual names"),
      h("div.fields", column("url", "URL column"), column("title", "Title column")),
    ),
    h("button.primary", "Upload"),
    receipts,
  );
}

function receipt(name, { accepted, rejected, records }) {
  const skipped = Object.values(rejected).reduce((sum, times) => sum + times, 0);
  return h(
    `div.note.${skipped || !accepted ? "warn" : "good"}`,
    h(
      "p",
      `${name}: ${count(accepted, "page")} stored`,
      skipped > 0 && `, ${count(skipped, "record")} skipped`,
      ".",
    ),
    records.slice(0, BAD_RECORDS_SHOWN).map(({ line, reason }) => h("p", `Line ${line}: ${reason}.`)),
  );
}

function progress() {
  const { classes, received, pages, settled } = status;
  const lacking = [!classes.length && "seeds", !(received || pages) && "pages"].filter(Boolean);
  if (lacking.length) return h("p.hint", settled ? `Waiting for ${lacking.join(" and ")}.` : "Working…");
  const line = (own) =>
    h(
      "li",
      h("div.row", classTag(own.class), link("entities", { class: own.class }, count(own.names, "name"))),
      settled && own.advice && h("p.hint", own.advice),
    );
  return [
    h(
      "p.hint",
      settled ? `Mined from ${count(pages, "page")}.` : `Working, with ${number(received)} pages received…`,
    ),
    h("ul.lines", classes.map(line)),
    h("div.row", h("a.button", { href: place("overview") }, "Open the overview")),
  ];
}
