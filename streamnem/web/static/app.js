// Shows the view that the address names, and keeps asking how the miner stands.

import { hasToken, setToken } from "./api.js";
import { fill, h } from "./dom.js";
import { readStatus, refreshAll, regionsIn, status } from "./live.js";
import { empty, heading } from "./parts/blocks.js";
import { remember } from "./parts/places.js";
import add from "./views/add.js";
import entities from "./views/entities.js";
import entity from "./views/entity.js";
import facts from "./views/facts.js";
import feedback from "./views/feedback.js";
import mentions from "./views/mentions.js";
import overview from "./views/overview.js";
import pattern from "./views/pattern.js";
import patterns from "./views/patterns.js";
import review from "./views/review.js";
import seeds from "./views/seeds.js";
import sites from "./views/sites.js";
import askForToken from "./views/token.js";

const POLL_MILLISECONDS = 1000;
const BUSY_POLL_MILLISECONDS = 400;
const VIEWS = {
  add,
  entities,
  entity,
  facts,
  feedback,
  mentions,
  overview,
  pattern,
  patterns,
  review,
  seeds,
  sites,
};

const [main, pulse, alarm] = ["main", "#pulse", "#alarm"].map((selector) => document.querySelector(selector));
let leaving = new AbortController();

/** A view takes the address's parameters, and a signal that fires when the user leaves it. */
async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const name = path || (status.classes.length && status.pages ? "overview" : "add");
  const view = Object.hasOwn(VIEWS, name) ? VIEWS[name] : unknown;
  const page = h("div.view", view(Object.fromEntries(new URLSearchParams(query)), signal));
  main.ariaBusy = true;
  await Promise.all(regionsIn(page).map((region) => region.loaded));
  if (signal.aborted) return;
  fill(main, page).ariaBusy = false;
  main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  document.title = `${main.querySelector("h1")?.textContent ?? "Not found"} · streamnem`;
  markInMenu(name);
}

const unknown = () => [heading("No such view"), empty("Choose one from the menu.")];

function markInMenu(name) {
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` || link.dataset.also === name ? "page" : null;
    if (link.ariaCurrent) link.parentNode.scrollLeft = link.offsetLeft - innerWidth / 3;
  }
}

function report(kind, text, problem = "") {
  pulse.className = kind;
  if (pulse.textContent !== text) pulse.textContent = text;
  if (alarm.textContent !== problem) alarm.textContent = problem;
  alarm.hidden = !problem;
}

async function poll() {
  const wasAway = pulse.className === "away";
  try {
    await readStatus();
    report(status.settled ? "settled" : "busy", status.settled ? "Settled" : "Working", status.problem);
    if (!main.querySelector(".view")) await show();
    else if (wasAway) await refreshAll();
  } catch (error) {
    if (error.status !== 401) return report("away", "Offline", error.message);
    report("away", "Locked");
    leaving.abort();
    setToken(await askForToken(main, hasToken()));
    await poll();
  }
}

addEventListener("hashchange", () => main.querySelector(".view") && show());
addEventListener("click", () => remember({ scroll: scrollY }));
history.scrollRestoration = "manual";

for (;;) {
  if (!document.hidden || !status) await poll();
  const pause = status?.settled === false ? BUSY_POLL_MILLISECONDS : POLL_MILLISECONDS;
  await new Promise((resume) => setTimeout(resume, pause));
}
