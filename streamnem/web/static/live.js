// The miner's status, and the parts of a view that follow it.

import { get } from "./api.js";
import { fill, h } from "./dom.js";

const FOCUSABLE = "a, button";

export let status = null;

/**
 * An element that `render` fills now, and again after each rescoring and each piece of feedback.
 * An `eager` one also follows every other change of the status. What the user types belongs outside it.
 */
export function live(render, { eager = false } = {}) {
  const region = h("div.live");
  let latest;
  const prepare = async () => {
    try {
      return h("div", await render());
    } catch (error) {
      if (error.status === 0 && region.hasChildNodes()) return region; // The alarm says so. Keep what is shown.
      return h("div", h("p.note.bad", { role: "alert" }, error.message));
    }
  };
  // Answers can overtake each other. Only the latest is shown, and every caller waits for that one.
  region.refresh = () => {
    const own = prepare().then((fresh) => (own === latest ? swap(region, fresh) : latest));
    return (latest = own);
  };
  region.eager = eager;
  region.loaded = region.refresh();
  return region;
}

export const regionsIn = (element) => [...element.querySelectorAll(".live")];

export const refreshAll = () => refresh(regionsIn(document));

/** Ask for the status, and bring the view up to date. Polling leaves no connection open for each tab. */
export async function readStatus() {
  const earlier = status;
  status = await get("status");
  if (status.generation !== earlier?.generation) await refreshAll();
  else if (JSON.stringify(status) !== JSON.stringify(earlier)) {
    await refresh(regionsIn(document).filter((region) => region.eager));
  }
}

const refresh = (regions) => Promise.all(regions.map((region) => region.refresh()));

/** Keep the keyboard's place, unless that could put it on another row's button. */
function swap(region, fresh) {
  if (fresh.innerHTML === region.innerHTML) return;
  const focused = region.contains(document.activeElement) && document.activeElement;
  const same = (other) => ["textContent", "href", "ariaLabel"].every((key) => other[key] === focused[key]);
  const alike = () => (focused ? [...region.querySelectorAll(FOCUSABLE)].filter(same) : []);
  const wasAlone = alike().length === 1;
  fill(region, [...fresh.childNodes]);
  if (wasAlone && alike().length === 1) alike()[0].focus({ preventScroll: true });
}
