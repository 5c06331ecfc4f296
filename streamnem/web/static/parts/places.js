// Addresses within the page, and links to them and to crawled pages.

import { withQuery } from "../api.js";
import { h } from "../dom.js";

export const place = (view, parameters) => withQuery(`#/${view}`, parameters);

export const link = (view, parameters, ...children) => h("a", { href: place(view, parameters) }, children);

export const nameLink = (name) => link("entity", { name }, h("bdi", name));

export const siteLink = (site) => link("patterns", { site, verdict: "all" }, site);

/** Keep something with this entry of the history, so that Back finds the view as it was left. */
export const remember = (state, address) => history.replaceState({ ...history.state, ...state }, "", address);

/** A crawled URL. Any other scheme than http(s) stays text. */
export function pageLink(url) {
  const shown = readable(url);
  if (!/^https?:\/\//i.test(url)) return h("span.url", shown);
  return h("a.url", { href: url, target: "_blank", rel: "noopener noreferrer" }, shown);
}

/** Show percent-encoded letters, as in Chinese addresses, but nothing that could disguise the address. */
export function readable(url) {
  try {
    return decodeURI(url).replace(/[\p{C}\p{Z}]/gu, encodeURIComponent);
  } catch {
    return url;
  }
}
