// Doing something for the user, and saying how it went.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { refreshAll } from "../live.js";
import { place } from "./places.js";

const TOAST_MILLISECONDS = 10_000;

/** A failure stays until it is closed or replaced. */
export function toast(text, { failed = false, action } = {}) {
  const close = h("button.close", { "aria-label": "Close", onclick: () => box.remove() }, "×");
  const box = h("div.toast", { role: failed ? "alert" : "status" }, h("span", text), action, close);
  fill(document.querySelector("#toast"), box);
  if (!failed) setTimeout(() => box.remove(), TOAST_MILLISECONDS);
}

export const toastFailure = (error) => toast(error.message, { failed: true });

/** An event handler that ignores further events while it works, and hands a failure to `report`. */
export function handler(work, report = toastFailure) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.ariaBusy) return;
    control.ariaBusy = true;
    await work(control).catch(report);
    control.ariaBusy = null;
  };
}

export const button = (text, work, kind = "plain", label = null) =>
  h(`button.${kind}`, { type: "button", "aria-label": label, onclick: handler(async () => work()) }, text);

/** A form that shows its failure under itself, and keeps what was typed. */
export function form(work, ...children) {
  const problem = h("p.note.bad", { role: "alert" });
  const submit = async (element) => {
    fill(problem);
    await work(element.elements, element);
  };
  return h(
    "form.stack",
    { onsubmit: handler(submit, (error) => fill(problem, error.message)) },
    children,
    problem,
  );
}

export const giveFeedback = async (feedback, done) => announce(await post("feedback", feedback), done);

/** Say that edits were stored, and offer to take them back. */
export async function announce({ edits }, done) {
  const final = edits.some((edit) => edit.action === "forget_site");
  toast(done, { action: !final && button("Undo", () => undo(edits)) });
  await refreshAll();
}

export async function undo(edits) {
  await post("feedback", { action: "undo", targets: edits.map((edit) => edit.id) });
  toast("Undone.");
  await refreshAll();
}

/** Accept and Reject for a name, a pattern or a site, or Undo once the user has said one of them. */
export function verdictButtons(kind, target, said, { label, called = `“${target}”` } = {}) {
  if (said) return button("Undo", () => undoVerdict(`${said.slice(0, -2)}_${kind}`, target, label));
  const give = (verb, done) =>
    giveFeedback({ action: `${verb}_${kind}`, targets: [target], class: label }, done);
  return [
    button("Accept", () => give("accept", `Accepted ${called}.`), "good"),
    button("Reject", () => give("reject", `Rejected ${called}.`), "bad"),
  ];
}

/** An edit with several targets would take the others back too, so that is left to the list of feedback. */
async function undoVerdict(action, target, label) {
  const { entries } = await get("feedback");
  const same = (own) => own.toLowerCase() === target.toLowerCase();
  const fits = (edit) =>
    edit.action === action && edit.targets.some(same) && (!label || !edit.class || edit.class === label);
  const edits = entries.filter(({ edit, undone }) => !undone && fits(edit)).map(({ edit }) => edit);
  if (edits.length && edits.every((edit) => edit.targets.length === 1)) await undo(edits);
  else location.hash = place("feedback");
}

export function confirmed(question, consequence, verb) {
  const choices = [h("button", "Cancel"), h("button.bad", { value: "yes" }, verb)];
  const dialog = h(
    "dialog.stack",
    h("h2", question),
    h("p", consequence),
    h("form.row", { method: "dialog" }, choices),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
