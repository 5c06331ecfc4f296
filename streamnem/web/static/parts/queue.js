// The state of a review: what is asked now, what comes next, and what can be undone.

import { get, post } from "../api.js";
import { toastFailure } from "./actions.js";

const UPCOMING = 5;
const MAX_LIMIT = 1000;

/** The question on the screen stays until it is answered: a rescoring must not swap it under a finger. */
export class Queue {
  current = null;
  upcoming = [];
  left = 0;
  steps = []; // Each is `{judged, said, edits}`. A skip has no edits.

  constructor(label) {
    this.label = label;
  }

  async load() {
    const skipped = new Set(this.steps.filter((step) => !step.edits).map((step) => step.judged.pattern.id));
    const limit = Math.min(skipped.size + UPCOMING + 1, MAX_LIMIT);
    const { patterns, total } = await get("review", { class: this.label, limit });
    return {
      open: patterns.filter(({ pattern }) => !skipped.has(pattern.id)),
      unasked: total - patterns.length,
    };
  }

  take({ open, unasked }) {
    const passed = new Set(this.steps.map((step) => step.judged.pattern.id));
    const waiting = open.filter(({ pattern }) => !passed.has(pattern.id));
    this.current =
      waiting.find(({ pattern }) => pattern.id === this.current?.pattern.id) ?? this.current ?? waiting[0];
    this.upcoming = waiting.filter((judged) => judged !== this.current).slice(0, UPCOMING);
    this.left = waiting.length + unasked;
  }

  async answer(said, action) {
    const judged = this.current;
    if (!judged) return;
    const { edits } = action
      ? await post("feedback", { action, targets: [judged.pattern.id] }).catch(ifGone)
      : {};
    this.steps.push({ judged, said: edits ? said : "Skipped", edits });
    this.current = null;
  }

  async undo() {
    const step = this.steps.at(-1);
    if (!step) return;
    if (step.edits)
      await post("feedback", { action: "undo", targets: step.edits.map((edit) => edit.id) }).catch(ifGone);
    this.current = this.steps.pop().judged;
  }
}

/** A rescoring can drop the pattern, and another tab can undo the edit. Say so, and go on. */
function ifGone(error) {
  if (error.status !== 404) throw error;
  toastFailure(error);
  return {};
}
