// How a hybrid pattern is shown, wherever it appears.

import { h } from "../dom.js";
import { badge, figures, meter, saidBadge } from "./blocks.js";
import { link, nameLink, readable } from "./places.js";
import { count, joined } from "./words.js";

export function titleTemplate(pattern) {
  const [before, ...after] = pattern.text.split("{name}");
  return h("bdi.template", before, h("mark", "name"), after.join("{name}"));
}

export const urlTemplate = (pattern) => h("span.url", readable(pattern.url));

export const patternLink = (pattern) =>
  h("div.pattern", link("pattern", { id: pattern.id }, titleTemplate(pattern)), urlTemplate(pattern));

export function verdictBadge({ pattern, feedback }) {
  const accepted = pattern.verdict === "accepted";
  if (feedback && (feedback === "accepted") === accepted) return saidBadge(feedback);
  return badge(pattern.verdict, accepted ? "good" : pattern.verdict === "rejected" ? "bad" : "warn");
}

export const verdictReason = ({ pattern, reason }) =>
  `${pattern.verdict === "accepted" ? "Accepted" : "Refused"}, because ${reason.replace("the user", "you")}.`;

export function vouchers(pattern) {
  const group = (seed, text, kind) => {
    const names = pattern.vouchers
      .filter((voucher) => voucher.seed === seed)
      .map((voucher) => nameLink(voucher.name));
    return names.length > 0 && h("p", badge(text, kind), " ", joined(names));
  };
  return [group(true, "seeds", "seed"), group(false, "mined", "plain")];
}

export const patternScores = (pattern) =>
  figures(
    ["Score", meter(pattern.score), "The two scores, combined"],
    ["Inter-class", meter(pattern.inter), "How far its known names point to this class alone"],
    ["Intra-class", meter(pattern.intra), "How strongly the class's known names confirm it"],
  );

export const patternYield = (pattern) =>
  `It reads ${count(pattern.names, "name")} from ${count(pattern.pages, "page")}: ` +
  `${count(pattern.seeds, "seed")}, and ${count(pattern.known, "name")} mined on other sites.`;

export const stakes = ({ verdict, decides }) =>
  verdict === "accepted"
    ? `Rejecting it would withdraw ${count(decides, "name")}.`
    : `Accepting it would add ${count(decides, "name")}.`;
