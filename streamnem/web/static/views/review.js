// The review queue: one pattern at a time, answered from the keyboard.

import { h } from "../dom.js";
import { live } from "../live.js";
import { toastFailure } from "../parts/actions.js";
import { card, classTag, empty, examples, heading, table } from "../parts/blocks.js";
import { classFilter } from "../parts/listing.js";
import { patternLink, patternScores, patternYield, stakes, verdictReason } from "../parts/patterns.js";
import { place } from "../parts/places.js";
import { Queue } from "../parts/queue.js";
import { count, number } from "../parts/words.js";

export default function review(filters, signal) {
  const queue = new Queue(filters.class);
  const moves = {
    a: () => queue.answer("Accepted", "accept_pattern"),
    r: () => queue.answer("Rejected", "reject_pattern"),
    s: () => queue.answer(),
    u: () => queue.undo(),
  };
  let busy = false;
  async function press(key) {
    if (busy) return;
    busy = true;
    await moves[key]().catch(toastFailure);
    await region.refresh();
    busy = false;
  }
  const region = live(async () => {
    queue.take(await queue.load());
    return draw(queue, press);
  });
  const onKey = (event) => {
    const key = event.key.toLowerCase();
    const meant = !(
      event.repeat ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.matches("select")
    );
    if (meant && region.isConnected && Object.hasOwn(moves, key)) press(key);
  };
  addEventListener("keydown", onKey, { signal });
  const classes = Object.assign(classFilter(filters), { value: filters.class ?? "" });
  classes.onchange = () => (location.hash = place("review", { class: classes.value }));
  return [heading("Review", "The patterns whose answer decides most names come first.", classes), region];
}

function draw({ current, upcoming, left, steps }, press) {
  const key = (text, kind, enabled) =>
    h(
      `button.${kind}`,
      { disabled: !enabled, "aria-keyshortcuts": text[0], onclick: () => press(text[0].toLowerCase()) },
      text,
      h("kbd", { "aria-hidden": "true" }, text[0]),
    );
  const last = steps.at(-1);
  return [
    h(
      "div.keys",
      h(
        "div.row",
        key("Accept", "good", current),
        key("Reject", "bad", current),
        key("Skip", "plain", current),
        key("Undo", "plain", last),
      ),
      h(
        "p.hint",
        { role: "status" },
        last && `${last.said} the pattern on ${last.judged.pattern.site}. `,
        `${count(left, "pattern")} left.`,
      ),
    ),
    current ? question(current) : empty("Nothing is left to review."),
    upcoming.length > 0 &&
      table(
        upcoming,
        ["Up next", ({ pattern }) => patternLink(pattern), "main"],
        ["Class", ({ pattern }) => classTag(pattern.class)],
        ["Decides", ({ pattern }) => number(pattern.decides), "number"],
      ),
  ];
}

function question(judged) {
  const { pattern } = judged;
  return h(
    "div.question",
    card(["Do the marked names belong in ", classTag(pattern.class), "?"], examples(pattern.examples)),
    h(
      "div.stack",
      card(
        stakes(pattern),
        patternLink(pattern),
        h("p", verdictReason(judged)),
        h("p.hint", patternYield(pattern)),
      ),
      patternScores(pattern),
    ),
  );
}
